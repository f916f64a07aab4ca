"""The ingredient tables that ship with Housecheck."""

from datetime import date
from functools import cache
from typing import NamedTuple, cast

from housecheck.knowledge.names import normalise_all
from housecheck.knowledge.record import Diet, Kind, Origin, Record, Source
from housecheck.knowledge.regulation import rules_for
from housecheck.knowledge.table import TABLES, items, rows
from housecheck.labels import read_label
from housecheck.labels.model import Level
from housecheck.labels.sheet import mark_up

SOURCE = Source(
    title="Housecheck core tables",
    date=date(2027, 1, 2),
    credit="Model-written for Housecheck",
    licence="The same as Housecheck",
)
DISH = "Compound ingredient"
"""The purpose of a food that has a recipe of its own."""
_CONFIDENCE = 0.9


class Row(NamedTuple):
    name: str
    aliases: str
    purpose: str
    category: str
    origin: str
    diet: str
    concerns: str
    families: str

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *items(self.aliases))


@cache
def ingredient_rows() -> tuple[Row, ...]:
    paths = (*sorted(TABLES.glob("food*.csv")), *sorted(TABLES.glob("cosmetics*.csv")))
    return tuple(Row(**row) for path in paths for row in rows(path.name))


def allergens_in(english: str, *, dish: bool = False) -> tuple[str, ...]:
    """What the label reader finds in a substance's English name, to pass on to its other names.

    A dish passes on its usual recipe too. Other guesses, such as soy for lecithin, depend on context.
    """
    if not (dish or mark_up(english).terms):
        return ()
    levels = (Level.CONTAINS, Level.LIKELY) if dish else (Level.CONTAINS,)
    return tuple(finding.allergen for finding in read_label(english).findings if finding.level in levels)


def find(key: str) -> Record | None:
    """The core's record for a normalised name."""
    row = _index().get(key)
    return _record(row) if row else None


@cache
def _index() -> dict[str, Row]:
    names: list[str] = []
    owners: list[Row] = []
    for row in ingredient_rows():
        own = row.names
        names += own
        owners += [row] * len(own)
    return dict(zip(normalise_all(names), owners, strict=True))


@cache
def _record(row: Row) -> Record:
    families = items(row.families)
    return Record(
        name=row.name,
        purpose=row.purpose,
        category=Kind(row.category),
        source="core",
        confidence=_CONFIDENCE,
        origin=cast(Origin | None, row.origin or None),
        diet=cast(Diet | None, row.diet or None),
        concerns=items(row.concerns),
        families=families,
        rules=rules_for(row.name, families),
        allergens=allergens_in(row.name, dish=row.purpose == DISH),
    )
