"""The inputs of `benchmarks.limits`: too large, or large and awkward."""

import io
import json
import struct
from collections.abc import Awaitable, Callable, Iterable
from itertools import chain, cycle, repeat
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl import Workbook
from PIL import Image

from benchmarks import inputs
from graphs.services import Services
from graphs.triager import PHRASE_LIMIT
from housecheck.errors import InputError
from housecheck.labels.entries import MAX_NESTING
from housecheck.labels.reader import MAX_CHARACTERS
from housecheck.maintenance.items import NOTE_LIMIT, TEXT_LIMIT, Details
from housecheck.people.profile import MAX_TERM_LENGTH, MAX_TERMS, Profile
from housecheck.photos.limits import MAX_BYTES
from housecheck.products.label import ProductLabel
from housecheck.reports.markdown import to_markdown
from housecheck.reports.pdf import to_pdf
from housecheck.reports.plan import run_document
from housecheck.reports.product import product_document
from housecheck.schedules.store import Schedules
from housecheck.sheets.model import COLUMN_LIMIT, FILE_LIMIT, MEGABYTE, ROW_LIMIT
from tests.support.pictures import as_file
from tests.support.registry import BEN

Act = Callable[[Services, str], Awaitable[object]]
FILE = "input"
_SHEET = "xl/worksheets/sheet1.xml"


def workbook(far_cell: str = "A2") -> bytes:
    book, file = Workbook(), io.BytesIO()
    book.active["A1"], book.active[far_cell] = "title", "Fix the tap"
    book.save(file)
    return file.getvalue()


def workbook_with(rows: Iterable[bytes]) -> bytes:
    file = io.BytesIO()
    with ZipFile(io.BytesIO(workbook())) as plain, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as bomb:
        for name in set(plain.namelist()) - {_SHEET}:
            bomb.writestr(name, plain.read(name))
        head, end, tail = plain.read(_SHEET).partition(b"</sheetData>")
        with bomb.open(_SHEET, "w") as sheet:
            sheet.writelines(chain([head], rows, [end, tail]))
    return file.getvalue()


def zip_bomb() -> bytes:
    start, end = b'<row><c t="inlineStr"><is><t>', b"</t></is></c></row>"
    return workbook_with(chain([start], repeat(b"a" * MEGABYTE, 700), [end]))


def lying_zip_bomb() -> bytes:
    """Its directory says that the worksheet unpacks to 1,000 bytes."""
    bomb = bytearray(zip_bomb())
    struct.pack_into("<I", bomb, bomb.rindex(b"PK\x01\x02") + 24, 1_000)
    return bytes(bomb)


def _file(text: str, times: int = 1, start: str = "") -> Callable[[], bytes]:
    return lambda: start.encode() + text.encode() * times


def _terms(number: int) -> str:
    return ", ".join(f"zorb{chr(97 + n % 26)}{chr(97 + n // 26 % 26)}ium" for n in range(number))


_LABEL, _PHOTO, _IMPORT = ("scan", "--file", FILE), ("scan", "--photo", FILE), ("items", "import", FILE)
_DEEP = "a (" * (MAX_NESTING + 5)
COMMANDS: list[tuple[str, tuple[str, ...], Callable[[], bytes], str]] = [
    ("Label", _LABEL, _file("a", MAX_CHARACTERS + 1), "limit"),
    ("Label, an endless file", ("scan", "--file", "/dev/zero"), bytes, "too long"),
    ("Nesting", ("scan", _DEEP), bytes, "nested"),
    ("Profile", ("scan", "rice", "--allergy", _terms(MAX_TERMS + 1)), bytes, "limit"),
    ("Photo, bytes", _PHOTO, _file("a", MAX_BYTES + 1), "limit"),
    ("Photo, 81 million pixels", _PHOTO, lambda: as_file(Image.new("1", (9_000,) * 2)), "limit"),
    ("Photo, a bomb of 400 million", _PHOTO, lambda: as_file(Image.new("1", (20_000,) * 2)), "limit"),
    ("Upload, bytes", _IMPORT, _file("a", FILE_LIMIT + 1), "limit"),
    ("Upload, an endless file", ("items", "import", "/dev/zero"), bytes, "limit"),
    ("Sheet, rows", _IMPORT, _file("Fix the tap\n", ROW_LIMIT + 1, "title\n"), "limit"),
    ("Sheet, 40 million rows", _IMPORT, _file("a\n", 40_000_000, "title\n"), "limit"),
    ("Sheet, 90 million empty rows", _IMPORT, _file("\n", 90_000_000, "title\nFix the tap\n"), "limit"),
    ("Sheet, columns", _IMPORT, _file(",a", COLUMN_LIMIT, "title"), "limit"),
    ("Sheet, one line of commas", _IMPORT, _file(",", 90_000_000, "title\n"), "limit"),
    ("JSON, nesting", _IMPORT, _file('[{"a":', 100_000), "nest"),
    ("JSON, 25 million rows", _IMPORT, lambda: b"[" + b"{}," * 25_000_000 + b"{}]", "limit"),
    ("XLSX, a zip bomb", _IMPORT, zip_bomb, "limit"),
    ("XLSX, a zip bomb that hides its size", _IMPORT, lying_zip_bomb, "workbook"),
    ("XLSX, one cell in the far corner", _IMPORT, lambda: workbook("XFD1048576"), "memory"),
    ("Report", ("items", "add", "a" * (TEXT_LIMIT + 1)), bytes, "limit"),
    ("Note", ("items", "done", "1", "--note", "a" * (NOTE_LIMIT + 1)), bytes, "limit"),
    ("Trigger phrase", ("triage", "a" * (PHRASE_LIMIT + 1)), bytes, "limit"),
]


