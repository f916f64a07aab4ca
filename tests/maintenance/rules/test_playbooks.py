import re
from collections import Counter

import pytest

from housecheck.errors import NotFoundError
from housecheck.maintenance.rules.lexicon import lexicon, spelled_out, table
from housecheck.maintenance.rules.playbooks import advise, playbook, playbooks
from housecheck.maintenance.rules.reading import read
from housecheck.maintenance.vocabulary import Category, Hazard

SECTIONS = table("things") | table("words")
MATCHES = {trade: [book.get("match") for book in table(f"playbooks/{trade}").values()] for trade in Category}


@pytest.mark.parametrize(
    ("text", "category", "expected"),
    [
        ("kitchen tap dripping again", "plumbing", "tap-drip"),
        ("loo won't flush", "plumbing", "toilet-flush"),
        ("no hot water", "plumbing", "no-hot-water"),
        ("annual gas inspection", "plumbing", "gas-safety"),
        ("change furnace filter", "hvac", "hvac-filter"),
        ("annual boiler service", "hvac", "boiler-service"),
        ("boiler keeps losing pressure", "hvac", "boiler-pressure"),
        ("CO alarm chirping low battery", "electrical", "alarm-chirp"),
        ("flood light out", "electrical", "light-out"),
        ("spark igniter won't click", "appliance", "hob-ignition"),
        ("dishwasher not draining", "appliance", "dishwasher-drain"),
        ("fire extinguisher service", "general", "extinguisher"),
        ("roof leaks when it rains", "general", "roof-leak"),
    ],
)
def test_the_fitting_playbook_is_chosen(text, category, expected):
    advice = advise(text, Category(category), None)
    assert (advice.playbook, advice.action) == (expected, playbook(expected).action)


def test_confidence_follows_the_match():
    exact, vague, unknown = (
        advise(text, Category.PLUMBING, None) for text in ("tap drips", "the tap", "help")
    )
    assert exact.confidence > vague.confidence > unknown.confidence
    assert unknown.playbook is None
    assert unknown.confidence < 0.4


def test_advice_stays_within_the_category_that_a_person_chose():
    assert advise("tap drips", Category.ELECTRICAL, None).action == playbook("electrical-other").action


@pytest.mark.parametrize("kind", table("hazards"))
def test_every_hazard_has_a_playbook_for_a_professional(kind):
    advice = advise("tap drips", Category.PLUMBING, Hazard(kind=kind, name="", evidence="", steps=()))
    assert advice.playbook.startswith("emergency-")
    assert advice.professional


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("replace the gas pipe", "plumbing"),
        ("boiler won't light", "hvac"),
        ("gas fire not working", "hvac"),
        ("install a new socket", "electrical"),
        ("replace light switch", "electrical"),
        ("install a new light fitting", "electrical"),
        ("install ceiling fan", "electrical"),
        ("replace the fuse box", "electrical"),
        ("install gas cooker", "appliance"),
    ],
)
def test_gas_and_mains_work_is_never_do_it_yourself(text, category):
    assert advise(text, Category(category), None).professional


def test_the_library_is_whole():
    books = playbooks()
    assert len(books) == sum(map(len, MATCHES.values())) + len(table("hazards")) >= 130
    assert len({book.action for book in books}) == len(books)
    assert [book.id for book in books if not (0 <= book.cost_low < book.cost_high and book.steps)] == []


def test_an_unknown_playbook_is_named():
    with pytest.raises(NotFoundError, match="tap-dance"):
        playbook("tap-dance")


def test_no_phrase_has_two_meanings():
    phrases = Counter(
        phrase
        for section in SECTIONS.values()
        for concept, entry in section.items()
        for phrase in set(spelled_out(f"{concept.replace('_', ' ')}, {entry}"))
    )
    assert [phrase for phrase, meanings in phrases.items() if meanings > 1] == []


def test_every_name_in_a_rule_can_occur_in_a_reading():
    rules = [match for matches in MATCHES.values() for match in matches if match]
    for hazard in table("hazards").values():
        rules += hazard["signs"] + hazard.get("winter_signs", [])
    names = lexicon().expand(re.findall("[a-z_]+", " ".join(rules)))
    plain_words = names.difference(*SECTIONS.values(), {"number"})
    assert sorted(word for word in plain_words if read(word).concepts != (".", word, ".")) == []
