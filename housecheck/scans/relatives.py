"""Things that are not what a person avoids, but are close enough to ask about: mandarin, for orange."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from housecheck.knowledge.record import Record
from housecheck.knowledge.table import items, rows
from housecheck.scans.facts import Facts
from housecheck.scans.watchlist import Watch


@dataclass(frozen=True, slots=True)
class Kinship:
    avoided: tuple[str, ...]
    """Records by name, families and allergens by id, and single nuts."""
    records: tuple[str, ...]
    """By name, or by family."""
    why: str

    def holds(self, record: Record) -> bool:
        return any(name in self.records for name in (record.name, *record.families))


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
    }
    for kinship in kinships():
        if not names.isdisjoint(kinship.avoided):
            found = [entry.text for _, entry, record in facts.identified() if kinship.holds(record)]
            if found:
                yield found, kinship.why
