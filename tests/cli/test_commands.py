import asyncio
import errno
import json
import os
import re
import sys
from pathlib import Path
from unittest.mock import patch

import pexpect
import pytest
from pypdf import PdfReader

from tests.support.packs import write_folder
from tests.support.processes import HOUSECHECK, housecheck
from tests.support.providers import GROQ
from tests.support.scan_models import answer_scans

REGISTRY = (
    "title;urgency;impact\nBoiler losing pressure;0,9;0,9\nRoof tiles missing;0,3;0,8\nTap dripping;0,3;0,7\n"
)


@pytest.fixture
def registry(run, tmp_path):
    (tmp_path / "repairs.csv").write_text(REGISTRY)
    assert run("items", "import", "repairs.csv", "--json").json["added"] == 3


def pdf_text(path):
    return " ".join(page.extract_text() for page in PdfReader(path).pages)


def test_a_scan_has_the_fixed_fields(run):
    result = run("scan", "sugar, whey", "--allergy", "Dairy", "--allergy", "nuts", "--json").json
    assert (result["verdict"], result["risk"]) == ("avoid", "low")
    milk = {"allergen": "milk", "level": "contains", "evidence": "whey", "in_profile": True}
    assert result["allergens"][0].items() >= milk.items()
    assert result["ingredients"][1].items() >= {"text": "whey", "name": "Whey", "known": True}.items()
    assert result["review"].items() >= {"result": "approved", "failed_gates": []}.items()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_label_from_a_file_or_a_pipe(run, tmp_path, encoding):
    label = "Sucre,\r\ncrème".encode(encoding)
    (tmp_path / "label.txt").write_bytes(label)
    for finished in (run("scan", "--file", "label.txt", "--json"), run("scan", "--json", stdin=label)):
        assert [found["evidence"] for found in finished.json["allergens"]] == ["crème"]


def test_a_scan_in_words_and_as_a_pdf(run):
    finished = run("scan", "sugar, [red]whey[/red] \x1b[2J", "--allergy", "milk", "--pdf", "scan.pdf")
    assert "Avoid: milk" in finished.out
    assert "\x1b" not in finished.out
    assert "Avoid: milk" in pdf_text("scan.pdf")


def test_a_batch_gives_one_result_a_row(run, tmp_path):
    rows = [
        {"id": "a", "text": "whey", "allergies": ["milk"]},
        {"id": "b", "text": ""},
        {"id": "c", "text": "salt"},
    ]
    (tmp_path / "labels.jsonl").write_text("\n".join(map(json.dumps, rows)))
    results = list(map(json.loads, run("scan", "--batch", "labels.jsonl", "--json").out.splitlines()))
    assert [(each["id"], each["verdict"]) for each in results] == [
        ("a", "avoid"),
        ("b", "cannot_tell"),
        ("c", "nothing_found"),
    ]
    assert run("scan", "--batch", "labels.jsonl").out.startswith("a\tAvoid: milk\n")


def test_reference_packs_teach_more_names(run, tmp_path):
    write_folder(tmp_path / "reference")
    assert run("scan", "bloumette", "--json").json["verdict"] == "cannot_tell"
    assert "Open Food Facts" in run("data", "update", "--from", "reference").out
    assert run("scan", "bloumette", "--json").json["ingredients"][0]["known"]


def test_what_a_model_taught_can_be_listed_and_forgotten(run, stand_in):
    stand_in.use(GROQ)
    answer_scans(stand_in)
    run("scan", "water, glycerin, zorblax extract")
    assert "zorblax extract" in run("data", "learned").out
    assert run("data", "forget", "Zorblax Extract", "--json").json == {"forgotten": 1}
    assert run("data", "learned", "--json").json == []


def test_an_items_life(run):
    item = run("items", "add", "kitchen", "tap", "dripping", "--due", "2030-01-31", "--json").json
    fixed = {"id": "PL-1", "category": "plumbing", "emergency": False, "due": "2030-01-31", "status": "open"}
    assert item.items() >= fixed.items()
    assert "housecheck items merge PL-2 PL-1" in run("items", "add", "the kitchen faucet drips").err
    for command, status in [
        (("merge", "PL-2", "PL-1"), "open"),
        (("edit", "PL-1", "--repeat", "monthly", "--assignee", "Caretaker"), "open"),
        (("defer", "PL-1"), "deferred"),
        (("update", "PL-1", "getting worse"), "open"),
        (("start", "PL-1"), "in_progress"),
        (("done", "PL-1", "--cost", "12.50"), "done"),
        (("skip", "PL-3"), "done"),
        (("decline", "PL-4"), "done"),
        (("reopen", "PL-4"), "open"),
    ]:
        assert run("items", *command, "--json").json["status"] == status
    assert [(item["id"], item["due"]) for item in run("items", "list", "--json").json] == [
        ("PL-4", "2030-03-31")
    ]
    assert len(run("items", "list", "--all", "--json").json) == 4
    assert "marked done" in run("items", "show", "pl-1").out


