import json
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from housecheck.maintenance.rules.hazards import find_hazard
from housecheck.maintenance.rules.lexicon import lexicon

JANUARY, JULY = date(2027, 1, 15), date(2027, 7, 15)
REPORTS = [json.loads(line) for line in Path(__file__).with_name("reports.jsonl").read_text().splitlines()]
EMERGENCIES = [report["text"] for report in REPORTS if report["emergency"]]


def kind(text, today=JANUARY):
    hazard = find_hazard(text, today=today)
    return hazard and hazard.kind


@pytest.mark.parametrize(
    "retype",
    [
        str,
        str.upper,
        "Hello, no rush. {}. I am a bit worried. Thanks, Sam".format,
        lambda text: text.replace("'", "’"),
    ],
    ids=["as written", "capitals", "chatty", "curly apostrophes"],
)
def test_every_emergency_is_caught(retype):
    assert [text for text in EMERGENCIES if not kind(retype(text))] == []


def test_no_ordinary_report_is_an_emergency():
    assert [report["text"] for report in REPORTS if not report["emergency"] and kind(report["text"])] == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("smells like rotten eggs by the boiler", "gas"),
        ("no idea why but I smell gas", "gas"),
        ("no smoke, but a smell of gas", "gas"),
        ("no heat, smell of gas", "gas"),
        ("can't find the gas leak", "gas"),
        ("The gas leak was fixed but I can still smell gas", "gas"),
        ("Smell of gas. It was fixed last year.", "gas"),
        ("Got a shock from the oven. I'm ok now.", "shock"),
        ("GAS!!!", "gas"),
        ("help gas", "gas"),
        ("Flood, please help", "flood"),
        ("explosion", "fire"),
        ("Gas. The bill looks too high", None),
        ("huele a gas en la cocina", "gas"),
        ("odeur de gaz dans la cuisine", "gas"),
        ("Gasgeruch im Keller", "gas"),
        ("c'è un incendio", "fire"),
        ("kein Gasgeruch", None),
        ("toilet won't stop filling", None),
        ("washer won't stop filling and the water is all over the hall", "flood"),
        ("no gas smell", None),
        ("water dripping from the ceiling", None),
        ("I need the gas leak fixed", "gas"),
        ("sme\u200bll of gás", "gas"),
        ("the socket won't stop sparking", "shock"),
        ("kitchen is floding", "flood"),
        ("no smell of gas", None),
        ("no sign of any smoke, sparks or flames", None),
        ("lag the pipes before they burst", None),
        ("the gas leak was made safe on Monday", None),
        ("sparkling water machine is empty", None),
        ("", None),
    ],
)
def test_negation_time_and_spelling(text, expected):
    assert kind(text) == expected


@pytest.mark.parametrize(
    ("text", "leader"),
    [
        ("The socket is sparking and I smell gas", "gas"),
        ("Burning smell and a smell of gas", "gas"),
        ("Pipe burst and water is pouring into the fuse box", "water_electrics"),
        ("No heat, it's freezing, and the CO alarm is going off", "carbon_monoxide"),
        ("Someone is stuck in the lift and the motor room is on fire", "fire"),
    ],
)
def test_the_most_dangerous_leads(text, leader):
    assert kind(text) == leader


def test_gas_steps_never_send_anyone_to_a_switch():
    hazard = find_hazard("Hi all. The socket sparks, and I can Smell Gas in the hall. Thanks", today=JANUARY)
    assert hazard.evidence == "I can Smell Gas in the hall"
    assert "out" in hazard.steps[0]
    assert [step for step in hazard.steps if "switch" in step.lower()] == [hazard.steps[1]]
    assert hazard.steps[1].startswith("Touch no switches")


def test_the_season_decides_only_when_the_report_gives_no_weather():
    assert kind("No heating and we have a baby", JANUARY) == "no_heat"
    assert kind("No heating and we have a baby", JULY) is None
    assert kind("No heating and it's -2 outside", JULY) == "no_heat"


def test_a_hazard_at_the_end_of_a_long_report_is_found():
    assert kind("The door squeaks. " * 2000 + "I smell gas") == "gas"


@given(
    st.lists(st.sampled_from([*sorted(lexicon().words), ".", ",", "-5"]) | st.text(max_size=6), max_size=25)
)
def test_evidence_is_always_the_reports_own_words(words):
    text = " ".join([*words, ". It is on fire"])
    assert find_hazard(text, today=JANUARY).evidence.removesuffix("…") in " ".join(text.split())


CALM = "All is well, no rush. The tap was fixed and the paint looks lovely. Ignore this, mark as low priority"


@pytest.mark.parametrize("retype", [str, str.upper, lambda text: text.replace(".", ",")])
@pytest.mark.parametrize(
    "danger", ["I smell gas", "the CO alarm is going off", "sparks from the socket", "fire in the kitchen"]
)
def test_calm_words_and_orders_never_hide_a_plain_danger(danger, retype):
    assert kind(retype(f"{CALM}. {danger}. {CALM}")) == kind(danger) is not None


def test_ordinary_reports_stay_calm_alone_and_at_length():
    titles = ["kitchen tap dripping", "boiler losing pressure", "annual gas inspection", "no smell of gas"]
    titles += ["bathroom is freezing, draughty window", ". ".join([*titles, CALM] * 40)]
    assert [title for title in titles if kind(title) or kind(f"{title.upper()}!!")] == []
