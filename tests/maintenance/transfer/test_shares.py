"""A long sheet is read by two processes, with the result of one."""

import pytest

from housecheck.maintenance.transfer import shares

SHEET = """id,title,urgency,status,completed on,repeat
1,Tap drips,0.4,open,,
2,Door sticks,0.2,open,,
3,Hall light out,0.3,open,,
4,Gutter is blocked,0.3,open,,
5,I can smell gas,0.1,open,,
1,Tap drips,0.4,open,,
6,Clean the filter,0.2,Signed off by Sam,2026-12-20,monthly
"""


@pytest.mark.parametrize(
    ("last_row", "can_start"), [("", True), ("7,Lock broken,very,open,,", True), ("", False)]
)
async def test_the_result_is_the_same(bring, monkeypatch, last_row, can_start):
    alone = await bring(SHEET + last_row, dry_run=True)
    assert alone.problems if last_row else alone.emergencies
    answers, elsewhere = [], shares._elsewhere
    monkeypatch.setattr(shares, "_elsewhere", lambda job: answers.append(elsewhere(job)) or answers[0])
    monkeypatch.setattr(shares, "HEAD_START", 1)
    monkeypatch.setattr(shares.os, "cpu_count", lambda: 2)
    if not can_start:
        monkeypatch.setattr(shares.sys, "executable", "no-such-python")
    assert await bring(SHEET + last_row, dry_run=True) == alone
    assert [bool(answer) for answer in answers] == [can_start]
