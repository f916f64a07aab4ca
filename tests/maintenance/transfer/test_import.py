import asyncio
import csv
import json
from datetime import UTC, date, datetime

import pytest

from housecheck.errors import InputError
from tests.support.tables import as_csv, as_json, as_json_lines, as_objects, as_xlsx

ROWS = [
    ["id", "title", "category", "description", "urgency", "impact", "status", "due", "cost", "Metres"],
    [
        1,
        "Café tap drips",
        "plumbing",
        'Drips; "loudly",\nall day',
        0.75,
        0.4,
        "open",
        date(2027, 2, 3),
        1234.5,
        2.5,
    ],
    [2, "Hall light out", "electrical", "", 0.25, 1, "done", date(2027, 1, 31), "", 7],
]
SAVED_AS = {
    "clean.csv": as_csv(ROWS, lineterminator="\n"),
    "excel.CSV": as_csv(ROWS, ";", "utf-8-sig"),
    "german.csv": as_csv(
        [[str(c).replace(".", ",") if isinstance(c, float) else c for c in r] for r in ROWS], ";"
    ),
    "unicode.txt": as_csv(ROWS, "\t", "utf-16"),
    "mac.csv": as_csv(ROWS, lineterminator="\r", quoting=csv.QUOTE_ALL),
    "titled.csv": as_csv([["Repairs"], [], ["Exported", "today"], ROWS[0], [""] * 10, *ROWS[1:], ["Total"]]),
    "shouting.tsv": as_csv([[f"{name.upper()} " for name in ROWS[0]], *ROWS[1:]], "\t"),
    "shuffled.csv": as_csv([row[::-1] for row in (ROWS[0], ROWS[2], ROWS[1])]),
    "joined.csv": as_csv([*ROWS[:2], ROWS[0], ROWS[2]]),
    "book.xlsx": as_xlsx([["Our repairs"], [], *ROWS], Cover=[["Read me first"]]),
    "array.json": as_json(ROWS),
    "chat.csv": b"```csv\r\n" + as_csv(ROWS) + b"```\r\n",
    "chat.txt": b"```json\n" + as_json(ROWS) + b"\n```",
    "wrapped.json": json.dumps({"items": as_objects(ROWS), "count": 2}, default=str).encode(),
    "lines.jsonl": as_json_lines(ROWS),
    "lines.json": as_json_lines(ROWS),
}


@pytest.mark.parametrize("name", SAVED_AS)
async def test_every_way_of_saving_gives_the_same_items_once(name, bring, held):
    result = await bring(SAVED_AS[name], name)
    assert (result.added, result.problems) == (2, [])
    tap, light = sorted(await held(), key=lambda item: item.title)
    assert (tap.title, tap.description) == ("Café tap drips", 'Drips; "loudly",\nall day')
    assert (tap.category, tap.urgency, tap.impact, tap.cost) == ("plumbing", 0.75, 0.4, 1234.5)
    assert (tap.due, tap.status, light.status, light.impact) == (date(2027, 2, 3), "open", "done", 1)
    assert sorted(light.extra.values()) == ["2", "7"]
    again = await bring(SAVED_AS["clean.csv"])
    assert (again.added, again.already_present) == (0, 2)


@pytest.mark.parametrize("header", ["", "Title\n", "Our list\n\nTask\n"])
@pytest.mark.parametrize("name", ["list.csv", "list.xlsx"])
async def test_only_titles(header, name, bring, held):
    titles = ["Tap drips, again", '"Big" door sticks', "Socket loose", "Repair"]
    lines = header.splitlines() + titles
    await bring(as_xlsx([[line] for line in lines]) if name.endswith("xlsx") else "\n".join(lines), name)
    found = await held()
    assert [item.title for item in found] == titles
    assert [item.category for item in found[:3]] == ["plumbing", "general", "electrical"]