def test_an_emergency_gets_its_steps_first(run):
    lines = run("items", "add", "smells like rotten eggs by the boiler").out.splitlines()
    assert "Emergency" in lines[2]
    assert "Emergency" in run("briefing").out


def test_a_false_emergency_can_be_cleared(run):
    assert "items not-emergency HV-1" in run("items", "add", "I can smell gas by the boiler").err
    assert not run("items", "not-emergency", "HV-1", "--note", "It was the bins", "--json").json["emergency"]


def test_an_empty_triage_says_how_to_begin(run):
    finished = run("triage")
    assert finished.code == 0
    assert "housecheck items add" in finished.out
    assert run("history", "--json").json == []
    assert run("triage", "--json").json["items"] == []


def test_export_then_import(run, registry, monkeypatch, tmp_path):
    before = run("items", "list", "--json").json
    assert run("items", "export", "all.xlsx").code == 0
    monkeypatch.setenv("HOUSECHECK_HOME", str(tmp_path / "other"))
    assert "Would add 3 items" in run("items", "import", "all.xlsx", "--dry-run").out
    assert run("items", "list", "--json").json == []
    run("items", "import", "all.xlsx")
    assert run("items", "list", "--json").json == before


def test_an_import_with_bad_rows_names_them_and_fails(run, tmp_path):
    (tmp_path / "snags.csv").write_text("Snag,When\nTap dripping,03/04/2027\n")
    mapped = ("items", "import", "snags.csv", "--column", "Snag=title", "--column", "When=due")
    failed = run(*mapped)
    assert (failed.code, failed.out) == (1, "")
    assert failed.err.startswith("Row 2:")
    run(*mapped, "--date-order", "dmy")
    assert run("items", "show", "1", "--json").json["due"] == "2027-04-03"


def test_triage_without_a_terminal_pauses_until_it_is_decided(run, registry):
    paused = run("triage", "all except plumbing", "--json").json
    assert (paused["status"], paused["report"]) == ("waiting", None)
    assert [(item["id"], item["needs_decision"], item["decision"]) for item in paused["items"]] == [
        ("HV-1", True, None),
        ("GN-2", True, None),
    ]
    assert "1 to decide" in run("decide", paused["run_id"], "--approve", "HV-1").out
    done = run("decide", paused["run_id"], "--defer", "GN-2", "--note", "In spring", "--json").json
    assert (done["status"], [item["decision"] for item in done["items"]]) == (
        "done",
        ["approved", "deferred"],
    )
    assert "[Synthesized by rules]" in run("report", paused["run_id"], "--pdf", "plan.pdf").out
    assert "In spring" in pdf_text("plan.pdf")
    assert [each["run_id"] for each in run("history", "--json").json] == [paused["run_id"]]


def test_triage_on_a_terminal_asks_and_can_be_left_and_resumed(run, registry):
    session = pexpect.spawn(HOUSECHECK, ["triage"], encoding="utf-8", timeout=60)
    for expected, typed in [("Boiler losing", None), ("uit: ", "what"), ("uit: ", "a"), ("Roof tiles", None)]:
        session.expect(expected)
        if typed:
            session.sendline(typed)
    session.expect("uit: ")
    session.sendintr()
    session.expect(r"1 approved · 2 to decide. To go on: housecheck decide (\w+)")
    session = pexpect.spawn(HOUSECHECK, ["decide", session.match[1]], encoding="utf-8", timeout=60)
    for expected, typed in [("uit: ", "d"), ("Until", "2099-05-01"), ("Note", "Scaffold"), ("uit: ", "f")]:
        session.expect(expected)
        session.sendline(typed)
    session.expect("Synthesized by rules")
    session.expect(pexpect.EOF)
    items = run("report", "latest", "--json").json["items"]
    assert [(item["decision"], item["deferred_until"], item["note"]) for item in items] == [
        ("approved", None, None),
        ("deferred", "2099-05-01", "Scaffold"),
        (None, None, None),
    ]


