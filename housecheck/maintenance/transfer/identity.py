"""Whether a row was imported before: word for word, or in an earlier state.

A ref ends in a digest of all that the row says. That of a row with an id starts with marks of what outlasts
an edit. The id alone would not do: every other sheet has a row 1.
"""

import re
from collections import defaultdict, deque
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from hashlib import blake2b
from itertools import islice
from typing import Any, NamedTuple

from rapidfuzz.distance import OSA

from housecheck.errors import InputError
from housecheck.maintenance.false_alarms import unless_cleared
from housecheck.maintenance.items import Status
from housecheck.maintenance.transfer.dates import Dates, looks_like_date
from housecheck.maintenance.transfer.entry import Entry
from housecheck.sheets.model import key
from housecheck.text import fold

_MOST_COMPARED = 50
_SHORTEST_MISSPELT = 5
_NUMBER = re.compile(r"[0-9]{1,15}(?:[.,][0-9]*)?(?:[eE][+-]?[0-9]{1,2})?")
_WORD = re.compile(r"\w+")


class Held(NamedTuple):
    """What these comparisons need of an item in the registry."""

    ref: str
    id: str
    title: str
    status: str
    hazard: dict[str, Any] | None
    false_alarm: str | None


class _Marks(NamedTuple):
    id: str
    title: str
    location: str
    created_at: str


def make_ref(source_id: str, facts: dict[str, Any], extra: dict[str, str], dates: Dates) -> str:
    """The same whatever the file's format or order."""
    said = {name: _canonical(value) for name, value in facts.items()}
    lines = [f"{name}\t{text}" for name, text in said.items()]
    lines += [f"+{key(name)}\t{_canonical(_date_or_text(cell, dates))}" for name, cell in extra.items()]
    whole = _digest("\n".join(sorted(lines)), 12)
    if not source_id:
        return whole
    lasting = (_canonical_text(source_id), *map(said.get, _Marks._fields[1:]))
    return "/".join([_digest(part, 5) if part else "" for part in lasting] + [whole])


def sort_out(entries: Sequence[Entry], held: Sequence[Held]) -> tuple[list[Entry], list[int]]:
    """The new entries, and the rows that are a later state of an item already imported."""
    offered, present = {entry.item.ref for entry in entries}, {item.ref for item in held}
    unmatched: defaultdict[str, deque[tuple[_Marks, Held]]] = defaultdict(deque)
    for item in reversed(held):
        if item.ref not in offered and (marks := _marks(item.ref)):
            unmatched[marks.id].append((marks, item))
    new, changed = [], []
    for entry in entries:
        if entry.item.ref in present:
            continue
        marks = _marks(entry.item.ref) if unmatched else None
        if marks and _take_earlier_state(entry, marks, unmatched[marks.id]):
            changed.append(entry.row)
        else:
            new.append(entry)
    return new, changed


def _take_earlier_state(entry: Entry, marks: _Marks, candidates: deque[tuple[_Marks, Held]]) -> bool:
    for place, (earlier, item) in enumerate(islice(candidates, _MOST_COMPARED)):
        if _is_same_job(entry, marks, item, earlier) and not _brings_danger(entry, item):
            del candidates[place]
            return True
    return False


def _is_same_job(entry: Entry, now: _Marks, item: Held, then: _Marks) -> bool:
    """Filling in a cell contradicts nothing. An id such as WO-1043 is better evidence than a row number."""
    is_distinctive = any(map(str.isalpha, entry.source_id))
    if _contradict(now.created_at, then.created_at):
        return False
    if not is_distinctive and _contradict(now.location, then.location):
        return False
    if now.title == then.title or (is_distinctive and now.created_at and then.created_at):
        return True
    return _is_reworded(entry.item.title, item.title)


def _contradict(one: str, other: str) -> bool:
    return bool(one and other) and one != other


def _is_reworded(one: str, other: str) -> bool:
    """Words were added or taken away, or one letter was corrected. "Flat 1" is no slip for "Flat 2"."""
    words, others = (set(_WORD.findall(fold(title))) for title in (one, other))
    added, dropped = words - others, others - words
    if len(added) == len(dropped) == 1:
        shorter, longer = sorted((*added, *dropped), key=len)
        return longer.isalpha() and len(longer) >= _SHORTEST_MISSPELT and OSA.distance(shorter, longer) == 1
    return not (added and dropped) and len(words & others) > 1


def _brings_danger(entry: Entry, item: Held) -> bool:
    """An open emergency that the registry does not show as one is never passed over."""
    row = entry.item
    hazard = unless_cleared(row.hazard, row.text, item.false_alarm, row.updated_at.date())
    if not hazard or row.status is Status.DONE:
        return False
    return item.status == Status.DONE or not item.hazard or item.hazard["kind"] != hazard.kind


def _marks(ref: str) -> _Marks | None:
    parts = ref.split("/")[:-1]
    return _Marks(*parts) if len(parts) == len(_Marks._fields) else None


def _date_or_text(cell: str, dates: Dates) -> datetime | str:
    if looks_like_date(cell):
        with suppress(InputError):
            return dates.moment(cell)
    return cell


def _digest(text: str, size: int) -> str:
    return blake2b(text.encode(), digest_size=size).hexdigest()


def _canonical(value: object) -> str:
    """One spelling for what a spreadsheet respells: 1.50 and 1.5, TRUE and true, times without seconds."""
    if isinstance(value, str):
        return _canonical_text(value)
    return value.isoformat()[:16] if isinstance(value, datetime) else str(value)


@lru_cache(maxsize=1024)
def _canonical_text(text: str) -> str:
    if _NUMBER.fullmatch(text):
        return repr(float(text.replace(",", ".")))
    return " ".join(fold(text).split())