async def test_days_since_update_and_a_category_that_is_no_trade(bring, held):
    result = await bring(
        "id,title,category,description,urgency,impact,status,days_since_update\n"
        "HV-001,Toilet keeps running,Washrooms,,80%,low,in_progress,20\n"
    )
    [item] = await held()
    assert (item.category, item.urgency, item.impact, item.status) == ("plumbing", 0.8, 0.25, "in_progress")
    assert item.stale
    assert item.extra == {"id": "HV-001", "category": "Washrooms"}
    assert result.columns["days_since_update"] == "days_since_update"


async def test_all_or_nothing_with_every_problem_by_visible_row(bring, held):
    result = await bring(
        'Title,Status,Urgency,Priority,Due\n"Fine\nover two lines",open\n\n'
        'Bad,limbo,7,,soon\nRanked,,,1\n,open\nToo,many,cells,in,this,row\n"Unclosed,open\nFine too\n'
    )
    assert [problem.row for problem in result.problems] == [4, 4, 4, 5, 6, 7, 8]
    assert 'Status "limbo" is not a status' in " ".join(map(str, result.problems))
    assert result.summary == "Nothing was imported: 5 rows to correct."
    assert await held() == []


async def test_dry_run_tells_what_would_happen(bring, held, services):
    sheet = "title\nSmell of gas in the kitchen\nDoor squeaks\n"
    rehearsal = await bring(sheet, dry_run=True)
    assert (await held(), await services.outbox.owed()) == ([], {})
    assert rehearsal.model_copy(update={"dry_run": False}) == await bring(sheet)


async def test_an_open_emergency_alerts_whatever_the_sheet_says(bring, held, services):
    result = await bring(
        "title,details,notes,category,location,urgency,impact,status\n"
        "Boiler,Old one,There is a smell of gas,hvac,cellar,0.1,0.1,on hold\n"
        "Smell of gas,,,hvac,cellar,0.1,0.1,done\n"
    )
    boiler, _ = await held()
    assert (boiler.quadrant, boiler.status) == ("HU/HI", "open")
    assert [(found.row, found.id, found.hazard.kind) for found in result.emergencies] == [
        (2, boiler.id, "gas")
    ]
    assert [notice.item_id for notice in (await services.outbox.owed()).values()] == [boiler.id]


async def test_what_counts_as_the_same_item(bring, held):
    header = "id,title,room,status\n"
    first = await bring(
        f"{header}1,Replace bulb,Hall,open\n1,Replace bulb,Hall,done\n1,Replace bulb,Hall,open\n"
    )
    assert (first.added, first.already_present) == (2, 1)
    assert (await bring(f"{header}1,Replace bulb,Attic,open\n1,Oil hinge,Hall,open\n")).added == 2
    later = await bring(f"{header}1,Oil hinge,Hall,done\n")
    assert (later.added, later.already_present) == (0, 1)
    assert later.notes[-1].endswith("differ from theirs: 2.")
    assert (await bring("title,flat\nFix lock,1\nFix lock,2\n")).added == 2
    assert len(await held()) == 6


async def test_an_emergency_that_reopens_in_the_source_is_raised(bring):
    await bring("id,title,status\n7,Smell of gas,done\n")
    assert len((await bring("id,title,status\n7,Smell of gas,open\n")).emergencies) == 1
    assert (await bring("id,title,status\n7,Smell of gas,started\n")).added == 0


async def test_extras_that_a_spreadsheet_respells_are_the_same(bring):
    await bring("title,Fitted,Size,Rented\nBoiler,2024-03-25,1.50,true\n")
    assert (await bring("title;Fitted;Size;Rented\nBoiler;25.03.2024;1,5;TRUE\n")).added == 0


async def test_broken_characters_never_reach_the_registry(bring, held, services):
    await bring('[{"title": "Tap\\u0000drips \\ud83d", "a\\ud83d\\u001b": "b"}]', "a.json")
    assert [(item.title, item.extra) for item in await held()] == [("Tap drips", {"a": "b"})]
    assert b"Tap drips" in await services.transfer.export("csv")


