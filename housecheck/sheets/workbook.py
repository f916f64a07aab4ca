"""XLSX."""

import io
import json
import re
import signal
import subprocess
import sys
from collections.abc import Iterable, Sequence
from datetime import date
from zipfile import BadZipFile, ZipFile

from housecheck.errors import InputError, ServiceError
from housecheck.sheets import workbook_cells
from housecheck.sheets.grid import HEAD_ROWS, Expected, Record, find_header, guarded, to_sheet, unguarded
from housecheck.sheets.model import (
    EMPTY,
    MEGABYTE,
    ROW_LIMIT,
    TOO_MANY_ROWS,
    UNPACKED_LIMIT,
    Sheet,
    check_width,
)

_SPECIAL_STARTS = ("=", "+", "-", "@", "#")
# XlsxWriter garbles some text that looks like the format's "_x000D_". An invisible joiner prevents that.
_JOINER = "\u2060"
_LIKE_AN_ESCAPE = re.compile(f"_(?={_JOINER}*x[0-9A-Fa-f]{{4}})")
_LIKE_AN_ESCAPE_JOINED = re.compile(_LIKE_AN_ESCAPE.pattern + _JOINER)
_LEAST_MEMORY, _MEMORY_PER_UNPACKED_BYTE = 300 * MEGABYTE, 8
_LEAST_SECONDS, _SECONDS_PER_UNPACKED_MEGABYTE = 60, 2
_MOST_RECORDS = HEAD_ROWS + ROW_LIMIT
# How a process ends when Rust finds no memory: by a signal, and on Windows by a status.
_ABORTED = (-signal.SIGABRT, 0xC0000409)
_DAMAGED = "The file is damaged, or is no XLSX workbook. Save it again as XLSX or CSV."
_SPRAWLING = "The workbook takes too much {} to read. Delete any cells far from the table, or save it as CSV."
_STOPPED = "The workbook's reader stopped ({}). Try again, or save it as CSV."


def read_workbook(content: bytes, expected: Expected) -> Sheet:
    """The visible worksheet with the best header, or else the first."""
    title, records, others = _best_worksheet(content, expected)
    if not records:
        raise InputError(EMPTY)
    if len(records) > _MOST_RECORDS:
        raise InputError(TOO_MANY_ROWS.format(ROW_LIMIT))
    head, width = records[:HEAD_ROWS], max(len(record.cells) for record in records)
    if found := find_header(head, expected):
        header = found.record
    elif expected.lone and all(len(record.filled) == 1 for record in records):
        records = [record._replace(cells=record.filled) for record in records]
        header, width = Record(0, [expected.lone]), 1
    else:
        header = max(head, key=lambda record: len(record.filled))
    # No separator can shift a workbook's cells, so those beyond the header are columns without a name.
    sheet = to_sheet(records, header._replace(cells=header.cells + [""] * (width - len(header.cells))))
    if others:
        sheet.notes.append(f'Only the worksheet "{title}" was read, not: {", ".join(others)}.')
    return sheet


def write_workbook(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    from xlsxwriter import Workbook

    output = io.BytesIO()
    with Workbook(output, {"in_memory": True, "default_date_format": "yyyy-mm-dd"}) as book:
        worksheet = book.add_worksheet(title)
        worksheet.freeze_panes(1, 1)
        bold = book.add_format({"bold": True})
        # The type keeps it text on opening, and the prefix keeps it so after an edit.
        quoted = book.add_format({"quote_prefix": True})
        for column, name in enumerate(header):
            worksheet.set_column(column, column, 45 if name in ("title", "description") else 14)
            worksheet.write_string(0, column, name, bold)
        for row, values in enumerate(rows, 1):
            for column, value in enumerate(values):
                if isinstance(value, str) and value:
                    style = quoted if value[0] in _SPECIAL_STARTS else None
                    worksheet.write_string(row, column, _as_written(value), style)
                elif isinstance(value, date):
                    worksheet.write_datetime(row, column, value)
                elif isinstance(value, int | float):
                    worksheet.write_number(row, column, value)
    return output.getvalue()


def _as_written(text: str) -> str:
    text = guarded(text) if text[0] == "'" else text
    return _LIKE_AN_ESCAPE.sub(f"_{_JOINER}", text)


def _as_meant(text: str) -> str:
    """A CSV saved as a workbook keeps its apostrophes."""
    return unguarded(_LIKE_AN_ESCAPE_JOINED.sub("_", text) if _JOINER in text else text)


def _best_worksheet(content: bytes, expected: Expected) -> tuple[str, list[Record], list[str]]:
    sheets = {title: rows for title, rows in _worksheets(content).items() if rows}
    known = {}
    for title, rows in sheets.items():
        header = find_header(_records(rows[:HEAD_ROWS]), expected)
        known[title] = header.known if header else 0
    if not known:
        return "", [], []
    title = max(known, key=lambda name: known[name])
    return title, _records(sheets[title]), [name for name in known if name != title]


def _worksheets(content: bytes) -> dict[str, list[tuple[int, list[str]]]]:
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            unpacked = sum(entry.file_size for entry in archive.infolist())
    except (BadZipFile, ValueError, NotImplementedError) as error:
        raise InputError(_DAMAGED) from error
    if unpacked > UNPACKED_LIMIT:
        size, limit = unpacked // MEGABYTE, UNPACKED_LIMIT // MEGABYTE
        raise InputError(f"The workbook unpacks to {size:,} MB; the limit is {limit} MB.")
    sheets: dict[str, list[tuple[int, list[str]]]] = json.loads(_read_elsewhere(content, unpacked))
    return sheets


def _read_elsewhere(content: bytes, unpacked: int) -> bytes:
    limits = (_LEAST_MEMORY + _MEMORY_PER_UNPACKED_BYTE * unpacked, _MOST_RECORDS + 1)
    seconds = _LEAST_SECONDS + _SECONDS_PER_UNPACKED_MEGABYTE * (unpacked // MEGABYTE)
    # -P keeps files in the current folder from being imported.
    command = [sys.executable, "-P", "-m", workbook_cells.__name__, *map(str, limits)]
    try:
        return subprocess.run(command, input=content, capture_output=True, check=True, timeout=seconds).stdout
    except subprocess.TimeoutExpired:
        raise InputError(_SPRAWLING.format("time")) from None
    except subprocess.CalledProcessError as error:
        if error.returncode == workbook_cells.DAMAGED:
            raise InputError(_DAMAGED) from None
        if error.returncode in (workbook_cells.TOO_LARGE, *_ABORTED):
            raise InputError(_SPRAWLING.format("memory")) from None
        raise ServiceError(_STOPPED.format(f"exit status {error.returncode}")) from None
    except OSError as error:
        raise ServiceError(_STOPPED.format(error.strerror)) from error


def _records(rows: Sequence[tuple[int, list[str]]]) -> list[Record]:
    check_width(max(len(cells) for _, cells in rows))
    return [Record(number, list(map(_as_meant, cells))) for number, cells in rows]
