"""Finds where a pack's ingredient lists begin and end."""

from housecheck.labels.passages import Part, Passages
from housecheck.labels.sheet import Sheet

_WITHIN_A_LIST = frozenset(",;:(")


def find_adrift(sheet: Sheet, passages: Passages) -> set[int]:
    """The tokens before the first heading, and from pack text that ends a list to whatever opens another."""
    tokens = sheet.tokens
    asides = {cue.start for cue in sheet.cues if cue.term.detail == "purpose"}
    headings = {cue.start for cue in sheet.cues if cue.term.role == "heading"}
    openings = [start for part, start, _ in passages.found if part is Part.CUE]
    adrift = set(range(next((start for start in openings if start in headings), 0)))
    since = None
    for part, start, end in passages.found:
        if part is Part.CUE and since is not None:
            adrift.update(range(since, start))
            since = None
        elif part is Part.PROSE and since is None:
            aside = tokens.at(start - 1) in _WITHIN_A_LIST or not asides.isdisjoint(range(start, end))
            if not aside and not passages.claimed.issuperset(range(start, end)):
                since = end
    return adrift if since is None else adrift.union(range(since, len(tokens.words)))
