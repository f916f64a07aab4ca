import asyncio
from datetime import date

import pytest

from graphs.services import Services
from housecheck.errors import ConflictError, InputError, NotFoundError
from housecheck.maintenance.items import Details
from tests.support.registry import ADA, BEN, add, approve, decide, defer, note, small_registry


@pytest.fixture
async def run(services):
    await small_registry(services)
    return await services.triage.start("", ADA)


async def statuses(services):
    return {item.id: item.status for item in await services.registry.search()}


async def paused_threads(services):
    _, saver = await services.triage.load()
    return {saved.config["configurable"]["thread_id"] async for saved in saver.alist(None)}


async def test_a_run_pauses_with_advice_for_every_item(services, run):
    paused = await services.triage.get(run.run_id)
    assert (paused.status, paused.report) == ("waiting", None)
    assert [(item.id, item.quadrant, item.needs_decision) for item in paused.items] == [
        ("HV-1", "HU/HI", True),
        ("EL-3", "HU/LI", False),
        ("PL-2", "LU/HI", True),
        ("GN-4", "LU/HI", True),
        ("AP-5", "LU/LI", False),
    ]
    assert all(item.action and 0 < item.confidence <= 1 for item in paused.items)
    graph, _ = await services.triage.load()
    state = await graph.aget_state({"configurable": {"thread_id": run.run_id}})
    assert state.next == ("review",)
    assert state.interrupts


async def test_node_names_are_stored_data(services):
    graph, _ = await services.triage.load()
    specialists = {"hvac", "plumbing", "electrical", "appliance", "general"}
    others = {"__start__", "orchestrator", "classifier", "briefing", "review", "synthesizer"}
    assert set(graph.nodes) == specialists | others


async def test_each_decision_changes_the_registry_and_the_last_brings_the_report(services, run):
    midway = await decide(services, run, approve("hv1"), defer("PL-2", note="After the budget"))
    assert (midway.status, midway.tally.pending) == ("waiting", 1)
    assert (await statuses(services)).items() >= {"HV-1": "scheduled", "PL-2": "deferred"}.items()
    done = await decide(services, run, note("GN-4", "Ask the landlord"), by=BEN)
    assert done.status == "done"
    for words in ("Approved by Ada via Slack", "Deferred until 2027-01-18", "After the budget", "`AP-5`"):
        assert words in done.report
    assert done.report.endswith("[Synthesized by rules]")
    assert (await statuses(services))["GN-4"] == "open"
    assert await paused_threads(services) == set()


@pytest.mark.parametrize("keep_checkpoint", [True, False])
async def test_a_paused_run_survives_a_restart_even_without_its_checkpoint(services, run, keep_checkpoint):
    if not keep_checkpoint:
        await (await services.triage.load())[1].adelete_thread(run.run_id)
    async with Services(services.settings, services.clock) as later:
        assert (await decide(later, run, approve_rest=True)).tally.approved == 3
        assert (await later.triage.get("latest")).status == "done"


async def test_recovery_writes_the_report_that_a_crash_left_owing(services, run):
    await services.triage.record(run.run_id, [], ADA, approve_rest=True)
    assert (await services.triage.history.get(run.run_id)).report is None
    async with Services(services.settings, services.clock) as later:
        await asyncio.gather(later.triage.recover(), services.triage.recover())
    assert (await services.triage.history.get(run.run_id)).report


async def test_finishing_early_leaves_the_rest_open(services, run):
    done = await decide(services, run, finish=True, note="Out of time")
    assert (done.status, done.tally.pending) == ("done", 3)
    assert "Ada via Slack finished the review: Out of time" in done.report
    assert set((await statuses(services)).values()) == {"open"}


@pytest.mark.parametrize(
    ("second", "error", "message"),
    [
        (approve("HV-1"), ConflictError, "HV-1 was already deferred by Ben via command line"),
        (approve("PL-99"), NotFoundError, 'no item "PL-99"'),
        (defer("PL-2"), InputError, "cannot be both approved and deferred"),
        (defer("GN-4", until=date(2020, 1, 1)), InputError, "after today"),
    ],
)
async def test_a_set_of_decisions_is_all_or_nothing(services, run, second, error, message):
    await decide(services, run, defer("HV-1"), by=BEN)
    with pytest.raises(error, match=message):
        await decide(services, run, approve("PL-2"), second)
    assert (await statuses(services))["PL-2"] == "open"
    assert (await services.triage.get(run.run_id)).tally.pending == 2


async def test_clicks_on_finished_superseded_and_unknown_runs_change_nothing(services, run):
    newer = await services.triage.start("", BEN)
    await decide(services, newer, finish=True)
    for run_id, message in [
        (run.run_id, f"superseded by run {newer.run_id}"),
        (newer.run_id, "already finished"),
        ("nonsense", 'no run "nonsense"'),
    ]:
        with pytest.raises((ConflictError, NotFoundError), match=message):
            await services.triage.record(run_id, [approve("HV-1")], ADA)
    assert set((await statuses(services)).values()) == {"open"}
    assert (await services.triage.get(run.run_id)).status == "superseded"
    await services.triage.prune()
    assert await paused_threads(services) == set()


