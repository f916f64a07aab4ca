"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterator
from itertools import count
from typing import Any, TextIO

from housecheck.errors import InputError
from housecheck.sheets.model import MEGABYTE, Row, column_name

LINE_LIMIT = 2 * MEGABYTE
_UNDECODED = re.compile("[\udc80-\udcff]")


class SeveralDocumentsError(InputError):
    """The text holds one JSON value after another, as JSON Lines does."""


def json_rows(text: str, lone: str | None) -> Iterator[Row]:
    """An array of objects, alone or as the one such array in an object; or a single object."""
    document = _parse(text)
    if isinstance(document, dict):
        arrays = [value for value in document.values() if isinstance(value, list)]
        tables = [array for array in arrays if any(isinstance(entry, dict) for entry in array)]
        if len(tables) > 1:
            raise InputError("The JSON holds several arrays of objects. Keep only the one to be read.")
        document = tables[0] if tables else arrays[0] if len(arrays) == len(document) == 1 else [document]
    if not isinstance(document, list):
        raise InputError("The JSON must be an array of objects.")
    return (_row(number, entry, lone) for number, entry in enumerate(document, 1))


def json_lines(stream: TextIO, lone: str | None) -> Iterator[Row]:
    """One row at a time, however long the stream. Open it with `errors="surrogateescape"`."""
    for number in count(1):
        if not (line := stream.readline(LINE_LIMIT + 1)):
            return
        if len(line) > LINE_LIMIT:
            while line and not line.endswith("\n"):
                line = stream.readline(LINE_LIMIT)
            yield Row(number, {}, f"The line is longer than the limit of {LINE_LIMIT:,} characters.")
        elif _UNDECODED.search(line):
            yield Row(number, {}, "The line is not UTF-8 text.")
        elif line.strip():
            try:
                yield _row(number, _parse(line.strip()), lone)
            except InputError as error:
                yield Row(number, {}, str(error))


def _parse(text: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}" if "\n" in text else f"column {error.colno}"
        kind = SeveralDocumentsError if error.msg == "Extra data" else InputError
        raise kind(f"This is not valid JSON ({error.msg.removesuffix(' at')} at {where}).") from None
    except RecursionError, ValueError:
        raise InputError("The JSON is nested too deeply, or holds a number too long to read.") from None


def _row(number: int, entry: Any, lone: str | None) -> Row:
    if isinstance(entry, str) and lone:
        entry = {lone: entry}
    if not isinstance(entry, dict):
        return Row(number, {}, 'It must be an object, such as {"name": "value"}.')
    return Row(
        number, {column_name(name): cell for name, value in entry.items() if (cell := _text(value)).strip()}
    )


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if value is None or value == {}:
        return ""
    if isinstance(value, list) and all(isinstance(entry, str) for entry in value):
        return "; ".join(value)
    return json.dumps(value, ensure_ascii=False)
