"""A process that turns the workbook on its input into cells, as JSON, within a given amount of memory.

calamine fills the whole rectangle around a worksheet's cells, copies a shared text into each cell that uses
it, and aborts when memory runs out. So a small file could take down a server that read it directly.
"""

import io
import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time
from itertools import islice

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

DAMAGED = 3
"""The exit status for a file that is no workbook. Any other failure is for lack of memory."""


def _rows(sheet: CalamineSheet) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with its number."""
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for number, values in enumerate(rows, 1):
        cells = [value if isinstance(value, str) else _text(value) for value in values]
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            yield number, cells


def _text(value: object) -> str:
    match value:
        case float() if value.is_integer():
            return str(int(value))
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case bool() | date():
            return str(value).lower()
        case CellError():
            return value.value
        case _:
            return str(value)


def _limit_memory(most: int) -> None:
    # Windows has no such limit, and macOS may refuse it.
    with suppress(ImportError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (most, most))


def main(most_bytes: int, most_rows: int) -> None:
    _limit_memory(most_bytes)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
        sheets = {
            each.name: list(
                islice(_rows(book.get_sheet_by_name(each.name, load_merged_cells=False)), most_rows)
            )
            for each in book.sheets_metadata
            if each.typ == SheetTypeEnum.WorkSheet and each.visible == SheetVisibleEnum.Visible
        }
    except CalamineError as error:
        sys.exit(1 if "limit exceeded" in str(error) else DAMAGED)
    print(json.dumps(sheets))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
