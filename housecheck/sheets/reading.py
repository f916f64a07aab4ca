"""The one way in for a table in a file."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath

from housecheck.errors import InputError
from housecheck.sheets.delimited import read_delimited
from housecheck.sheets.grid import Expected
from housecheck.sheets.model import (
    EMPTY,
    FILE_LIMIT,
    MEGABYTE,
    Row,
    Sheet,
    check_counts,
    check_width,
    key,
    within_limit,
)
from housecheck.sheets.objects import SeveralDocumentsError, json_lines, json_rows
from housecheck.text import shorten

_LINES = (".jsonl", ".ndjson")
_DELIMITED = (".csv", ".tsv")
# Whatever the file's name. A list of titles may well start with "[ ]" or "[Urgent]", but not like this.
_JSON_START = re.compile(r"""\[*[\[{]["']|\[+\{|(?:\[\]|\{\})$""")
_OPENING_FENCE = re.compile(r"```\w*(?=\r?\n)")
_ZIP = b"PK\x03\x04"
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old XLS workbook, or one with a password",
    b"%PDF": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x1f\x8b": "compressed",
}
_NOT_UNICODE = 'The file is not UTF-8 text{where}. Save it as "CSV UTF-8", or as XLSX.'


def read_sheet(name: str, content: bytes, expected: Expected) -> Sheet:
    """Read a whole file. A row that cannot be read keeps its place, with its problem."""
    if len(content) > FILE_LIMIT:
        raise InputError(f"The file is larger than the limit of {FILE_LIMIT // MEGABYTE} MB.")
    for start, kind in _OTHER_FORMATS.items():
        if content.startswith(start):
            raise InputError(f"The file is {kind}. Save it as XLSX, CSV or JSON.")
    if content.startswith(_ZIP):
        from housecheck.sheets.workbook import read_workbook

        return read_workbook(content, expected)
    return _read_text(PurePath(name).suffix.lower(), decode(content), expected)


def stream_rows(path: Path, expected: Expected) -> Iterator[Row]:
    """JSON Lines of any length in flat memory; any other table through `read_sheet`."""
    try:
        with path.open("rb") as stream:
            start = stream.peek()
            encoding, suffix = json.detect_encoding(start), path.suffix.lower()
            opening = start.decode(encoding, "ignore").lstrip()[:1]
            named_as_lines = suffix in _LINES and opening not in ("", "[")
            if named_as_lines or (opening == "{" and suffix not in (".json", *_DELIMITED)):
                yield from json_lines(io.TextIOWrapper(stream, encoding, "surrogateescape"), expected.lone)
            else:
                sheet = read_sheet(path.name, stream.read(FILE_LIMIT + 1), expected)
                if sheet.columns and not any(key(name) in expected.main for name in sheet.columns):
                    found = shorten(", ".join(sheet.columns), 200)
                    raise InputError(
                        f'No column is named "{next(iter(expected.main))}". The file has: {found}.'
                    )
                yield from sheet.rows
    except OSError as error:
        raise InputError(f"Cannot read {path} ({error.strerror}).") from error
    except UnicodeError:
        raise InputError(_NOT_UNICODE.format(where="")) from None


def decode(content: bytes) -> str:
    try:
        return content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(_NOT_UNICODE.format(where=f" (line {line})")) from None


def _read_text(suffix: str, text: str, expected: Expected) -> Sheet:
    check_counts(text)
    if (fence := _OPENING_FENCE.match(text)) and text.rstrip().endswith("\n```"):
        # The fence's line break stays, so that rows keep their numbers.
        text = text[fence.end() :].rstrip().removesuffix("```")
    opening = "".join(text[:1000].split())
    if not opening and not text.strip():
        raise InputError(EMPTY)
    if suffix in _LINES and not opening.startswith("["):
        return _collect(json_lines(io.StringIO(text, newline=None), expected.lone))
    if suffix in (".json", *_LINES) or _JSON_START.match(opening):
        try:
            return _collect(json_rows(text, expected.lone))
        except SeveralDocumentsError:
            if not opening.startswith("{"):
                raise
            return _collect(json_lines(io.StringIO(text, newline=None), expected.lone))
    return read_delimited(text, expected)


def _collect(rows: Iterable[Row]) -> Sheet:
    kept = list(within_limit(rows))
    columns = list(dict.fromkeys(name for row in kept for name in row.cells))
    check_width(len(columns))
    return Sheet(columns, kept)
