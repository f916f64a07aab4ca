import json
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from housecheck.maintenance.rules.intake import assess, assess_all, gist
from housecheck.maintenance.rules.lexicon import lexicon
from housecheck.maintenance.rules.playbooks import advise
from housecheck.maintenance.vocabulary import Quadrant

TODAY = date(2027, 1, 15)


def assessed(text):
    return assess(text, today=TODAY)


def test_reports_read_together_come_out_as_they_do_alone():
    lines = Path(__file__).with_name("reports.jsonl").read_text().splitlines()
    texts = [json.loads(line)["text"] for line in lines]
    texts += ["", "?", texts[0], " ".join(texts[:20])]
    assert assess_all(texts, today=TODAY) == [assessed(text) for text in texts]


def test_categories_of_everyday_reports():
    lines = Path(__file__).with_name("reports.jsonl").read_text().splitlines()
    labelled = [report for report in map(json.loads, lines) if report["category"]]
    wrong = [report for report in labelled if assessed(report["text"]).category != report["category"]]
    assert len(wrong) <= 0.03 * len(labelled), wrong


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("light over the sink is out", "electrical"),
        ("the light in the fridge is out", "appliance"),
        ("boiler room door won't shut", "general"),
        ("toilet door lock is broken", "general"),
        ("dishwasher is fine but the sink is slow", "plumbing"),
        ("ceiling drips when it rains", "general"),
        ("the thingamajig needs looking at", "general"),
    ],
)
def test_the_broken_thing_decides(text, category):
    assert assessed(text).category == category


@pytest.mark.parametrize(
    ("text", "quadrant"),
    [
        ("kitchen tap dripping again", "LU/LI"),
        ("URGENT: kitchen tap dripping", "HU/LI"),
        ("kitchen tap dripping, not urgent", "LU/LI"),
        ("kitchen tap dripping, it isn't really that urgent", "LU/LI"),
        ("no hot water", "HU/HI"),
        ("no hot water, not urgent", "LU/HI"),
        ("toilet won't flush", "LU/LI"),
        ("our only toilet won't flush", "HU/HI"),
        ("front door won't lock", "HU/HI"),
        ("the lock on the back door is broken", "HU/HI"),
        ("bathroom door won't lock", "LU/LI"),
        ("annual gas inspection", "LU/HI"),
        ("gas safety check is overdue", "HU/HI"),
        ("crack in the foundation", "LU/HI"),
        ("smoke alarm doesn't work", "HU/HI"),
        ("scuffed paint in the hall", "LU/LI"),
        ("slight smell of gas, not urgent", "HU/HI"),
    ],
)
def test_scores(text, quadrant):
    found = assessed(text)
    assert Quadrant.of(found.urgency, found.impact) == quadrant


@pytest.mark.parametrize(
    ("text", "location"),
    [
        ("Kitchen tap dripping", "Kitchen"),
        ("leak in the 2nd floor men's restroom", "2nd floor men's restroom"),
        ("no heat in Flat 3B since Monday", "Flat 3B"),
        ("light out in meeting room 4", "meeting room 4"),
        ("master bedroom window sticks", "master bedroom"),
        ("the AC unit rattles", None),
        ("tap dripping", None),
    ],
)
def test_location_is_in_the_reporters_words(text, location):
    assert assessed(text).location == location


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("change furnace filter", "replace HVAC air filter"),
        ("kitchen tap dripping again", "Leaky faucet in the kitchen"),
        ("loo is blocked", "clogged toilet"),
        ("socket in flat 2 doesn't work", "dead outlet, apartment 2"),
    ],
)
def test_synonyms_have_one_gist(one, other):
    assert gist(one) == gist(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("kitchen tap dripping", "bathroom tap dripping"),
        ("light out in room 4", "light out in room 5"),
        ("sink leaking", "sink blocked"),
        ("gym door sticks", "library door sticks"),
    ],
)
def test_different_jobs_have_different_gists(one, other):
    assert gist(one) != gist(other)


@given(
    st.lists(st.sampled_from([*sorted(lexicon().words), ".", ",", "4"]) | st.text(max_size=6), max_size=20)
)
def test_any_text_is_assessed_and_advised(words):
    text = " ".join(words)
    found = assessed(text)
    assert 0 < found.urgency <= 1
    assert 0 < found.impact <= 1
    assert (found.urgency == 1) == (found.hazard is not None)
    assert "\n" not in found.reason
    assert (found.location is None) == (gist(text).place is None)
    assert advise(text, found.category, found.hazard).action
