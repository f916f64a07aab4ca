"""Things that are not what a person avoids, but are close enough to ask about: mandarin, for orange."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from housecheck.knowledge.botanicals import species_of
from housecheck.knowledge.record import Record
from housecheck.knowledge.table import items, rows
from housecheck.scans.facts import Facts
from housecheck.scans.watchlist import Watch

_ACID_OR_SALT = re.compile(r"(\w+)ic acid|\w*(?:ium|zinc|ferrous|ferric) (\w+)ate")


@dataclass(frozen=True, slots=True)
class Kinship:
    avoided: tuple[str, ...]
    """Records by name or family, allergens by id, and single nuts."""
    records: tuple[str, ...]
    """By name, purpose or family."""
    why: str

    def holds(self, record: Record) -> bool:
        return any(name in self.records for name in (record.name, record.purpose, *record.families))


@cache
def kinships() -> tuple[Kinship, ...]:
    """A row with no `records` is a group whose members are all related to one another."""
    return tuple(
        Kinship(items(row["avoided"]), items(row["records"] or row["avoided"]), row["why"])
        for row in rows("relatives.csv")
    )


def relatives_of(watch: Watch, facts: Facts) -> Iterator[tuple[list[str], str]]:
    """The entries that are related to it, and why."""
    names = {
        watch.allergen and watch.name,
        watch.record and watch.record.name,
        watch.family and watch.family.id,
        *(watch.record.families if watch.record else ()),
    }
    for kinship in kinships():
        if not names.isdisjoint(kinship.avoided):
            found = [entry.text for _, entry, record in facts.identified() if kinship.holds(record)]
            if found:
                yield found, kinship.why
    for trait_of, why in (
        (_acid_of, "They are forms of the same acid."),
        (_genus_of, "They are plants of one genus."),
    ):
        trait = trait_of(watch.record) if watch.record else None
        if trait and (
            found := [entry.text for _, entry, record in facts.identified() if trait_of(record) == trait]
        ):
            yield found, why


def _genus_of(record: Record) -> str | None:
    return next(iter(species_of(record)), None)


def _acid_of(record: Record) -> str | None:
    """Benzoic acid and sodium benzoate both give "benzo"."""
    named = _ACID_OR_SALT.fullmatch(record.name.lower())
    return named and (named[1] or named[2])
