"""Scanning for one person, and the buttons that only they see the results of."""

import asyncio
import re

from bots.blocks.kit import Json, Message
from bots.plumbing.downloads import download
from bots.plumbing.people import Rank
from bots.plumbing.router import Router, Visit
from bots.scan import blocks, long_text
from bots.scan.ids import Action, Form
from bots.scan.labels import Labels
from bots.scan.places import answer_click, channel_of
from graphs.scanner import Effort
from housecheck.errors import InputError
from housecheck.labels.reader import MAX_CHARACTERS
from housecheck.photos.limits import MAX_BYTES
from housecheck.products.label import ProductLabel, ProductScan
from housecheck.reports.pdf import to_pdf
from housecheck.reports.product import product_document
from housecheck.text import fold

_SNIPPET_BYTES = 5 * MAX_CHARACTERS
_WORDS_IN_A_FILE_NAME = 6


def register(app: Router) -> None:
    app.action(Action.NEW, ask_for_label, needs=Rank.GUEST, opens_modal=True)
    app.form(Form.NEW, _on_label, needs=Rank.GUEST)
    app.action(Action.CORRECT, _ask_for_correction, needs=Rank.GUEST, opens_modal=True)
    app.form(Form.CORRECT, _on_correction, needs=Rank.GUEST)
    app.action(Action.REPORT, _on_report, needs=Rank.GUEST)
    app.action(Action.TABLE, _on_table, needs=Rank.GUEST, opens_modal=True)
    app.action(Action.PDF, _on_pdf, needs=Rank.GUEST)


async def scan(visit: Visit, label: ProductLabel) -> None:
    """The rules' answer at once, and the models' in its place."""
    services, slack, incoming = visit.services, visit.bot.slack, visit.incoming
    keeping = asyncio.create_task(Labels(services).keep(visit.person.id, label))
    posted: str | None = None

    async def show(result: ProductScan) -> None:
        nonlocal posted
        # Only buttons need the key, so a provisional answer does not queue behind others' writes.
        key = "" if result.provisional else await keeping
        message = blocks.report(result, key, in_channel=bool(channel_of(incoming)))
        if not incoming.event:
            await visit.reply.send(message)
        elif posted:
            await slack.update(incoming.event["channel"], posted, message)
        else:
            posted = await slack.post(incoming.event["channel"], message)

    try:
        profile = await services.profiles.get(visit.person.id)
        await show(await services.products.scan(label, profile, on_first_answer=show))
    finally:
        await keeping


async def scan_on_click(visit: Visit, label: ProductLabel) -> None:
    """One answer only: a second would replace the message that was clicked, which may be public."""
    key = await Labels(visit.services).keep(visit.person.id, label)
    result = await _for_asker(visit, label)
    await visit.reply.send(blocks.report(result, key, in_channel=bool(channel_of(visit.incoming))))


async def label_in(visit: Visit, file: Json, title: str | None = None) -> ProductLabel:
    """A photo, or the text snippet that Slack makes of a long paste."""
    slack, products = visit.bot.slack, visit.services.products
    if file.get("mimetype") != "text/plain":
        return await products.label(photo=await download(slack, file, limit=MAX_BYTES), title=title)
    try:
        text = (await download(slack, file, limit=_SNIPPET_BYTES)).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("That file is not UTF-8 text. Paste the label instead.") from None
    return await products.label(text, title=title)


async def ask_for_label(visit: Visit) -> None:
    await visit.reply.show(blocks.new_form())


async def _on_label(visit: Visit) -> None:
    fields = visit.incoming.fields
    text, barcode, title = ((fields[name] or "").strip() or None for name in ("label", "barcode", "title"))
    if sum(map(bool, (text, barcode, fields["photo"]))) != 1:
        raise InputError("Give exactly one of the ingredients, a barcode or a photo.")
    if fields["photo"]:
        await scan(visit, await label_in(visit, fields["photo"][0], title))
    else:
        await scan(visit, await visit.services.products.label(text, barcode=barcode, title=title))


async def _ask_for_correction(visit: Visit) -> None:
    key = visit.incoming.value
    await visit.reply.show(blocks.correction_form(await Labels(visit.services).get(key), key))


async def _on_correction(visit: Visit) -> None:
    read = await Labels(visit.services).get(visit.incoming.metadata["key"])
    text = long_text.entered("corrected", visit.incoming.fields)
    await scan(visit, await visit.services.products.label(text, title=read.title))


async def _on_report(visit: Visit) -> None:
    await scan_on_click(visit, await Labels(visit.services).get(visit.incoming.value))


async def _on_table(visit: Visit) -> None:
    key, page = blocks.key_and_page(visit.incoming.value)
    result = await _for_asker(visit, await Labels(visit.services).get(key))
    await visit.reply.show(blocks.full_report(result, key, page))


async def _on_pdf(visit: Visit) -> None:
    key = visit.incoming.value
    result = await _for_asker(visit, await Labels(visit.services).get(key))
    content = await asyncio.to_thread(lambda: to_pdf(product_document(result, full=True)))
    words = re.findall(r"[a-z0-9]+", fold(result.title or ""))[:_WORDS_IN_A_FILE_NAME]
    name = "-".join(["scan", *words, f"{result.checked_on}.pdf"])
    await visit.bot.slack.send_file(visit.person.id, name, content)
    await answer_click(visit, Message.of("The PDF is in your direct messages with Housecheck."), key)


async def _for_asker(visit: Visit, label: ProductLabel) -> ProductScan:
    profile = await visit.services.profiles.get(visit.person.id)
    return await visit.services.products.scan(label, profile, effort=Effort.RESEARCH)