def test_the_demo_needs_no_terminal_and_leaves_the_data_folder_alone(home, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setenv("DATABASE_URL", "not used")
    finished = housecheck("demo")
    assert finished.returncode == 0, finished.stderr
    assert "Avoid: milk" in finished.stdout
    assert "Decision record" in pdf_text(re.search(r"Saved (.*)", finished.stderr)[1])
    assert not home.exists()


@pytest.mark.parametrize(
    ("arguments", "variables", "message"),
    [
        (("scan", ""), {}, "empty"),
        (("scan", "--file", "missing.txt"), {}, "missing.txt: No such file"),
        (("scan", "salt", "--pdf", "no/folder.pdf"), {}, "no/folder.pdf: No such file"),
        (("items", "show", "PL-99"), {}, 'There is no item "PL-99"'),
        (("items", "export", "items.doc"), {}, "Choose from: csv"),
        (("decide", "nope", "--approve", "PL-1"), {}, 'There is no run "nope"'),
        (("serve",), {}, "SLACK_BOT_TOKEN"),
        (("items", "list"), {"HOUSECHECK_HOME": f"{os.devnull}/home"}, "Cannot write to the data folder"),
        (("briefing",), {"HOUSECHECK_TIMEZONE": "Mars/Olympus"}, "HOUSECHECK_TIMEZONE is not valid"),
        (("history",), {"DATABASE_URL": "mysql://user:secret@127.0.0.1/x"}, "DATABASE_URL must look like"),
    ],
)
def test_a_mistake_gets_one_clear_line(run, monkeypatch, arguments, variables, message):
    monkeypatch.delenv("DATABASE_URL", raising=False)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    finished = run(*arguments)
    [line] = finished.err.splitlines()
    assert (finished.code, message in line) == (1, True)


def test_a_damaged_database_gets_one_clear_line(run, home, monkeypatch):
    monkeypatch.delenv("DATABASE_URL", raising=False)
    home.mkdir()
    (home / "housecheck.db").write_bytes(b"not a database" * 100)
    assert "file is not a database" in run("items", "list").err


def modules_loaded_by(command):
    watch = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); import cli.__main__"
    return set(pexpect.run(f"{sys.executable} -c '{watch}' {command}", encoding="utf-8").split())


def test_a_briefing_loads_no_label_reader_and_no_orm(home):
    loaded = modules_loaded_by("briefing")
    assert "housecheck.pantry.shelf" in loaded
    assert not loaded & {"housecheck.labels", "langgraph", "sqlalchemy.orm"}


def test_a_scan_loads_no_database_and_no_model(home):
    loaded = modules_loaded_by("scan 'sugar, whey, unobtainium'")
    assert "langgraph" in loaded
    assert not loaded & {"sqlalchemy", "qdrant_client", "groq", "anthropic", "google.genai", "reportlab"}
    assert not home.exists()


async def test_doctor_checks_slacks_tokens_and_scopes(slack, monkeypatch):
    async def verdict():
        checks = json.loads((await asyncio.to_thread(housecheck, "doctor", "--json")).stdout)
        return next(check["detail"] for check in checks if check["name"] == "Slack")

    for name, value in slack.environment("socket").items():
        monkeypatch.setenv(name, value)
    assert "for Socket Mode" in await verdict()
    slack.scopes.remove("files:write")
    assert "lacks files:write" in await verdict()
    monkeypatch.setenv("SLACK_APP_TOKEN", "xapp-wrong")
    assert "Slack rejected SLACK_APP_TOKEN" in await verdict()


def test_doctor_says_how_to_fix_each_problem(run, stand_in, monkeypatch):
    stand_in.use()
    stand_in.fail(GROQ, "401")
    monkeypatch.setenv("HOUSECHECK_GEMINI_MODEL", "gemini-2.0-flash")
    finished = run("doctor", "--json")
    checks = {check["name"]: check for check in json.loads(finished.out)}
    assert finished.code == 1
    assert [checks[name]["state"] for name in ("Storage", "Slack", "Claude")] == ["ok", "off", "ok"]
    assert "Set GROQ_API_KEY" in checks["Groq"]["detail"]
    assert "Set HOUSECHECK_GEMINI_MODEL" in checks["Gemini"]["detail"]


def test_an_export_that_does_not_fit_leaves_the_last_one_alone(run, tmp_path):
    run("items", "add", "tap dripping")
    (tmp_path / "all.csv").write_text("yesterday's")
    with patch.object(Path, "write_bytes", side_effect=OSError(errno.ENOSPC, "No space left on device")):
        assert run("items", "export", "all.csv").err == "Cannot save all.csv: No space left on device.\n"
    assert (tmp_path / "all.csv").read_text() == "yesterday's"


def test_a_terminal_that_lacks_a_character_still_gets_the_report(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert "Avoid: milk" in housecheck("scan", "crème", "--allergy", "milk").stdout


def test_safety_steps_come_even_if_the_report_cannot_be_stored(run, monkeypatch):
    monkeypatch.setenv("HOUSECHECK_HOME", f"{os.devnull}/home")
    finished = run("items", "add", "I can smell gas")
    assert (finished.code, "Cannot write" in finished.err, "Get everyone out" in finished.err) == (
        1,
        True,
        True,
    )