async def test_a_newer_run_takes_over_only_the_items_they_share(services, run):
    newer = await services.triage.start("plumbing", BEN)
    with pytest.raises(ConflictError, match=f"PL-2 was superseded by run {newer.run_id}"):
        await decide(services, run, approve("PL-2"))
    with pytest.raises(NotFoundError, match="HV-1 is not in run"):
        await decide(services, newer, approve("HV-1"))
    await services.triage.prune()
    assert await paused_threads(services) == {run.run_id, newer.run_id}
    assert (await decide(services, run, approve("HV-1"), approve("GN-4"))).status == "done"
    assert (await services.triage.get(newer.run_id)).status == "waiting"


async def test_an_item_settled_outside_the_run_is_no_longer_asked_about(services, run):
    await decide(services, run, approve("HV-1"), approve("PL-2"))
    await services.registry.done("GN-4", BEN)
    done = await services.triage.get(run.run_id)
    assert done.status == "done"
    assert "Set to done by Ben via command line" in done.report


async def test_the_plan_follows_edits_made_during_the_pause(services, run):
    await services.registry.edit("AP-5", Details(assignee="Cy", impact=0.9), BEN)
    paused = await decide(services, run, approve("HV-1"), approve("PL-2"), approve("GN-4"))
    assert [item.id for item in paused.items if item.pending] == ["AP-5"]
    assert "owner Cy" in (await decide(services, run, approve("AP-5"))).report


async def test_decided_items_are_not_asked_about_again_until_they_return(services, run, clock):
    await decide(services, run, approve("HV-1"), defer("PL-2"), approve("GN-4"))
    second = await services.triage.get((await services.triage.start("", ADA)).run_id)
    assert (second.status, [item.id for item in second.items]) == ("done", ["HV-1", "EL-3", "GN-4", "AP-5"])
    clock.advance(days=14)
    third = await services.triage.get((await services.triage.start("", ADA)).run_id, which="pending")
    assert [(item.id, item.flags) for item in third.items] == [("PL-2", ["back from deferral"])]


async def test_an_empty_registry_finishes_at_once(services):
    run = await services.triage.get((await services.triage.start("", ADA)).run_id)
    assert (run.status, run.summary) == (
        "done",
        "No open item fits this review, so there is nothing to plan.",
    )


async def test_emergencies_lead_and_are_named_even_outside_the_scope(services):
    await small_registry(services)
    gas = await add(services, "I can smell gas in the plant room", "LU/LI", category="hvac")
    narrow = await services.triage.get((await services.triage.start("plumbing", ADA)).run_id)
    assert gas.id in narrow.callouts[0]
    full = await services.triage.start("", ADA)
    with pytest.raises(InputError, match="Give a reason"):
        await decide(services, full, defer(gas.id))
    done = await decide(services, full, defer(gas.id, note="Supply capped"), finish=True)
    assert done.items[0].id == gas.id
    assert gas.hazard.steps[0] in done.report


async def test_one_occasion_is_one_run(services):
    await small_registry(services)
    runs = await asyncio.gather(*(services.triage.start("", ADA, occasion="C1:2027-01-04") for _ in range(3)))
    assert {run.run_id for run in runs} == {run.run_id for run in await services.triage.history.recent()}
    assert len({run.run_id for run in runs}) == 1


async def test_peoples_text_stays_text_in_the_report(services):
    await add(services, "<b>x</b> | [click](http://e.example) `y` *z*", "HU/HI")
    done = await decide(services, await services.triage.start("", ADA), approve_rest=True, note="a\n# b | c")
    assert r"\<b\>x\</b\> \| [click\](http://e.example) \`y\` \*z\*" in done.report
    assert r"a # b \| c" in done.report


async def test_advice_follows_an_item_that_is_reworded_or_becomes_an_emergency(services, run):
    before = {item.id: item.action for item in (await decide(services, run, approve("HV-1"))).items}
    await services.registry.add_news("HV-1", "I can smell gas by it", BEN)
    await services.registry.edit("PL-2", Details(title="Toilet is blocked"), BEN)
    done = await decide(services, run, approve_rest=True)
    boiler, toilet = (next(item for item in done.items if item.id == id_) for id_ in ("HV-1", "PL-2"))
    assert (boiler.playbook, boiler.action_seen) == ("emergency-gas", before["HV-1"])
    assert toilet.action == toilet.action_seen != before["PL-2"]
    assert done.report.index(before["HV-1"]) > done.report.index("Decision record")


async def test_an_item_that_comes_back_is_asked_about_by_the_newest_run_alone(services, run):
    await services.registry.defer("PL-2", BEN)
    await services.registry.reopen("PL-2", BEN)
    assert (await services.triage.get(run.run_id)).tally.pending == 3
    await services.triage.start("plumbing", BEN)
    await services.registry.edit("PL-2", Details(assignee="Cy"), BEN)
    assert (await services.triage.get(run.run_id)).tally.pending == 2
