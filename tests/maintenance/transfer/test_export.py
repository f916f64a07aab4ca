import csv
import io
from datetime import date

import pytest
from openpyxl import load_workbook

from graphs.services import Services
from housecheck.maintenance.items import Details, StoredItem
from housecheck.maintenance.recurrence import parse_recurrence
from housecheck.maintenance.transfer.service import FORMATS
from housecheck.people.actor import Actor
from housecheck.settings import Settings
from housecheck.storage.tables.items import items
from tests.support.tables import as_csv, as_xlsx

FORMULAS = ["=1+1", "+44 20 is the number", "-5 in the fridge", "@here look", "'=already quoted", "#N/A"]


@pytest.fixture
async def elsewhere(tmp_path, clock):
    async with Services(Settings(home=tmp_path / "elsewhere"), clock) as other:
        yield other


@pytest.fixture
async def lived_in(services, bring, ana, clock):
    registry, bo = services.registry, Actor(name="Бо", via="Slack", slack_id="UBO")
    tap = await registry.add(
        Details(title="Tap drips", description='a\r\n"b";\tc _x0041_ 🔧', urgency=0.1 + 0.2), ana
    )
    twin = await registry.add(Details(title="Tap leaks", assignee="Bo", assignee_slack_id="UBO"), bo)
    await registry.merge(twin.id, tap.id, ana)
    await registry.defer(tap.id, ana, until=date(2027, 1, 6), note="Parts are late")
    repeat = parse_recurrence("every 2 weeks on Mon, Thu")
    job = await registry.add(Details(title="Clean filter", location="007", recurrence=repeat), ana)
    await registry.done(job.id, bo, cost=12.345, note="Used the spare")
    gas = await registry.add(Details(title="Smell of gas in the kitchen"), ana)
    for number in range(20):  # a history too long for one spreadsheet cell
        await registry.add_news(gas.id, f"{number} " + "= so  " * 320, bo)
    await registry.not_an_emergency(
        (await registry.add(Details(title="Smell of gas"), bo)).id, ana, note="Bins"
    )
    for title in FORMULAS:
        await registry.add(Details(title=title), ana)
    await bring("title,Asset\nDoor sticks,=Door 4\n")
    async with services.database.write() as connection:
        await connection.execute(items.update().where(items.c.id == tap.id).values(model_quadrant="LU/HI"))
    clock.advance(days=30)


@pytest.mark.parametrize("file_format", FORMATS)
async def test_export_then_import_loses_nothing(file_format, lived_in, services, elsewhere, held, ana):
    before = [await services.registry.get(item.id) for item in await held()]
    assert all(any(getattr(item, name) for item in before) for name in StoredItem.model_fields)
    content = await services.transfer.export(file_format)
    result = await elsewhere.transfer.import_file(f"all.{file_format}", content, ana)
    assert (result.problems, result.notes, len(result.emergencies)) == ([], [], 1)
    assert [await elsewhere.registry.get(item.id) for item in before] == before
    assert await elsewhere.transfer.export("json") == await services.transfer.export("json")
    again = await services.transfer.import_file(f"all.{file_format}", content, ana)
    assert (again.added, again.already_present, again.notes) == (0, len(before), [])


async def test_formulas_stay_text(lived_in, services):
    rows = csv.reader(io.StringIO((await services.transfer.export("csv")).decode("utf-8-sig"), newline=""))
    cells = [cell for row in rows for cell in row]
    assert "'=1+1" in cells
    assert not [cell for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@"))]
    worksheet = load_workbook(io.BytesIO(await services.transfer.export("xlsx"))).active
    kinds = {cell.value: cell.data_type for row in worksheet for cell in row}
    assert [kinds[title] for title in FORMULAS if title[0] != "'"] == ["s"] * (len(FORMULAS) - 1)


async def test_a_csv_export_saved_as_a_workbook(services, elsewhere, ana):
    item = await services.registry.add(Details(title="=1+1"), ana)
    rows = csv.reader((await services.transfer.export("csv")).decode("utf-8-sig").splitlines())
    await elsewhere.transfer.import_file("a.xlsx", as_xlsx(rows), ana)
    assert (await elsewhere.registry.get(item.id)).title == "=1+1"


@pytest.mark.parametrize("file_format", FORMATS)
async def test_an_empty_registry(file_format, services, bring):
    result = await bring(await services.transfer.export(file_format), f"none.{file_format}")
    assert result.summary == "Added 0 items."


async def test_taken_numbers_are_replaced_and_links_follow(services, elsewhere, ana):
    kept = await services.registry.add(Details(title="Tap drips"), ana)
    twin = await services.registry.add(Details(title="Tap leaks"), ana)
    await services.registry.merge(twin.id, kept.id, ana)
    await elsewhere.registry.add(Details(title="Toilet runs"), ana)
    result = await elsewhere.transfer.import_file("a.csv", await services.transfer.export("csv"), ana)
    assert result.added_ids == ["PL-3", "PL-2"]
    assert (await elsewhere.registry.get("PL-2")).continued_in == "PL-3"
    assert (await elsewhere.registry.get("PL-3")).history[-1].note == "It was PL-1."


async def test_an_export_edited_in_a_spreadsheet(services, elsewhere, bring, ana):
    await services.registry.add(Details(title="Boiler noisy", due=date(2027, 1, 31)), ana)
    header, row = csv.reader((await services.transfer.export("csv")).decode("utf-8-sig").splitlines())
    row[header.index("title")], row[header.index("due")] = "Smell of gas at the boiler", "31/01/2027"
    edited = as_csv([header, row, ["", "Door sticks"]], ";")
    there = await elsewhere.transfer.import_file("a.csv", edited, ana)
    assert (there.added, len(there.emergencies)) == (2, 1)
    here = await bring(edited)
    assert here.added == 1
    assert here.notes[-1].endswith("differ from theirs: 2.")
    copied = [row[0], "A copied row", *row[2:]]
    assert "same ref as row 2" in (await bring(as_csv([header, row, copied]))).problems[0].message
