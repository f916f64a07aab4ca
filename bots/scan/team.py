"""The team check, whose answer goes to the asker alone."""

from bots.blocks.kit import Message
from bots.plumbing.people import Rank
from bots.plumbing.router import Router, Visit
from bots.scan.blocks import fitted
from bots.scan.ids import Action
from bots.scan.labels import Labels
from bots.scan.places import answer_click, channel_of, people_in
from housecheck.errors import InputError
from housecheck.products.label import ProductLabel
from housecheck.reports.team import team_document, team_headline


def register(app: Router) -> None:
    app.action(Action.TEAM, _on_click, needs=Rank.GUEST)


async def check(visit: Visit, text: str) -> None:
    if not text:
        raise InputError("Give a label or a barcode too, as in /scan team wheat flour, butter, sugar.")
    people = await _people(visit)
    await visit.reply.send(await _answer(visit, await visit.services.products.label(text), people))


async def _on_click(visit: Visit) -> None:
    key = visit.incoming.value
    label = await Labels(visit.services).get(key)
    await answer_click(visit, await _answer(visit, label, await _people(visit)), key)


async def _people(visit: Visit) -> set[str]:
    if not (channel := channel_of(visit.incoming)):
        raise InputError("A team check is for a channel's members. Type /scan team in that channel.")
    return await people_in(visit, channel)


async def _answer(visit: Visit, label: ProductLabel, people: set[str]) -> Message:
    me = visit.person.id
    answer = await visit.services.products.check_for_team(label, people | {me}, asker=me)
    named = {slack_id for clash in answer.clashes for slack_id in clash.named} - {me}
    names = {slack_id: (await visit.bot.people.get(slack_id)).name for slack_id in named} | {me: "you"}
    cut = "More was found than fits here. Show people the label itself."
    return Message(team_headline(answer), fitted(team_document(answer, names), cut=cut))
