"""Photos and barcodes, from the form and by direct message."""

import pytest

from housecheck.people.profile import Profile
from housecheck.photos.reader import Transcript
from tests.support.bot import idle
from tests.support.open_food_facts import BISCUITS, MISSING
from tests.support.pictures import as_file, draw_label


@pytest.fixture
async def photo(models, slack, bot, ana):
    """Of a label whose last word the model does not read."""
    await bot.services.profiles.save(ana.id, Profile.typed(allergies="milk"))
    models.respond(Transcript, lambda data: {"text": "Ingredients: rice, sugar, salt"})
    return slack.file("pack.png", as_file(draw_label("Ingredients: rice, sugar, salt, whey")))


async def test_a_barcode_gives_the_entry_with_its_source(open_facts, ask, ana):
    await ask(ana, "/scan profile milk")
    report = await ask(ana, f"/scan {BISCUITS}")
    assert all(
        words in report for words in ("Oakmill Biscuits", "Avoid: milk", "Open Food Facts contributors")
    )
    assert "in neither" in await ask(ana, f"/scan {MISSING}")
    assert "check digit" in await ask(ana, "/scan 3017620422004")
    await ana.command("/scan")
    await ana.submit({"Barcode": BISCUITS})
    await ana.sees("Oakmill Biscuits", on=ana.modal)


async def test_a_catalogue_that_is_out_of_reach_is_named(ask, ana):
    assert "cannot be reached" in await ask(ana, f"/scan {BISCUITS}")


async def test_only_a_confirmed_photo_gives_nothing_found(photo, ana):
    await ana.command("/scan")
    await ana.submit({"Photo": photo, "Product name": "Rice cakes"})
    report = await ana.sees("[Check the text]")
    assert "Cannot tell" in report
    assert "Ingredients: rice, sugar, salt" in report
    await ana.click("Check the text")
    await ana.submit()
    assert "Rice cakes" in await ana.sees("Nothing found for your profile")


async def test_a_photo_by_direct_message_can_be_corrected(photo, slack, bot, press, ana):
    notes = slack.file("notes.pdf", b"%PDF-1.4")
    await ana.send_dm("I am allergic, is this fine?", files=[notes, photo])
    await idle(slack, bot)
    _, caption, problem, report = ana.dms
    assert "only the files" in caption
    assert str(problem).startswith("notes.pdf: ")
    assert "Cannot tell" in report
    await press(ana, "Full report")
    assert "Cannot tell" in ana.modal
    await ana.click("Check the text")
    await ana.submit({"The label": "Ingredients: rice, sugar, salt, whey"})
    await ana.sees("Avoid: milk")


async def test_an_iphone_photo_is_read_from_slacks_largest_preview(photo, slack, ana):
    heic, tiny = b"\0\0\0\x18ftypheic", slack.file("tiny.png", b"too small to read")
    previews = {"thumb_64": tiny.info["url_private"], "thumb_1024": photo.info["url_private"]}
    await ana.send_dm(files=[slack.file("IMG_1.HEIC", heic, mimetype="image/heic", **previews)])
    await ana.sees("Ingredients: rice, sugar, salt")
    await ana.send_dm(files=[slack.file("IMG_2.HEIC", heic, mimetype="image/heic")])
    await ana.sees("convert a HEIC photo")


async def test_confirming_a_long_reading_keeps_its_last_words(models, photo, ana):
    models.respond(Transcript, lambda data: {"text": "rice, sugar, sea salt, " * 250 + "whey"})
    await ana.send_dm(files=[photo])
    await ana.click("Check the text")
    await ana.submit()
    assert "Avoid: milk" in await ana.sees("[Share]", on=ana.modal)
    assert "Recognised 751 of 751" in ana.modal


async def test_a_long_paste_that_slack_made_a_snippet_is_a_label(slack, bot, ana):
    await ana.send_dm(files=[slack.file("Untitled.txt", b"rice, whey")])
    assert "Check the text" not in await ana.sees("milk")
    await ana.send_dm(files=[slack.file("Untitled.txt", "crème".encode("latin-1"))])
    await ana.sees("not UTF-8")
