"""A long sheet is read by two processes, with the result of one."""

import asyncio
import threading

import pytest

from housecheck.maintenance.transfer import reading, shares

SHEET = """id,title,urgency,status,completed on,repeat
1,Tap drips,0.4,open,,
2,Door sticks,0.2,open,,
3,Hall light out,0.3,open,,
4,Gutter is blocked,0.3,open,,
5,I can smell gas,0.1,open,,
1,Tap drips,0.4,open,,
6,Clean the filter,0.2,Signed off by Sam,2026-12-20,monthly
"""


@pytest.fixture
def share(monkeypatch):
    """Makes any sheet long, and gives the list of processes that are started for it."""

    def share():
        started, start = [], shares.Popen
        monkeypatch.setattr(shares, "Popen", lambda *a, **k: started.append(start(*a, **k)) or started[-1])
        monkeypatch.setattr(shares, "HEAD_START", 1)
        monkeypatch.setattr(shares, "ROWS_AT_ONCE", 2)
        monkeypatch.setattr(shares.os, "cpu_count", lambda: 2)
        return started

    return share


@pytest.mark.parametrize(
    ("last_row", "python", "statuses"),
    [
        ("", None, [0]),
        ("7,Lock broken,very,open,,", None, [0]),
        ("", "no-such-python", []),
        ("", "false", [1]),
    ],
)
async def test_the_result_is_the_same(bring, share, monkeypatch, last_row, python, statuses):
    alone = await bring(SHEET + last_row, dry_run=True)
    assert alone.problems if last_row else alone.emergencies
    started = share()
    if python:
        monkeypatch.setattr(shares.sys, "executable", python)
    assert await bring(SHEET + last_row, dry_run=True) == alone
    assert [other.returncode for other in started] == statuses


async def test_a_cancelled_import_stops_both_processes(bring, share, held, monkeypatch):
    started, checked, check = share(), [], reading.check_row
    begun, cancelled = threading.Event(), threading.Event()

    def check_slowly(row, conventions):
        begun.set()
        cancelled.wait(30)
        checked.append(row.number)
        return check(row, conventions)

    monkeypatch.setattr(reading, "check_row", check_slowly)
    task = asyncio.create_task(bring(SHEET))
    await asyncio.to_thread(begun.wait, 30)
    task.cancel()
    await asyncio.wait([task])
    cancelled.set()
    await asyncio.to_thread(started[0].wait, 30)
    assert checked == [2, 3]
    assert not await held()
