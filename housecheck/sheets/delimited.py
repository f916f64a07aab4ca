"""CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from housecheck.errors import InputError
from housecheck.sheets.grid import HEAD_ROWS, Expected, Record, find_header, guarded, to_sheet, unguarded
from housecheck.sheets.model import EMPTY, FILE_LIMIT, Sheet

_SEPARATORS = (",", ";", "\t", "|")
_NO_SEPARATOR = "\x1f"
_REREAD_ALLOWANCE = 50_000
_BROKEN_QUOTES = 'A double quote is not closed where its cell ends. Inside quoted text, write "" for one.'


def read_delimited(text: str, expected: Expected) -> Sheet:
    csv.field_size_limit(FILE_LIMIT)
    lines = list(io.StringIO(text, newline=""))
    heads = {separator: list(islice(_records(lines, separator), HEAD_ROWS)) for separator in _SEPARATORS}
    headers = {
        separator: header for separator, head in heads.items() if (header := find_header(head, expected))
    }
    if headers:
        separator = max(headers, key=lambda s: (headers[s].known, len(headers[s].record.cells)))
        names = headers[separator].record
        return to_sheet(_records(lines, separator if len(names.cells) > 1 else _NO_SEPARATOR), names)
    separator = max(heads, key=lambda s: sum(len(record.cells) > 1 for record in heads[s]))
    head = heads[separator]
    if not head:
        raise InputError(EMPTY)
    if expected.lone and not _is_table(head, separator, lines):
        # A spreadsheet pads a lone column with separators when another was once used.
        padded = all(len(record.cells) > 1 and len(record.filled) == 1 for record in head)
        records = _records(lines, separator if padded else _NO_SEPARATOR)
        lone = (record._replace(cells=record.filled) for record in records)
        return to_sheet(lone, Record(0, [expected.lone]))
    return to_sheet(_records(lines, separator), max(head, key=lambda record: len(record.filled)))


def write_delimited(rows: Iterable[Sequence[object]], separator: str) -> bytes:
    output = io.StringIO()
    csv.writer(output, delimiter=separator).writerows(
        [guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    # Without the byte-order mark, Excel reads the file in a legacy code page.
    return output.getvalue().encode("utf-8-sig")


def _is_table(head: list[Record], separator: str, lines: list[str]) -> bool:
    """Tell columns from a list whose sentences hold commas, which have a space after them."""
    wide = sum(len(record.filled) > 1 for record in head)
    return 2 * wide > len(head) and bool(
        re.search(rf"\D{re.escape(separator)}\S", "".join(lines[:HEAD_ROWS]))
    )


def _records(lines: list[str], separator: str) -> Iterator[Record]:
    """Every row that is not blank. After broken quotes, reading goes on from the next line."""
    start = number = reread = 0
    while start < len(lines):
        first = start
        rest = (lines[index] for index in range(first, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                number, start = number + 1, first + reader.line_num
                if whole := "".join(cells).strip():
                    yield Record(number, [unguarded(cell) for cell in cells] if "'" in whole else cells)
        except csv.Error:
            number, start = number + 1, start + 1
            if (reread := reread + first + reader.line_num - start) > len(lines) + _REREAD_ALLOWANCE:
                raise InputError(f"From row {number} on, the file cannot be read. {_BROKEN_QUOTES}") from None
            yield Record(number, [lines[start - 1]], None if separator == _NO_SEPARATOR else _BROKEN_QUOTES)
