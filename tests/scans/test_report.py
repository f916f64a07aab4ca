import re

import pytest

from agents.scan.prompts import Descriptions
from housecheck.people.profile import Profile
from housecheck.reports.document import Callout, Table
from housecheck.reports.markdown import to_markdown
from housecheck.reports.scan import headline, scan_document
from housecheck.scans.request import BadRow, ScanRequest
from tests.support.scan_models import describing


def written(result, **options):
    return to_markdown(scan_document(result, **options))


async def test_it_leads_with_the_verdict_its_cause_and_what_was_not_read(scan):
    result = await scan("rice, whey powder, eggs, zorblax", "dairy")
    assert scan_document(result).blocks[0] == Callout(
        "danger", "Avoid: milk", ["Contains milk: “whey powder”.", "Not recognised: “zorblax”."]
    )
    assert "**Contains** egg (“eggs”)" in written(result)


@pytest.mark.parametrize(
    ("label", "profile", "expected"),
    [
        ("rice. May contain milk.", {"allergies": "milk"}, "Caution: possibly milk"),
        ("rice, honey", {"diet": "vegan"}, "Avoid: not vegan"),
        ("sugar, E171", {}, "Avoid: Titanium dioxide (banned)"),
        ("soy lecithin, sugar, E171", {"allergies": "soy"}, "Avoid: soy and Titanium dioxide (banned)"),
        ("mandarin juice", {"allergies": "orange"}, "Caution: something related to orange"),
        ("Aqua, Cocos Nucifera Oil", {"skin": "oily"}, "Nothing found to avoid, with a tip for oily skin"),
        ("rice, zorblax", {}, "Cannot tell: part of the label could not be checked"),
        ("rice, salt", {"allergies": "milk"}, "Nothing found for your profile"),
        ("rice, salt", {}, "Nothing found: no ban, and no profile to check"),
        ("rice, whey", {}, "Contains milk"),
        ("rice, whey, egg. May contain peanuts.", {}, "Contains milk and egg; may contain peanuts"),
    ],
)
async def test_headlines_and_no_promises(scan, label, profile, expected):
    result = await scan(label, **profile)
    assert headline(result) == expected
    assert not re.search(r"\bsafe\b|free from", written(result, full=True), re.IGNORECASE)


@pytest.mark.parametrize(
    ("label", "title"),
    [
        ("Rice, chocolate (sugar, cocoa butter), salt, honey", "Rice, chocolate, salt…"),
        ("rice, salt", "rice, salt"),
        ("rice, zorblax, salt", "rice…"),
        ("zorblax, rice", "Label scan"),
    ],
)
async def test_a_label_without_a_name_is_known_by_its_first_recognised_ingredients(scan, label, title):
    assert scan_document(await scan(label)).title == title


async def test_someone_who_types_a_products_name_is_told_what_to_give(scan):
    assert "name is not enough" in written(await scan("Zorblax"))
    assert "name is not enough" not in written(await scan("rice, zorblax"))


async def test_a_scan_for_nobody_is_not_shown_in_green(scan):
    assert scan_document(await scan("rice, whey")).blocks[0].tone == "neutral"


async def test_an_expert_gets_the_table_and_the_technical_wording(scan):
    label = "Aqua, Methylisothiazolinone"
    beginner, expert = [await scan(label, expertise=level) for level in ("beginner", "expert")]
    assert [
        any(isinstance(block, Table) for block in scan_document(each).blocks) for each in (beginner, expert)
    ] == [
        False,
        True,
    ]
    assert ["sensitiser" in written(each) for each in (beginner, expert)] == [False, True]


async def test_citations_and_sources_are_given(scan, services):
    text = written(await scan("sugar, E171", market="eu"))
    assert "Regulation (EU) 2022/63" in text
    for source in services.knowledge.sources():
        assert f"{source.title}, {source.date} ({source.credit})" in text


@pytest.mark.parametrize("full", [False, True])
async def test_a_models_words_are_marked(with_models, stand_in, full):
    stand_in.respond(Descriptions, describing(purpose="Gelling agent", allergens=["egg"]))
    text = written(
        await with_models.scanner.scan(ScanRequest(text="rice, zorblax", profile=Profile())), full=full
    )
    assert "Written by Gemini, a model" in text
    assert "egg (“zorblax”, according to Gemini)" in text
    assert re.search(r"Gelling agent \(Gemini", text)


async def test_a_row_that_failed_says_why(services):
    [result] = [result async for result in services.scanner.scan_many([BadRow("3", "Row 3 is not JSON.")])]
    assert scan_document(result).blocks[0] == Callout(
        "warning", "Cannot tell: the label was not checked", ["Row 3 is not JSON."]
    )
