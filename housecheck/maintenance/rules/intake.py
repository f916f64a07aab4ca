"""A report in someone's own words, made into a category, a place and scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from housecheck.maintenance.rules.hazards import HEATING_SEASON, hazards_in
from housecheck.maintenance.rules.learned import UNSURE, likely_trades
from housecheck.maintenance.rules.lexicon import lexicon
from housecheck.maintenance.rules.location import locate
from housecheck.maintenance.rules.playbooks import Playbook, best_match
from housecheck.maintenance.rules.reading import Reading, read
from housecheck.maintenance.rules.subject import subjects, trade_of
from housecheck.maintenance.vocabulary import HIGH, Assessment, Category, Hazard
from housecheck.text import fold

# The trade that an emergency usually calls for, then those that it takes from the thing at fault.
_HAZARD_TRADES = {
    "fire": (Category.GENERAL, Category.ELECTRICAL, Category.APPLIANCE, Category.HVAC),
    "carbon_monoxide": (Category.HVAC,),
    "collapse": (Category.GENERAL,),
    "smoke": (Category.ELECTRICAL, Category.APPLIANCE, Category.HVAC),
    "water_electrics": (Category.ELECTRICAL, Category.PLUMBING, Category.APPLIANCE, Category.HVAC),
    "shock": (Category.ELECTRICAL, Category.APPLIANCE),
    "trapped": (Category.GENERAL,),
    "sewage": (Category.PLUMBING,),
    "flood": (Category.PLUMBING, Category.APPLIANCE, Category.HVAC),
    "no_heat": (Category.HVAC,),
}
# Faults that people describe interchangeably.
_SAME_FAULT = {"drip": "leak", "puddle": "leak", "blown": "broken", "backing_up": "blocked", "beep": "chirp"}
_SUMMER = frozenset({6, 7, 8})


@dataclass(frozen=True, slots=True)
class Gist:
    """A report in canonical concepts, equal for "kitchen tap dripping" and "leaky faucet in the kitchen"."""

    subject: str | None
    faults: frozenset[str]
    """What is wrong, or the job asked for."""
    place: str | None


def gist(text: str) -> Gist:
    reading = read(text)
    groups = lexicon().groups
    things = subjects(reading)
    faults = reading.present & groups["fault"] or reading.present & groups["job"]
    return Gist(
        subject=things[0] if things else None,
        faults=frozenset(_SAME_FAULT.get(fault, fault) for fault in faults),
        place=_canonical_place(reading),
    )


def _canonical_place(reading: Reading) -> str | None:
    span = locate(reading)
    if not span:
        return None
    # These concepts each cover different places, so the words themselves tell them apart.
    vague = {"number", "storey", "classroom", "garage", "garden", "blocked"}
    return " ".join(
        fold(reading.quote(at, at)) if reading.concepts[at] in vague else reading.concepts[at]
        for at in range(span[0], span[1] + 1)
    )


def assess(text: str, *, today: date) -> Assessment:
    return assess_all([text], today=today)[0]


def assess_all(texts: Sequence[str], *, today: date) -> list[Assessment]:
    readings = list(map(read, texts))
    reports = list(zip(readings, map(subjects, readings), hazards_in(readings, today), strict=True))
    settled = [_settled_trade(*report) for report in reports]
    guessed = likely_trades(
        [
            (reading, trade_of(things))
            for (reading, things, _), trade in zip(reports, settled, strict=True)
            if not trade
        ]
    )
    return [
        _assessment(*report, trade or next(guessed), today)
        for report, trade in zip(reports, settled, strict=True)
    ]


def _assessment(
    reading: Reading, things: list[str], hazard: Hazard | None, category: Category, today: date
) -> Assessment:
    if hazard:
        urgency, impact, reason = 1.0, 1.0, f"Emergency: {hazard.name[0].lower()}{hazard.name[1:]}."
    else:
        urgency, impact, reason = _score(reading, best_match(reading, things, category).playbook, today)
    span = locate(reading)
    return Assessment(
        category=category,
        location=reading.quote(*span) if span else None,
        urgency=urgency,
        impact=impact,
        reason=reason,
        hazard=hazard,
    )


def _settled_trade(reading: Reading, things: list[str], hazard: Hazard | None) -> Category | None:
    """None where the rules could only guess."""
    if not hazard or hazard.kind == UNSURE:
        one_trade = len({lexicon().trades[thing] for thing in things}) == 1
        named = "gas_line" in things or any(thing in reading.concepts for thing in things)
        return trade_of(things) if one_trade and named else None
    if hazard.kind == "gas":
        burners = lexicon().groups["fuel_burner"] | {"dryer"}
        return trade_of([thing for thing in things if thing in burners] or ["gas_line"])
    usual, *possible = _HAZARD_TRADES[hazard.kind]
    return category if (category := trade_of(things)) in possible or "roof" in things[:1] else usual


def _score(reading: Reading, book: Playbook, today: date) -> tuple[float, float, str]:
    """The playbook's usual scores, moved by what this report adds."""
    urgency, impact = book.urgency, book.impact
    notes = []
    for note, more_urgency, more_impact in _circumstances(reading, book, today):
        urgency += more_urgency
        impact += more_impact
        notes.append(note)
    if "not_urgent" in reading.present or ("urgent" in reading.concepts and "urgent" not in reading.present):
        urgency = min(urgency - 0.15, HIGH - 0.15)
        notes.append("reported as not urgent")
    elif "urgent" in reading.present:
        urgency = max(urgency + 0.15, HIGH + 0.1)
        notes.append("reported as urgent")
    reason = f"{book.title} ({', '.join(notes)})" if notes else book.title
    return _bounded(urgency), _bounded(impact), f"{reason}: {book.why[0].lower()}{book.why[1:]}"


def _circumstances(reading: Reading, book: Playbook, today: date) -> list[tuple[str, float, float]]:
    said = reading.present
    faulty = not said.isdisjoint(lexicon().groups["fault"])
    out_of_use = not said.isdisjoint({"broken", "blocked", "no_flush", "leak", "backing_up", "overflow"})
    sole = "only_one" in said or ("only" in said and book.id.startswith("toilet"))
    possible = (
        (sole and out_of_use, "the only one", 0.4, 0.4),
        ("whole_site" in said and faulty, "widespread", 0.15, 0.2),
        ("vulnerable" in said and faulty, "someone vulnerable is affected", 0.1, 0.1),
        (not said.isdisjoint({"injury", "trip_hazard"}), "people could be hurt", 0.25, 0.25),
        ("overdue" in said, "overdue", 0.25, 0.1),
        ("worse" in said, "getting worse", 0.1, 0.1),
        ("severe" in said and faulty, "described as serious", 0.1, 0.05),
        ("minor" in said and said.isdisjoint({"severe", "worse"}), "described as slight", -0.1, -0.05),
        (book.id == "no-heat" and today.month not in HEATING_SEASON, "outside the heating season", -0.25, 0),
        (book.id == "ac-not-cooling" and today.month in _SUMMER, "in summer", 0.2, 0.15),
        (book.id == "ac-not-cooling" and "server_room" in said, "equipment can overheat", 0.35, 0.3),
    )
    return [(note, urgency, impact) for applies, note, urgency, impact in possible if applies]


def _bounded(score: float) -> float:
    """Only an emergency scores 1."""
    return round(min(max(score, 0.05), 0.95), 2)
