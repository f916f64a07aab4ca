"""A person can say that an emergency is none, and no real one hides behind that."""

import pytest

from graphs.services import Services
from housecheck.errors import ConflictError, InputError
from housecheck.maintenance.items import Details
from housecheck.maintenance.recurrence import parse_recurrence
from tests.support.registry import ADA, BEN, add

GAS = "I can smell gas by the boiler"
SHOCK = "The socket gave me an electric shock"


async def clear(services, item):
    assert item.emergency
    return await services.registry.not_an_emergency(item.id, BEN, note="It was the bins")


@pytest.fixture
async def cleared(services):
    return await clear(services, await add(services, GAS))


async def test_it_becomes_an_ordinary_repair_and_the_reason_is_kept(services, cleared):
    assert (cleared.emergency, cleared.status) == (False, "open")
    assert max(cleared.urgency_now, cleared.impact_now) < 0.95
    event = (await services.registry.get(cleared.id)).history[-1]
    assert (event.by, event.note) == (BEN, "It was the bins")
    assert "not an emergency" in event.what
    notice = list((await services.outbox.owed()).values())[-1]
    assert notice.recipient == ADA.slack_id
    assert "not an emergency by Ben: It was the bins" in notice.text


async def test_it_needs_a_reason_and_an_emergency(services):
    with pytest.raises(InputError, match="Give a reason"):
        await services.registry.not_an_emergency((await add(services, GAS)).id, BEN, note=" ")
    with pytest.raises(ConflictError, match="is not an emergency"):
        await services.registry.not_an_emergency((await add(services, "Tap drips")).id, BEN, note="No")


async def test_a_persons_scores_stand(services):
    assert (await clear(services, await add(services, GAS, "LU/LI"))).quadrant == "LU/LI"


@pytest.mark.parametrize(
    ("words", "kind"),
    [
        (f"{GAS.upper()}!", None),
        (f"{GAS}. The key is with Sam.", None),
        (f"{GAS}. {SHOCK}.", "shock"),
        ("The gas smell is now very strong in the hall", "gas"),
    ],
)
async def test_only_new_wording_raises_it_again(services, words, kind):
    first, second = [await clear(services, await add(services, GAS)) for _ in range(2)]
    edited = await services.registry.edit(first.id, Details(description=words), ADA)
    with_news = await services.registry.add_news(second.id, words, ADA)
    assert [item.hazard and item.hazard.kind for item in (edited, with_news)] == [kind, kind]


async def test_an_emergency_in_the_news_is_cleared_back_to_the_items_own_scores(services):
    tap = await add(services, "Kitchen tap dripping")
    after = await clear(services, await services.registry.add_news(tap.id, GAS, ADA))
    assert (after.urgency_now, after.impact_now) == (tap.urgency_now, tap.impact_now)
    assert not (await services.registry.edit(tap.id, Details(title="Tap drips"), ADA)).emergency


async def test_a_merge_carries_it_over_but_a_fresh_report_is_an_emergency(services, cleared):
    kept = await add(services, "Service the boiler")
    await services.registry.merge(cleared.id, kept.id, BEN)
    assert not (await services.registry.edit(kept.id, Details(title="Boiler service"), BEN)).emergency
    assert (await services.registry.merge((await add(services, GAS)).id, kept.id, BEN)).emergency


async def test_the_next_occurrence_stays_clear(services):
    job = await clear(services, await add(services, GAS, recurrence=parse_recurrence("monthly")))
    done = await services.registry.done(job.id, BEN)
    assert not (await services.registry.get(done.continued_in)).emergency


async def test_a_waiting_run_follows(services):
    item = await add(services, GAS)
    run = await services.triage.start("", ADA)
    await clear(services, item)
    [line] = (await services.triage.get(run.run_id)).items
    assert not line.emergency
    assert not (line.playbook or "").startswith("emergency")


async def test_it_survives_export_and_import(services, cleared, tmp_path):
    async with Services(
        services.settings.model_copy(update={"home": tmp_path / "b"}), services.clock
    ) as other:
        await other.transfer.import_file("a.csv", await services.transfer.export("csv"), BEN)
        assert await other.registry.search() == [cleared]


@pytest.mark.parametrize(("notes", "added"), [("", 0), (SHOCK, 1)])
async def test_a_sheet_imported_again_brings_only_a_new_danger(services, notes, added):
    async def bring(row):
        return await services.transfer.import_file("a.csv", f"id,title,owner,notes\n{row}".encode(), BEN)

    await bring(f"WO-1,{GAS},,")
    await clear(services, await services.registry.get("WO-1"))
    assert (await bring(f"WO-1,{GAS},Sam,{notes}")).added == added
