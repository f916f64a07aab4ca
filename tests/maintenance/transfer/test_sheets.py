import io
import sys
import tracemalloc
import zipfile
from contextlib import suppress
from datetime import date, datetime

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from housecheck.errors import InputError, ServiceError
from housecheck.people.profile import Profile
from housecheck.scans.request import BadRow
from housecheck.sheets import model, workbook
from housecheck.sheets.delimited import write_delimited
from housecheck.sheets.grid import Expected
from housecheck.sheets.labels import read_batch
from housecheck.sheets.objects import LINE_LIMIT
from housecheck.sheets.reading import read_sheet
from tests.support.tables import as_csv, as_json, as_json_lines, as_xlsx

EXPECTED = Expected({"a", "b"}, {"a"}, "a")
CELLS = st.text("ab'\"=+-@,;|\t\r\n _x005F0Dé", min_size=1).filter(lambda cell: cell == cell.strip())
LABELS = [
    ["ID", "Text", "Allergies"],
    ["007", "Milk, sugar\nSalt", "egg; soy"],
    ["x", "", ""],
    ["", "Oats", ""],
]


def batch(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    return list(read_batch(tmp_path / name, Profile(allergies=["fish"])))


@settings(max_examples=8)
@given(st.lists(CELLS, min_size=20, max_size=40))
@example(
    [
        "_x000D_",
        "_x005F_",
        "_x0041_x0042_",
        "_x0041\r1",
        "a\rb",
        "''=1",
        "<r><t>a&</t></r>",
        "{=A1}",
        "_\u2060x0041_",
    ]
)
def test_what_is_written_is_read_back(cells):
    rows = [[cell, "c"] for cell in cells]
    for content in (
        write_delimited([["a", "b"], *rows], ","),
        write_delimited([["a", "b"], *rows], "\t"),
        workbook.write_workbook("Items", ["a", "b"], rows),
    ):
        assert [row.cells["a"] for row in read_sheet("file", content, EXPECTED).rows] == cells


@given(st.text('ab,;"\n\r{}[]:1 \0', max_size=30), st.sampled_from(["a.csv", "a.json", "a.jsonl", "a"]))
def test_any_text_gives_rows_in_order_or_a_clear_refusal(text, name):
    with suppress(InputError):
        numbers = [row.number for row in read_sheet(name, text.encode(), EXPECTED).rows]
        assert numbers == sorted(set(numbers))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b" \n", "is empty"),
        ("a.xlsx", as_xlsx([]), "is empty"),
        ("a.csv", "a\nCafé\n".encode("cp1252"), r"not UTF-8 text \(line 2\)"),
        ("a.xls", b"\xd0\xcf\x11\xe0", "old XLS"),
        ("a.xlsx", as_xlsx([["a"]])[:900], "damaged"),
        ("a.xlsx", as_xlsx([["a"]]).replace(b"xl/workbook", b"xl/wordbook"), "damaged"),
        ("a.json", b'[{"a": 1},\n{"a"', "line 2"),
        ("a.json", b"[" * 100_000, "nested too deeply"),
        ("a.csv", b"a,b\n" + b'x","y\n' * 30_000, "double quote"),
        ("a.csv", b"a" + b",b" * 600, "601 columns"),
        ("a.csv", b"a,b\n" + b"x\n" * 6, "more than 5 rows"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(name, content, message, monkeypatch):
    monkeypatch.setattr(model, "ROW_LIMIT", 5)
    with pytest.raises(InputError, match=message):
        read_sheet(name, content, EXPECTED)


def test_a_workbook_is_measured_before_it_is_unpacked(monkeypatch):
    monkeypatch.setattr(workbook, "UNPACKED_LIMIT", 1_000_000)
    content = io.BytesIO(as_xlsx([["a"], ["b"]]))
    with zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", bytes(2_000_000))
    with pytest.raises(InputError, match="unpacks to 2 MB"):
        read_sheet("a.xlsx", content.getvalue(), EXPECTED)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux is sure to limit a process's memory")
@pytest.mark.parametrize("stray", ["CA1000000", "XFD1048576"])
def test_a_cell_far_from_the_table_does_not_exhaust_memory(stray):
    book, content = Workbook(), io.BytesIO()
    book.active["A1"], book.active[stray] = "a", "x"
    book.save(content)
    with pytest.raises(InputError, match="cells far from the table"):
        read_sheet("a.xlsx", content.getvalue(), EXPECTED)


def test_a_workbook_is_refused_rather_than_cut_short(monkeypatch):
    """Repeated headers do not count as rows, so the rows that were read may be within the limit."""
    monkeypatch.setattr(workbook, "_MOST_RECORDS", 4)
    with pytest.raises(InputError, match="rows, which is the limit"):
        read_sheet("a.xlsx", as_xlsx([["a"], [1], ["a"], [2], ["a"], [3]]), EXPECTED)


def test_a_workbook_that_takes_too_long_is_given_up(monkeypatch):
    monkeypatch.setattr(workbook, "_LEAST_SECONDS", 0)
    with pytest.raises(InputError, match="too much time"):
        read_sheet("a.xlsx", as_xlsx([["a"], [1]]), EXPECTED)


@pytest.mark.parametrize("python", ["no-such-python", "false"])
def test_the_readers_own_failure_is_not_blamed_on_the_workbook(python, monkeypatch):
    monkeypatch.setattr(sys, "executable", python)
    with pytest.raises(ServiceError, match="reader stopped"):
        read_sheet("a.xlsx", as_xlsx([["a"], [1]]), EXPECTED)


def test_a_workbooks_cells_keep_their_row_and_meaning():
    cells = [7.0, 0.25, True, date(2027, 1, 31), datetime.fromisoformat("2027-01-31T08:30"), "#N/A"]
    sheet = read_sheet("a.xlsx", as_xlsx([[], [None, "a", "b"], *([None, c] for c in cells)]), EXPECTED)
    texts = ["7", "0.25", "true", "2027-01-31", "2027-01-31 08:30:00", "#N/A"]
    assert [(row.number, row.cells["a"]) for row in sheet.rows] == list(enumerate(texts, 3))


def test_worksheets_that_were_not_read_are_named():
    sheet = read_sheet("a.xlsx", as_xlsx([["a", "b"], [1, 2]], Older=[["a"], [3]]), EXPECTED)
    assert sheet.notes == ['Only the worksheet "Work" was read, not: Older.']


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.csv", as_csv),
        ("a.xlsx", as_xlsx),
        ("a.json", as_json),
        ("a.jsonl", as_json_lines),
        ("array.jsonl", as_json),
    ],
)
def test_a_batch_keeps_its_order_and_goes_on_after_a_bad_row(name, write, tmp_path):
    first, bad, last = batch(tmp_path, name, write(LABELS))
    assert (first.id, first.text, first.profile.allergies) == (
        "007",
        "Milk, sugar\nSalt",
        ("fish", "egg", "soy"),
    )
    assert (bad.id, "no label" in bad.error) == ("x", True)
    assert (last.id, last.profile.allergies) == ("3" if "json" in name else "4", ("fish",))


