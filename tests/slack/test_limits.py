"""Every payload keeps within Block Kit's limits, which the stand-in enforces."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bots.blocks.document import to_messages
from bots.briefing.daily import post
from housecheck.maintenance.items import NOTE_LIMIT, TEXT_LIMIT
from housecheck.reports.document import Aside, Bullets, Callout, Document, Heading, Paragraph, Span, Table
from housecheck.schedules.store import Schedules
from tests.support.bot import HOSTILE, files, idle, plans, questions, settled, triage
from tests.support.registry import BEN, add
from tests.support.slack import as_text, mentions, message_problems


async def visit_everything(slack, bot, person):
    for command in ("/triage list", "/triage list all", "/briefing", "/triage show 1"):
        await person.command(command)
    await person.open_home()
    await idle(slack, bot)
    schedule = await Schedules(bot.services.database, bot.services.clock).set(slack.general.id, "daily 9:00")
    await post(bot, schedule, "today")
    await settled(slack, bot)
    return await triage(slack, bot, person)


def assert_nothing_went_wrong(slack, person):
    assert "Something went wrong" not in person.ephemerals
    assert "Morning post" in person.home
    assert slack.refusals == []


@pytest.mark.parametrize("size", [1, 3_000])
async def test_registries_of_every_size(slack, bot, ana, size):
    slack.patience = 120
    await questions(bot.services, size)
    briefing = await visit_everything(slack, bot, ana)
    await ana.click("Approve the rest")
    await ana.command("/triage history")
    await settled(slack, bot)
    thread = slack.thread(briefing)
    assert len(plans(thread)) == len(files(thread)) == 1
    assert len(thread) <= 14
    assert "[Synthesized by rules]" in thread
    assert_nothing_went_wrong(slack, ana)


async def test_the_longest_text_everywhere(slack, bot):
    person = slack.person("&" * 300)
    long = "Smell of gas " + "&<> " * TEXT_LIMIT
    for _ in range(12):
        stated = {"location": "<" * 200, "assignee": "&" * 200, "due": date(2026, 1, 1)}
        item = await add(bot.services, long[: TEXT_LIMIT - 1], by=BEN, **stated)
        await bot.services.registry.add_news("1", long[:NOTE_LIMIT], BEN)
    await settled(slack, bot)
    await person.command(f"/triage add {long[:3_000]}")
    briefing = await visit_everything(slack, bot, person)
    await person.click("Approve", typed={"Note": "<" * NOTE_LIMIT})
    await idle(slack, bot)
    await bot.services.triage.settle(
        await bot.services.triage.record("latest", [], BEN, approve_rest=True, note="n" * NOTE_LIMIT)
    )
    await person.command(f"/triage show {item.id}")
    await idle(slack, bot)
    await person.click("Edit", on=person.ephemerals[-1])
    await person.sees(f"Edit {item.id}")
    await person.shortcut("report_message", person.say(long))
    await person.sees("What is wrong?")
    await settled(slack, bot)
    assert "[Synthesized by rules]" in slack.thread(briefing)
    assert_nothing_went_wrong(slack, person)


texts = st.builds(
    lambda words, times: words * times, st.sampled_from(["", "a ", HOSTILE]), st.sampled_from([1, 40, 900])
)
lines = texts | st.lists(texts | st.builds(Span, texts, st.sampled_from(["strong", "code"])), max_size=3)
many_lines = st.builds(
    lambda some, times: some * times, st.lists(lines, max_size=2), st.sampled_from([1, 30])
)
blocks = st.one_of(
    st.builds(Heading, texts),
    st.builds(Paragraph, lines),
    st.builds(Aside, lines),
    st.builds(Bullets, many_lines, st.booleans()),
    st.builds(Callout, st.just("danger"), lines, many_lines),
    st.builds(Table, st.just(("A", "B")), st.lists(st.tuples(lines, lines), max_size=3)),
)


@settings(max_examples=60)
@given(st.builds(Document, texts, st.lists(blocks, max_size=5)))
def test_any_document_fits_and_notifies_nobody(document):
    for message in to_messages(document):
        assert message.payload()["blocks"] == message.blocks
        assert message_problems(message.payload()) == []
        assert not mentions(message.payload())


def test_splitting_loses_nothing():
    entries = [f"entry {number}." for number in range(3_000)]
    document = Document(
        "Long", [Paragraph("x" * 20_000), Bullets(entries, numbered=True), *map(Heading, entries[:120])]
    )
    payloads = [message.payload() for message in to_messages(document)]
    text = " ".join(map(as_text, payloads))
    assert text.count("x") == 20_000
    assert text.count("entry") == 3_120
    assert [problem for payload in payloads for problem in message_problems(payload)] == []