async def scan(services: Services, text: str, allergies: str = "milk, nuts, parabens, zorblax") -> None:
    result = await services.products.scan(
        await services.products.label(text), Profile.typed(allergies=allergies)
    )
    to_markdown(product_document(result, full=True))


async def profile(services: Services, terms: str) -> None:
    await scan(services, inputs.label(25), terms)


async def report(services: Services, text: str) -> None:
    await services.intake.add(Details(title=text), BEN)


async def note(services: Services, text: str) -> None:
    item = await services.registry.add(Details(title="Oil the hinges"), BEN)
    await services.registry.add_news(item.id, text, BEN)


async def phrase(services: Services, text: str) -> None:
    await services.triage.start(text, BEN)


async def schedule(services: Services, text: str) -> None:
    await Schedules(services.database, services.clock).set("C1", text)


async def shelve(services: Services, name: str) -> None:
    await services.pantry.add(ProductLabel(text="rice"), name)


async def upload(services: Services, text: str) -> None:
    result = await services.transfer.import_file("items", text.encode(), BEN, dry_run=True)
    if result.problems:
        raise InputError(str(result.problems[0]))


async def review(services: Services, sheet: str) -> None:
    """From the import to the PDF. What it leaves open is triaged again, alike at either size."""
    await services.transfer.import_file("items", sheet.encode(), BEN)
    run = await services.triage.start("", BEN)
    await services.triage.record(run.run_id, [], BEN, finish=True)
    to_pdf(run_document(await services.triage.get(run.run_id), services.clock))
    await services.digest()
    await services.transfer.export("csv")


# As much as an MCP request can hold.
_HUGE = "a " * 8 * MEGABYTE
SERVICES: list[tuple[str, Act, str, str]] = [
    ("Label", scan, _HUGE, "limit"),
    ("Label of digits", scan, "1" * len(_HUGE), "limit"),
    ("Nesting", scan, _DEEP, "nested"),
    ("Profile, one term", profile, "a" * (MAX_TERM_LENGTH + 1), "limit"),
    ("Profile, many terms", profile, _terms(500_000), "limit"),
    ("Profile, one term over and over", profile, "milk," * 3 * MEGABYTE, "limit"),
    ("Report", report, _HUGE, "limit"),
    ("Note", note, _HUGE, "limit"),
    ("Trigger phrase", phrase, _HUGE, "limit"),
    ("Schedule", schedule, _HUGE, "limit"),
    ("Product name", shelve, _HUGE, "limit"),
    ("Search", lambda services, text: services.registry.search(words=text), _HUGE, "limit"),
    ("Item id", lambda services, text: services.registry.get(text), "1" * len(_HUGE), "id"),
    ("Barcode", lambda services, text: services.products.label(barcode=text), _HUGE, "barcode"),
    ("Sheet, one line", upload, f"title\n{_HUGE}", "limit"),
]


class Shape(NamedTuple):
    title: str
    act: Act
    usual: int
    text: Callable[[int], str]


def _filled(unit: str, start: str = "") -> Callable[[int], str]:
    return lambda size: (start + unit * size)[:size]


def _rows(*titles: str) -> Callable[[int], str]:
    def sheet(size: int) -> str:
        return "title\n" + "".join(f"{title.format(n)}\n" for n, title in zip(range(size), cycle(titles)))

    return sheet


_AWKWARD = {
    "one long word": "a",
    "all commas": ",",
    "all brackets": "()",
    "all digits": "1",
    "spaces": "a" + " " * 999,
}
_LABELS = _AWKWARD | {
    "ordinary": f"{inputs.CREAM}, ",
    "nested": "milk (" * 25 + ")" * 25 + ", ",
    "all warnings": "May contain nuts. ",
    "one endless warning": "may contain milk and ",
    "all claims": "free from milk, ",
    "no commas": "wheat flour sugar ",
    "glued allergens": "milk",
    "unknown names": f"{_terms(676)}, ",
    "lines": "egg\n",
}
_REPORTS = _AWKWARD | {
    "ordinary": "The kitchen tap has been dripping for 3 days. ",
    "all emergencies": "smell of gas, sparks and smoke, ",
    "all denials": "no not never gas leak ",
    "unknown words": _terms(676).replace(",", ""),
}
SHAPES = [
    *(Shape(f"Label, {name}", scan, 1_990, _filled(unit, "rice, ")) for name, unit in _LABELS.items()),
    *(Shape(f"Report, {name}", report, 1_990, _filled(unit, "tap ")) for name, unit in _REPORTS.items()),
    Shape("Note, all emergencies", note, 190, _filled(_REPORTS["all emergencies"])),
    Shape("Trigger phrase, all exclusions", phrase, 49, _filled("not hvac, ")),
    Shape("Schedule, all days", schedule, 29, lambda size: "mon," * (size // 4 - 1) + " 8"),
    Shape("Profile, unknown terms", profile, 9, _terms),
    Shape("Import, ordinary", upload, 200, inputs.sheet),
    Shape("Import, one title", upload, 200, _rows("Fix the tap")),
    Shape("Import, JSON", upload, 200, lambda size: json.dumps([{"title": f"Tap {n}"} for n in range(size)])),
    Shape("Registry, ordinary", review, 30, inputs.sheet),
    Shape("Registry, all emergencies", review, 30, _rows("Smell of gas in room {}", "Socket {} is sparking")),
]
