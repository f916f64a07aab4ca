"""Finds several exact names in one entry: names that share a word, and names that lost their commas."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from housecheck.knowledge.names import normalise, words, words_of_all
from housecheck.knowledge.qualifiers import ADDITIVES
from housecheck.knowledge.record import Kind, Record
from housecheck.knowledge.shapes import is_strange, strange_words
from housecheck.knowledge.table import items, rows

AND = r"and ?/ ?or|and|or|&|et|ou|und|oder|y|e|/"

_JOINT = re.compile(rf" ?/ ?| (?:{AND}) ", re.IGNORECASE)
_WORD = re.compile(r"[^\s/\\-]+")
_CARRIES_ON = re.compile(r"\(|d['’]|(?:of|de|di)$", re.IGNORECASE)
_CHEMICALS = {*ADDITIVES, "Nutrient"} - {"Sweetener"}
_NEVER_QUALIFY_THEIR_LIKE = ({"Herb", "Spice"}, {"Grain", "Seed", "Nut", "Pulse"}, {"Oil", "Fat"})
_LONGEST_NAME = 9
_SHORTEST_NAME = 3


class Name(NamedTuple):
    text: str
    record: Record


class Unread(NamedTuple):
    text: str
    record: None = None


Read = Callable[[str], Name | None]


def with_head_of(other: str, text: str, read: Read) -> Name | None:
    """The "carbonato de" that "carbonato de sodio y amonio" leaves out the second time."""
    head, _, _ = other.rpartition(" ")
    return read(f"{head} {text}") if head else None


def with_tail_of(other: str, text: str, read: Read) -> Name | None:
    """The "carbonate" that "ammonium and sodium carbonate" leaves out the first time."""
    _, _, tail = other.partition(" ")
    return read(f"{text} {tail}") if tail else None


def sharing_a_word(text: str, read: Read) -> list[Name]:
    """The two names in "bicarbonato sódico y amónico" or "olive/canola oil"."""
    parts = _JOINT.split(text)
    if len(parts) != 2:
        return []
    left, right = parts
    first, second = read(left), read(right)
    if second and (completed := with_tail_of(right, left, read)):
        return [completed, second]
    if first and (completed := with_head_of(left, right, read)):
        return [first, completed]
    return []


def run_together(text: str, read: Read) -> list[Name]:
    """The fewest names that use up every word, with a cut only where no longer name could run on."""
    run = _Run(text, read)
    if run.is_hopeless():
        return []
    end, names = run.names_from(0)
    return names if end == run.size else []


def around_the_unknown(text: str, read: Read) -> list[Name | Unread]:
    """The names in a list without commas, and the stretches between them that are none.

    A name beside such a stretch stays in it, since the two could be one name.
    """
    run = _Run(text, read)
    pieces: list[Name | Unread] = []
    start = unread_from = 0
    while start < run.size:
        end, names = run.names_from(start)
        first, last = int(start > 0), len(names) - (end < run.size)
        if first < last:
            if first:
                pieces.append(Unread(run.quote(unread_from, start + _size(names[0]))))
            pieces += names[first:last]
            unread_from = end - sum(map(_size, names[last:]))
        start = max(end, start + 1)
    if pieces and unread_from < run.size:
        pieces.append(Unread(run.quote(unread_from, run.size)))
    return pieces


class _Run:
    def __init__(self, text: str, read: Read) -> None:
        self._text = text
        self._read = read
        self._words = list(_WORD.finditer(text))
        self._strange = [is_strange(word[0]) and bool(strange_words(word[0])) for word in self._words]
        self.size = len(self._words)

    def is_hopeless(self) -> bool:
        """Whether a word is left that no name could use up."""
        last = max((place for place, strange in enumerate(self._strange) if strange), default=None)
        return last is not None and (self.size <= 2 or not any(self._ends(last)))

    def quote(self, start: int, end: int) -> str:
        return self._text[self._words[start].start() : self._words[end - 1].end()]

    def names_from(self, first: int) -> tuple[int, list[Name]]:
        """How far exact names reach from this word on, and those names."""
        best: dict[int, list[Name]] = {first: []}
        start = first
        while start <= max(best):
            for end in self._ends(start) if start in best else ():
                before = best[start]
                if end in best and len(best[end]) <= len(before):
                    continue
                name = self._read(self.quote(start, end))
                if name and len(name.text) >= _SHORTEST_NAME and (not before or _are_apart(before[-1], name)):
                    best[end] = min(best.get(end, [*before, name]), [*before, name], key=_cost)
            start += 1
        return max(best), best[max(best)]

    def _ends(self, start: int) -> Iterator[int]:
        """Looking up is costly. Words that the core lacks can be a pack's name, if it ends as names do."""
        if start == self.size or _CARRIES_ON.match(self._words[start][0]):
            return
        for end in range(start + 1, min(start + _LONGEST_NAME, self.size) + 1):
            last = self._words[end - 1][0]
            if not any(self._strange[start:end]) or last.isdigit() or _is("closes", normalise(last)):
                yield end


def _size(name: Name) -> int:
    return len(_WORD.findall(name.text))


def _cost(names: list[Name]) -> tuple[int, int]:
    """A word such as "organic" goes with the name after it, but "powder" ends the one before."""
    return len(names), sum(not _is("closes", words(name.text)[-1]) for name in names)


def _are_apart(left: Name, right: Name) -> bool:
    """ "Water Salt" is two things, but "sugar apple" and "PEG-8 Dimethicone" are one, known or not."""
    ours, theirs = words(left.text), words(right.text)
    alone = len(theirs) == 1
    if alone and _is("staple", theirs[0]):
        return not _is("opens", ours[-1])
    if _is("opens", ours[0]) and all(word[0].isdigit() for word in ours[1:]):
        return False
    if _is("continues", theirs[0]) and (alone or right.record.category is Kind.COSMETIC):
        return False
    if is_chemical(left.record) or is_chemical(right.record):
        return True
    if any({left.record.purpose, right.record.purpose} <= like for like in _NEVER_QUALIFY_THEIR_LIKE):
        return True
    if not alone and _is("closes", theirs[-1]) and not _is("continues", theirs[0]):
        return True
    # Plain foods qualify one another: "salt cod", "butter lettuce", "milk thistle".
    return _is("closes", ours[-1]) and not (alone and len(ours) == 1)


def is_chemical(record: Record) -> bool:
    inci = record.category is Kind.COSMETIC and record.origin != "plant"
    return inci or record.origin == "synthetic" or record.purpose in _CHEMICALS


def _is(role: str, word: str) -> bool:
    return (role, word) in _roles()


@cache
def _roles() -> frozenset[tuple[str, str]]:
    return frozenset(_listed_roles())


def _listed_roles() -> Iterator[tuple[str, str]]:
    for row in rows("name_edges.csv"):
        for (word,) in words_of_all(items(row["words"])):
            yield row["role"], word
