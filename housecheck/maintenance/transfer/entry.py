"""A row on its way into the registry, and what an import reports."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from pydantic import BaseModel, Field, computed_field

from housecheck.errors import InputError
from housecheck.maintenance.items import Event, StoredItem
from housecheck.maintenance.vocabulary import Hazard
from housecheck.text import count, shorten

_MOST_LISTED = 10
_LONGEST_ID = 100


@dataclass(slots=True)
class Entry:
    row: int
    item: StoredItem
    source_id: str = ""
    """What the file calls it."""
    continues: bool = False
    """It is a finished occurrence of a recurring job, and names no next one."""
    exported: bool = False
    """It comes from one of our exports, which also give the two fields below."""
    history: list[Event] = field(default_factory=list)
    earlier_ids: list[str] = field(default_factory=list)


class Problem(BaseModel):
    row: int
    message: str

    def __str__(self) -> str:
        return f"Row {self.row}: {self.message}"


class Emergency(BaseModel):
    row: int
    id: str
    title: str
    hazard: Hazard


class ImportResult(BaseModel):
    """With any problem, nothing was added. In a dry run, the counts and ids say what would happen."""

    dry_run: bool = False
    added: int = 0
    already_present: int = 0
    added_ids: list[str] = Field(default_factory=list)
    renumbered: dict[str, str] = Field(default_factory=dict, description="Each new id, and the file's.")
    columns: dict[str, str] = Field(default_factory=dict, description="Each column, and the field it fills.")
    emergencies: list[Emergency] = Field(default_factory=list)
    problems: list[Problem] = Field(default_factory=list)
    notes: list[str] = Field(default_factory=list)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def summary(self) -> str:
        if self.problems:
            rows = len({problem.row for problem in self.problems})
            return f"Nothing was imported: {count(rows, 'row')} to correct."
        present = f"; {self.already_present:,} already present" if self.already_present else ""
        return f"{'Would add' if self.dry_run else 'Added'} {count(self.added, 'item')}{present}."


class RowError(InputError):
    """Everything that is wrong with one row, a message in each argument."""


def is_id(text: str) -> bool:
    """Without a digit it is a word, and "done kitchen tap" must not close an item whose id was "kitchen"."""
    return len(text) <= _LONGEST_ID and any(map(str.isdigit, text))


def listed(things: Sequence[object]) -> str:
    return ", ".join(map(str, things[:_MOST_LISTED])) + ", …" * (len(things) > _MOST_LISTED)


def read_cell[Value](
    column: str, text: str, parse: Callable[[str], Value], problems: list[str]
) -> Value | None:
    """Parsers word their refusal to follow the column's name and the cell's text."""
    try:
        return parse(text)
    except InputError as error:
        problems.append(f'{shorten(column, 40)} "{shorten(text, 40)}" {error}.')
        return None
