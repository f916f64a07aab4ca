"""Ids for imported items, chosen so that the id in someone's sheet never leads to the wrong item."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import count as count_from

from housecheck.maintenance.items import PREFIXES
from housecheck.maintenance.rows import id_reading
from housecheck.maintenance.transfer.entry import Entry, listed
from housecheck.text import count, shorten

_OUR_FORM = re.compile(rf"(?:({'|'.join(PREFIXES.values())})-)?([1-9][0-9]{{0,8}})")
# New items count on from the highest number, so one like 20270131 would make every later id unwieldy.
_HIGHEST_KEPT = 999_999


def number(new: Sequence[Entry], taken: Collection[int]) -> list[Entry]:
    """A source id keeps its number where that is free and no other row's id reads the same.

    Returns the entries whose source id could not be kept.
    """
    readings = [entry.source_id and id_reading(entry.source_id) for entry in new]
    claims, used, highest = Counter(readings), set(taken), max(taken, default=0)
    waiting = []
    for entry, reading in zip(new, readings, strict=True):
        match = _OUR_FORM.fullmatch(reading)
        if match and (entry.exported or int(match[2]) <= _HIGHEST_KEPT):
            wanted, wanted_id = int(match[2]), f"{match[1] or _prefix(entry)}-{match[2]}"
            highest = max(highest, wanted)
            if wanted not in used and claims[wanted_id] + claims[match[2]] == 1:
                used.add(wanted)
                entry.item.number, entry.item.id = wanted, wanted_id
                continue
        waiting.append(entry)
    fresh = count_from(highest + 1)
    for entry in waiting:
        prefix = _prefix(entry)
        free = next(n for n in fresh if str(n) not in claims and f"{prefix}-{n}" not in claims)
        entry.item.number, entry.item.id = free, f"{prefix}-{free}"
    return [entry for entry in waiting if entry.source_id]


def renumbering_notes(renumbered: Sequence[Entry], ids_here: Collection[str]) -> list[str]:
    if not renumbered:
        return []
    moves = listed([f"{shorten(entry.source_id, 40)} is now {entry.item.id}" for entry in renumbered])
    note = f"{count(len(renumbered), 'item')} got a new id: {moves}."
    if clashes := [entry.source_id for entry in renumbered if entry.source_id.upper() in ids_here]:
        return [note, f"Use the new ids, because these mean other items here: {listed(clashes)}."]
    return [f"{note} An old id still finds its item, unless it could mean several."]


def _prefix(entry: Entry) -> str:
    return entry.item.id.partition("-")[0]