async def test_two_imports_at_once_add_each_item_once(bring, held):
    results = await asyncio.gather(bring(SAVED_AS["clean.csv"]), bring(SAVED_AS["array.json"], "a.json"))
    assert sorted(result.added for result in results) == [0, 2]
    assert len(await held()) == 2


async def test_a_known_word_among_the_data_is_no_header(bring):
    with pytest.raises(InputError, match="No column says what needs doing"):
        await bring("Was,Art\nTap drips,Leak\nDoor sticks,Repair\nBulb out,Lamp\n")
    assert (await bring("Tap drips\nDoor sticks\nRepair, if you can, the gate\nBulb out\n")).added == 4
    assert (await bring("Repairs\n\nTask\nOil the hinge\n")).added == 1


async def test_column_mapping(bring, held):
    sheet = "Aufgabe;Raum;Status\nWasserhahn tropft;Küche;offen\n"
    with pytest.raises(InputError, match="map it to title: Aufgabe, Raum, Status"):
        await bring(sheet)
    with pytest.raises(InputError, match='no column "Ort"'):
        await bring(sheet, columns={"Aufgabe": "title", "Ort": "location"})
    with pytest.raises(InputError, match='Cannot map a column to "room"'):
        await bring(sheet, columns={"Raum": "room"})
    await bring(sheet, columns={"aufgabe": "title", "Raum": "location", "Status": "extra"})
    [item] = await held()
    assert (item.title, item.location, item.extra) == ("Wasserhahn tropft", "Küche", {"Status": "offen"})


@pytest.mark.parametrize("zone", ["America/Los_Angeles", "Pacific/Kiritimati"])
@pytest.mark.parametrize("day", ["2027-03-01", "2027-03-01T00:00:00Z", date(2027, 3, 1), "1 March 2027"])
async def test_a_date_is_never_shifted_by_a_zone(zone, day, clock, bring, held):
    clock.__init__(zone=zone)
    await bring(as_xlsx([["title", "due", "created"], ["Paint", day, date(2026, 12, 1)]]), "a.xlsx")
    [item] = await held()
    assert (item.due, clock.local(item.created_at).date()) == (date(2027, 3, 1), date(2026, 12, 1))


async def test_day_first_dates_all_arrive(bring, held):
    days = [date(2027, month, day) for month in range(1, 13) for day in (1, 2, 5, 9, 12, 13, 20, 28)]
    result = await bring(as_csv([["title", "due"], *(["Paint", f"{day:%d/%m/%Y}"] for day in days)]))
    assert [item.due for item in await held()] == days
    assert "day first" in result.notes[0]


@pytest.mark.parametrize(("order", "due"), [("dmy", date(2027, 4, 3)), ("mdy", date(2027, 3, 4))])
async def test_day_and_month_are_never_guessed_or_swapped(order, due, bring, held):
    [problem] = (await bring("title,due\nPaint,03/04/2027\n")).problems
    assert "could be 3 April or 4 March" in problem.message
    mixed = "title,due\nA,13/04/2027\nB,04/13/2027\nC,03/04/2027\n"
    assert [problem.row for problem in (await bring(mixed)).problems] == [4]
    assert len((await bring(mixed, date_order=order)).problems) == 1
    await bring("title,due\nPaint,03/04/2027\n", date_order=order)
    assert [item.due for item in await held()] == [due]