def test_each_bad_line_keeps_its_place(tmp_path):
    bad = [
        b"{oops",
        b"[1]",
        b'{"text": "caf\xe9"}',
        b"x" * (LINE_LIMIT + 9),
        b'{"text": "a", "allergies": {"egg": 1}}',
    ]
    lines = [b'\xef\xbb\xbf{"text": "a", "id": 0, "allergies": ["egg"]}', *bad, b"", b'{"text": "b"}']
    first, *middle, last = batch(tmp_path, "labels", b"\r\n".join(lines))
    assert (first.id, first.profile.allergies, last.id) == ("0", ("fish", "egg"), "8")
    assert [row.id for row in middle if isinstance(row, BadRow)] == ["2", "3", "4", "5", "6"]


def test_a_batch_without_labels_is_refused_once(tmp_path):
    with pytest.raises(InputError, match="product, brand"):
        batch(tmp_path, "a.csv", b"product,brand\nOat bar,Acme\n")
    with pytest.raises(InputError, match="Cannot read"):
        list(read_batch(tmp_path / "missing.jsonl", Profile()))


def test_json_lines_stream_in_flat_memory(tmp_path):
    path = tmp_path / "many.jsonl"
    path.write_bytes((b'{"text": "' + b"salt, " * 1000 + b'"}\n') * 2000)
    tracemalloc.start()
    try:
        assert sum(1 for _ in read_batch(path, Profile())) == 2000
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 20
    finally:
        tracemalloc.stop()
