"""A table once its file format no longer matters, and the limits on its size."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from housecheck.errors import InputError
from housecheck.text import accept, fold, shorten

MEGABYTE = 1_000_000
FILE_LIMIT = 100 * MEGABYTE
UNPACKED_LIMIT = 300 * MEGABYTE
ROW_LIMIT = 100_000
COLUMN_LIMIT = 500
NAME_LIMIT = 200
LINE_COUNT_LIMIT = 2_000_000
SEPARATOR_LIMIT = 10_000_000
OBJECT_LIMIT = 2_000_000
EMPTY = "The file is empty."
TOO_MANY_ROWS = "The file has more than {:,} rows, which is the limit. Split it."

_NOT_THE_NAME = re.compile(r"(?<=.)\([^()]{0,40}\)|[\W_]")


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    """As a spreadsheet shows it; the line in JSON Lines; the position in a JSON array."""
    cells: dict[str, str]
    """By column name. Blank cells are left out."""
    problem: str | None = None
    """Why the row could not be read, in which case it has no cells."""


@dataclass(frozen=True, slots=True)
class Sheet:
    columns: list[str]
    rows: list[Row]
    notes: list[str] = field(default_factory=list)
    """What in the file was passed over."""


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """What "Due Date", "due_date" and "Due date (local)" have in common."""
    return _NOT_THE_NAME.sub("", fold(name))


@lru_cache(maxsize=4096)
def column_name(written: str) -> str:
    return accept(shorten(written, NAME_LIMIT), what="column name", limit=NAME_LIMIT)


def within_limit(rows: Iterable[Row]) -> Iterator[Row]:
    for position, row in enumerate(rows):
        if position == ROW_LIMIT:
            raise InputError(TOO_MANY_ROWS.format(ROW_LIMIT))
        yield row


def check_counts(text: str) -> None:
    """Before parsing, since each of these signs costs many times its own size in memory."""
    for what, number, limit in (
        ("lines", max(map(text.count, "\r\n")), LINE_COUNT_LIMIT),
        ("separators", max(map(text.count, ",;\t|")), SEPARATOR_LIMIT),
        ("brackets", sum(map(text.count, "{[")), OBJECT_LIMIT),
    ):
        if number > limit:
            raise InputError(f"The file has more than {limit:,} {what}, which is the limit. Split it.")


def check_width(columns: int) -> None:
    if columns > COLUMN_LIMIT:
        raise InputError(f"The file has {columns:,} columns; the limit is {COLUMN_LIMIT}.")