@pytest.mark.parametrize(("hours", "last"), [("Hours", ""), ("Duration", ",Date created")])
async def test_atlas_work_orders(hours, last, bring, held):
    await bring(
        f"ID,Title,Status,Priority,Description,Due Date,Estimated {hours},Requires Signature,Category,"
        "Location Name,Team Name,Primary User,Assigned To,Asset Name,Completed By,Completed On,Archived,"
        f"Feedback,Contractors{last}\n"
        '7,Fan noisy,ON_HOLD,High,"Rattles\nat night",2027-02-18,2,No,HVAC Systems,Roof,,,a@example.com\n'
        "8,Tap drips,Complete,None,,,,No,Safety,,,b@example.com,c@example.com,,,2024-03-02 01:33:49.802,No\n"
        "9,Old job,Open,Low,,,,No,,,,,,,,,Yes\n"
    )
    fan, tap, old = await held()
    assert (fan.status, fan.quadrant, fan.category, fan.location) == ("deferred", "HU/HI", "hvac", "Roof")
    assert (fan.description, fan.assignee) == ("Rattles\nat night", "a@example.com")
    assert (tap.assignee, tap.extra["Assigned To"], tap.scored_by) == (
        "b@example.com",
        "c@example.com",
        "rules",
    )
    assert tap.closed_at == datetime(2024, 3, 2, 6, 33, 49, 802000, UTC)
    assert (old.status, old.resolution) == ("done", "declined")


async def test_atlas_preventive_maintenance(bring, held):
    result = await bring(
        "Name,Starts On,Ends On,Frequency,Due Date Delay,Recurrence Type,Recurrence Based On,Days Of Week,ID,"
        "Title,Description,Estimated Hours,Priority,Category,Assigned To,Primary Worker\n"
        'Rounds,2024-12-18,,1,,weekly,Scheduled Date,"Tuesday,Friday",,Walk round\n'
        "Filters,2024-01-31,2030-01-01,3,2,monthly,Scheduled Date,,,Change filters\n"
        "Oil,2027-06-01,,90,,daily,Completed Date,,,Oil the gate\n"
        "Past,2020-01-01,2021-01-01,1,,yearly,Scheduled Date,,,Old contract\n"
    )
    await bring(
        "ID,Title,Starts On,Priority,Description,Estimated Duration,Requires Signature,Category,"
        "Location Name,Team Name,Primary User,Asset Name,Frequency,Schedule Recurrence Type\n"
        "4,Service lift,2025-01-04,Medium,,1,No,,,,,,1,Yearly\n"
    )
    assert [(item.title, str(item.recurrence), str(item.due), item.status) for item in await held()] == [
        ("Walk round", "every week on Tuesday, Friday", "2027-01-05", "open"),
        ("Change filters", "every 3 months", "2027-02-02", "deferred"),
        ("Oil the gate", "every 90 days after completion", "2027-06-01", "deferred"),
        ("Old contract", "every year", "2028-01-01", "done"),
        ("Service lift", "every year", "2027-01-04", "open"),
    ]
    assert "no end date" in result.notes[0]


async def test_linear(bring, held):
    await bring(
        "ID,Team,Title,Description,Status,Estimate,Priority,Project ID,Project,Creator,Assignee,Labels,"
        "Cycle Number,Cycle Name,Cycle Start,Cycle End,Created,Updated,Started,Triaged,Completed,Canceled,"
        "Archived,Due Date,Parent issue,Initiatives,Project Milestone ID,Project Milestone,SLA Status\n"
        "OPS-1,Ops,'-5 in the fridge,,Todo,,Urgent,,,Kim,Lee,,,,,,"
        "Tue Mar 05 2024 10:00:00 GMT+0100 (Central European Time)\n"
        "OPS-2,Ops,New blinds,,Canceled,,No priority,,,,,,,,,,,,,,,2026-05-01T10:00:00.000Z\n"
    )
    fridge, blinds = await held()
    assert (fridge.title, fridge.quadrant, fridge.reporter) == ("-5 in the fridge", "HU/HI", "Kim")
    assert fridge.created_at == datetime(2024, 3, 5, 9, tzinfo=UTC)
    assert (blinds.resolution, blinds.closed_at) == ("declined", datetime(2026, 5, 1, 10, tzinfo=UTC))


async def test_a_scored_row_still_gets_its_place_and_its_danger_from_the_rules(bring, held):
    await bring(
        "title,category,urgency,impact\nSmell of gas in the kitchen,hvac,0.1,0.1\nFan noisy,hvac,0.1,0.1\n"
    )
    assert [(item.location, item.emergency) for item in await held()] == [("kitchen", True), (None, False)]
