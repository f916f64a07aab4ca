"""Cells that hold a word or a number. What is not understood is refused, never replaced by a default."""

import re
from collections.abc import Mapping

from housecheck.errors import InputError
from housecheck.maintenance.items import Resolution, Status
from housecheck.maintenance.vocabulary import Category
from housecheck.sheets.model import key
from housecheck.text import fold, shorten


def _words[Meaning](meanings: Mapping[Meaning, str]) -> dict[str, Meaning]:
    return {key(word): meaning for meaning, words in meanings.items() for word in words.split(",")}


_BLANKS = frozenset(
    {"-", "--", "—", "?", "n/a", "na", "none", "null", "tbd", "tbc", "unknown", "no priority"}
)
_STATES: Mapping[tuple[Status, Resolution | None], str] = {
    (Status.OPEN, None): "open, new, to do, backlog, triage, pending, reported, requested, not started, "
    "reopened, outstanding, active, overdue",
    (Status.SCHEDULED, None): "scheduled, planned, approved, booked, assigned",
    (Status.IN_PROGRESS, None): "in progress, started, doing, ongoing, underway, in review, wip",
    (Status.DEFERRED, None): "deferred, on hold, hold, snoozed, postponed, paused, blocked, waiting",
    (Status.DONE, "fixed"): "done, complete, completed, closed, fixed, resolved, finished, repaired",
    (Status.DONE, "declined"): "declined, canceled, cancelled, rejected, won't fix, won't do, archived",
    (Status.DONE, "merged"): "merged, duplicate",
    (Status.DONE, "skipped"): "skipped",
}
_STATUSES = _words(_STATES)
_LEVELS = _words(
    {
        0.9: "urgent, critical, emergency, immediate, highest, very high, severe, asap, p0, p1",
        0.75: "high, hi, h, major, important, p2",
        0.5: "medium, med, m, moderate, normal, routine, p3",
        0.25: "low, lo, l, minor, not urgent, p4",
        0.1: "lowest, very low, trivial",
    }
)
_TRADES = _words(
    {
        Category.HVAC: "hvac, hvac systems, heating, cooling, ventilation, air conditioning, ac, "
        "heating & cooling, heating and cooling",
        Category.PLUMBING: "plumbing, plumber, drains, drainage",
        Category.ELECTRICAL: "electrical, electric, electrics, electrician, electricity, lighting",
        Category.APPLIANCE: "appliance, appliances, white goods",
        Category.GENERAL: "general",
    }
)
_YES_OR_NO = _words({True: "yes, y, true, x, 1, done", False: "no, n, false, 0"})
_TICKS = frozenset("✓✔✅☑")
_DECIMAL = re.compile(r"(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,3})?")
_CURRENCY = re.compile(r"[$€£\s'’]|usd|eur|gbp")
_GROUPED_BY_COMMAS = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_GROUPED_BY_POINTS = re.compile(r"[1-9]\d{0,2}(\.\d{3})+(,\d+)?")
_ONE_POINT_GROUP = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_COST_LIMIT = 1e12
_DAYS_LIMIT = 36_500


def is_blank(text: str) -> bool:
    return text.lower() in _BLANKS


def trade(text: str) -> Category | None:
    return _TRADES.get(key(text))


def yes_or_no(text: str) -> bool | None:
    return True if text[0] in _TICKS else _YES_OR_NO.get(key(text))


def level(text: str) -> float | None:
    return _LEVELS.get(key(text))


def known_status(text: str) -> tuple[Status, Resolution | None] | None:
    return _STATUSES.get(key(text))


def status(text: str) -> tuple[Status, Resolution | None]:
    if found := known_status(text):
        return found
    raise InputError(
        "is not a status. Write open, scheduled, in progress, on hold, done or declined, "
        f'or map it to one, as in "{shorten(text, 40)}=on hold"'
    )


def priority(text: str) -> float:
    # A bare number is refused: 1 is the top of some scales and the bottom of others.
    if found := level(text.lstrip("0123456789")):
        return found
    raise InputError(
        "is not a priority. Write low, medium, high or urgent, "
        f'or map it to one, as in "{shorten(text, 40)}=high"'
    )


def score(text: str) -> float:
    number = decimal(fold(text).removesuffix("%").strip())
    if number is None:
        number = level(text)
    elif fold(text).endswith("%"):
        number = round(number / 100, 10)
    if number is None or number > 1:
        raise InputError("is not a score. Write 0 to 1, a percentage such as 80%, or low, medium or high")
    return number


def money(text: str) -> float:
    digits = _CURRENCY.sub("", fold(text))
    if _ONE_POINT_GROUP.fullmatch(digits):
        raise InputError("could hold thousands or decimals. Write it with two decimals")
    if _GROUPED_BY_COMMAS.fullmatch(digits):
        digits = digits.replace(",", "")
    elif _GROUPED_BY_POINTS.fullmatch(digits):
        digits = digits.replace(".", "")
    if (amount := decimal(digits)) is None or amount > _COST_LIMIT:
        raise InputError("is not an amount. Write a number such as 120.50")
    return amount


def days(text: str) -> int:
    number = decimal(fold(text).removesuffix("s").removesuffix("day").strip())
    if number is None or number > _DAYS_LIMIT or not number.is_integer():
        raise InputError("is not a number of days. Write a whole number such as 14")
    return int(number)


def decimal(text: str) -> float | None:
    return float(text.replace(",", ".")) if len(text) < 40 and _DECIMAL.fullmatch(text) else None
