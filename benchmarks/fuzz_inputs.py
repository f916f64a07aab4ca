"""What the fuzzer feeds each parser: the parser's own vocabulary, jumbled with signs and arbitrary text."""

import csv
import io
import json
import re
from pathlib import Path

from hypothesis import strategies as st

from housecheck.labels.vocabulary import TABLES, phrases_in, read_table
from housecheck.maintenance.rules.lexicon import table
from housecheck.maintenance.transfer.columns import FIELDS
from tests.labels.test_properties import ENDINGS, FRAGMENTS

SIGNS = [*"()[]{}:;,.*%_-/&+#@$'\"\n\r\t\0\\±–’…²½٣ßİıſﬁ\u0301\u200b\u202e\u2028\ud800🥜"]
NUMBERS = st.sampled_from(["0", "-1", "1e999", "nan", "9" * 30, "9" * 5000, "0.5", "1,5", "100%", "٣", "²"])


def _phrases(pattern: str, keys: tuple[str, ...] = ("",)) -> list[str]:
    sections = (rows for path in sorted(TABLES.glob(pattern)) for rows in read_table(path).values())
    cells = (cell for rows in sections for key, cell in rows.items() if key.startswith(keys))
    return [phrase.strip("*?") for cell in cells for phrase in phrases_in(cell)]


def _words(text: str) -> list[str]:
    return sorted(set(re.findall(r"[^\W_]+", text)))


def jumble(*vocabularies: list[str], most: int = 15) -> st.SearchStrategy[str]:
    pieces = st.one_of(
        *map(st.sampled_from, vocabularies),
        st.sampled_from(SIGNS) | st.text(max_size=6) | NUMBERS | st.integers(0, 2400).map(str),
    )
    spaced = st.tuples(pieces, st.sampled_from([" ", " ", "", ", "])).map("".join)
    return st.lists(spaced, max_size=most).map("".join)


def stretched(texts: st.SearchStrategy[str], limit: int) -> st.SearchStrategy[str]:
    """Now and then repeated up to the limit, which is what shows a slow pattern."""
    times = st.sampled_from([1] * 15 + [limit])
    return st.builds(lambda text, n: (text[:40] * n)[:limit] if n > 1 else text, texts, times)


def sentences(vocabulary: list[str]) -> st.SearchStrategy[str]:
    return st.lists(st.sampled_from(vocabulary), min_size=1, max_size=7).map(" ".join)


ALLERGENS = _phrases("allergens/*.ini", ("contains", "likely"))
label_jumbles = jumble(FRAGMENTS, _phrases("allergens/*.ini"), _phrases("wording/*.ini"))
_entries = st.sampled_from(ALLERGENS) | st.sampled_from(["water", "sugar", "salt", "E471", "rice"])
# Not a dish: once its own list names a staple, that overrules the guess from its usual recipe.
_heads = st.sampled_from(["filling", "sauce", *_phrases("allergens/*.ini", ("contains",))])
_compounds = st.builds("{} ({}, {})".format, _heads, _entries, _entries)
labels = st.builds(
    lambda names, ending: ", ".join(names) + ending,
    st.lists(_entries | _compounds, min_size=1, max_size=5),
    st.sampled_from(ENDINGS),
)

_PROFILE_WORDS = _words("I am allergic to and not no but except vegan sensitive skin free intolerant all or")
profile_jumbles = jumble(ALLERGENS, _PROFILE_WORDS, most=8)
profile_terms = st.sampled_from(ALLERGENS)

_SCOPE_WORDS = _words(str(table("scope")))
phrase_jumbles, phrases = jumble(_SCOPE_WORDS), sentences(_SCOPE_WORDS)

_DAYS = ["mon", "tues", "friday", "weekdays", "weekends", "daily", "every", "mon-fri", "except sun", "night"]
_TIMES = ["8", "08:00", "7:30pm", "12 am", "noon", "24:00", "8h", "at", "morning", "7p", "8 o'clock"]
_PLACES = ["Europe/Zurich", "America/Sao_Paulo", "New York", "UTC", "UTC+2", "EST", "time", "in", "plumbing"]
schedule_jumbles = jumble(_DAYS, _TIMES, _PLACES, most=6)
schedules = st.tuples(*map(st.sampled_from, (_DAYS, _TIMES, ["", *_PLACES]))).map(" ".join)

_REPORTS = (Path(__file__).parents[1] / "tests/maintenance/rules/reports.jsonl").read_text("utf-8")
_REPORT_TEXTS = [json.loads(line)["text"] for line in _REPORTS.splitlines()]
_WHEN = ["since", "for", "days ago", "weeks", "years", "by", "tomorrow", "Feb 30", "every", "room", "floor"]
report_jumbles = jumble(_words(" ".join(_REPORT_TEXTS)), _WHEN)
reports = st.sampled_from(_REPORT_TEXTS)

_VALUES = ["open", "done", "high", "P1", "yes", "hvac", "PL-7", "weekly", "every", "months", "$", "Leak"]
_DATES = ["2027-03-04", "03/04/27", "31.12.9999", "0001-01-01", "45000", "4 Mar", "2027-01-01T00:00+23:59"]
_cells = st.sampled_from(_VALUES) | st.sampled_from(_DATES) | NUMBERS | jumble(_VALUES, _DATES, most=3)
_names = st.sampled_from(sorted(FIELDS)) | st.sampled_from(["history", "quadrant", "Due Date", "", "x"])
_values = st.recursive(
    _cells | st.none() | st.booleans() | st.floats() | st.integers(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_names, inner, max_size=2),
    max_leaves=3,
)


@st.composite
def _delimited(draw: st.DrawFn) -> tuple[str, str]:
    header = ["title", *draw(st.lists(_names, max_size=3))]
    row = st.tuples(st.just("Fix the tap") | _cells, *[_cells] * (len(header) - 1))
    text = io.StringIO()
    writer = csv.writer(text, delimiter=draw(st.sampled_from(",;\t|")))
    writer.writerows([header, *draw(st.lists(row, max_size=3))])
    return "items.csv", text.getvalue()


_objects = st.lists(
    st.dictionaries(_names, _values, max_size=3).map(lambda row: {"title": "Fix the tap"} | row), max_size=3
)
_texts = st.one_of(
    _delimited(),
    _objects.map(lambda rows: ("items.json", json.dumps(rows))),
    _objects.map(lambda rows: ("items.jsonl", "\n".join(map(json.dumps, rows)))),
    st.tuples(st.sampled_from(["a", "a.csv", "a.json"]), stretched(jumble(["title", "```"]), 50_000)),
)
files = st.builds(
    lambda file, encoding, tail: (file[0], file[1].encode(encoding, "replace") + tail),
    _texts,
    st.sampled_from(["utf-8"] * 5 + ["utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from([b""] * 9 + [b"\xff"]),
) | st.tuples(st.just("a.xlsx"), st.binary().map(b"PK\x03\x04".__add__))
