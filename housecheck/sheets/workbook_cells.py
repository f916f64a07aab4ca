"""A process that turns the workbook on its input into cells, as JSON, within a given amount of memory.

calamine fills the whole rectangle around a worksheet's cells, copies a shared text into each cell that uses
it, and aborts when memory runs out. So a small file could take down a server that read it directly.
"""

import io
import json
import sys
from collections.abc import Iterator, Sequence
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

TOO_LARGE = 3
"""The exit status when memory runs out, unless calamine aborts first."""
DAMAGED = 4


def _rows(sheet: CalamineSheet) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with its number."""
    rows: Sequence[Sequence[object]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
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


def main(most_bytes: int, most_rows: int) -> int:
    _limit_memory(most_bytes)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
        if not book.sheet_names:  # it is some other ZIP file
            return DAMAGED
        sheets = {
            each.name: list(
                islice(_rows(book.get_sheet_by_name(each.name, load_merged_cells=False)), most_rows)
            )
            for each in book.sheets_metadata
            if each.typ == SheetTypeEnum.WorkSheet and each.visible == SheetVisibleEnum.Visible
        }
        print(json.dumps(sheets))
    except MemoryError:
        return TOO_LARGE
    except CalamineError as error:
        return TOO_LARGE if "limit exceeded" in str(error) else DAMAGED
    except KeyboardInterrupt:
        raise
    except BaseException:  # a panic in Rust is no `Exception`
        return DAMAGED
    return 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
