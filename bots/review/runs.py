"""Starting a run in a channel, bringing one into a channel, and looking back at earlier ones."""

from bots.blocks import kit
from bots.blocks.kit import Message
from bots.ids import Action, Form
from bots.plumbing.ledger import GONE, Ledger
from bots.plumbing.people import Rank
from bots.plumbing.router import Router, Visit
from bots.plumbing.slack import SlackError
from bots.review import blocks
from bots.review.pdf import pdf_name, pdf_of
from bots.review.threads import Place, Threads
from bots.review.wanted import BRIEFING
from housecheck.maintenance.runs.history import LATEST
from housecheck.maintenance.runs.publishing import NothingToReviewError

_RUNS_LISTED = 15


def register(app: Router) -> None:
    app.action(Action.REVIEW, _on_review, needs=Rank.DECIDER, opens_modal=lambda click: click.from_home)
    app.form(Form.REVIEW, _on_review_form, needs=Rank.DECIDER)
    app.action(Action.PDF, _on_pdf, needs=Rank.MEMBER)


async def start(visit: Visit, phrase: str, channel: str | None = None) -> None:
    async def show(_run_id: str) -> None:
        visit.bot.wake()
        if visit.incoming.submitted:
            await visit.reply.send("The briefing is on its way to that channel.")

    channel = await _joined_channel(visit, channel)
    try:
        await visit.services.triage.start(
            phrase, visit.person.actor, channel=channel, on_briefing=show, unless_empty=True
        )
    except NothingToReviewError as nothing:
        line = f"{nothing} Report a repair with /triage add, or bring a list with /triage import."
        await visit.reply.send(Message(line, [kit.row(line, kit.button("Report a repair", Action.REPORT))]))


async def bring(visit: Visit, run_id: str, channel: str | None = None) -> None:
    """Show a run here, wherever it was started. If part of its thread here was deleted, post it afresh."""
    channel = await _joined_channel(visit, channel)
    run = await visit.services.triage.history.summary(run_id or LATEST)
    place, threads = Place(run.run_id, channel), Threads(visit.services.database)
    ledger = Ledger(visit.services, run.run_id, channel)
    async with visit.services.database.lock(place.lock):
        thread = await threads.get(place)
        link = await _link_if_whole(visit, ledger, channel) if thread and not thread.abandoned else None
        if not link:
            await ledger.forget()
            await (threads.start_over(place) if thread else threads.open(place))
    if link:
        line = f"Run {run.run_id} is in that channel already."
        await visit.reply.send(Message(line, [kit.row(line, kit.button("Go there", "link") | {"url": link})]))
    else:
        await visit.reply.send(f"Run {run.run_id} is on its way to the channel.")


async def history(visit: Visit, _text: str) -> None:
    visit.person.require(Rank.MEMBER)
    runs = await visit.services.triage.history.recent(limit=_RUNS_LISTED)
    await visit.reply.send(blocks.history(runs, visit.services.clock, may_decide=visit.person.may_decide))


async def _joined_channel(visit: Visit, chosen: str | None) -> str:
    visit.person.require(Rank.DECIDER)
    channel = chosen or visit.incoming.channel
    assert channel
    await visit.bot.slack.require_joined(channel)
    return channel


async def _link_if_whole(visit: Visit, ledger: Ledger, channel: str) -> str | None:
    posted = await ledger.read()
    if BRIEFING not in posted or any(message.digest == GONE for message in posted.values()):
        return None
    try:
        found = await visit.bot.slack.call(
            "chat_getPermalink", channel=channel, message_ts=posted[BRIEFING].slack_id
        )
    except SlackError as error:
        if error.passing:
            raise
        return None
    return str(found["permalink"])


async def _on_review(visit: Visit) -> None:
    run_id = visit.incoming.value
    if visit.incoming.from_home:
        await visit.reply.show(blocks.review_form(run_id))
    else:
        await (bring(visit, run_id) if run_id else start(visit, ""))


async def _on_review_form(visit: Visit) -> None:
    fields = visit.incoming.fields
    if run_id := visit.incoming.metadata["run"]:
        await bring(visit, run_id, fields["where"])
    else:
        await start(visit, fields["phrase"] or "", fields["where"])


async def _on_pdf(visit: Visit) -> None:
    run, clock = await visit.services.triage.get(visit.incoming.value), visit.services.clock
    await visit.bot.slack.send_file(visit.person.id, pdf_name(run, clock), await pdf_of(run, clock))
    if not visit.incoming.from_home:
        await visit.reply.send("I sent you the PDF in a direct message.")
