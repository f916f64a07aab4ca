"""What keeps a busy server answering: batches, the turnstile, and SQLite's calls on the event loop."""

import asyncio
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import event, func, select, text

from housecheck import turnstile as turnstile_module
from housecheck.storage import sqlite
from housecheck.storage.batches import Batches
from housecheck.storage.tables.slack import slack_requests
from housecheck.turnstile import Turnstile

COUNTING = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000) SELECT i FROM n"


@pytest.fixture
def sqlite_database(database):
    if not database.is_sqlite:
        pytest.skip("About SQLite's driver")
    return database


async def test_a_failed_batch_fails_its_own_entries_and_a_cancelled_entry_harms_nobody():
    later = []

    async def store(entries):
        if "bad" in entries:
            later.extend(batches.add(entry) for entry in "abc")
            later[0].cancel()
            raise ValueError
        return entries

    batches = Batches(store)
    first = await asyncio.gather(batches.add("bad"), batches.add("with it"), return_exceptions=True)
    assert list(map(type, first)) == [ValueError, ValueError]
    assert await asyncio.gather(*later[1:]) == [["a", "b", "c"]] * 2


async def test_rows_that_wait_together_are_committed_once(database, clock):
    commits = []
    async with database.write() as connection:
        engine = connection.sync_engine
    event.listen(engine, "commit", commits.append)
    rows = [{"key": str(number), "user_id": "U1", "at": clock.now()} for number in range(50)]
    await asyncio.gather(*(database.append(slack_requests, row) for row in rows))
    async with database.read() as connection:
        assert await connection.scalar(select(func.count()).select_from(slack_requests)) == 50
    assert len(commits) == 1


async def test_new_requests_pass_the_models_work_and_all_give_way_to_an_acknowledgement(monkeypatch):
    monkeypatch.setattr(turnstile_module, "_LONGEST_WAY_GIVEN", 60)
    turnstile, order, on_disk = Turnstile(), [], asyncio.Future()

    async def start(name, entering):
        await entering
        order.append(name)

    turnstile.give_way_to(on_disk)
    work = asyncio.gather(
        *(start("models", turnstile.enter_last()) for _ in range(3)),
        *(start("request", turnstile.enter()) for _ in range(3)),
    )
    for _ in range(20):
        await asyncio.sleep(0)
    assert not order
    on_disk.set_result(None)
    await work
    assert order == ["models", "request", "request", "request", "models", "models"]


async def test_a_stuck_disk_does_not_stop_other_work(monkeypatch):
    monkeypatch.setattr(turnstile_module, "_LONGEST_WAY_GIVEN", 0)
    turnstile, on_disk = Turnstile(), asyncio.Future()
    turnstile.give_way_to(on_disk)
    await turnstile.enter()
    assert not on_disk.done()


async def test_a_long_read_lets_other_tasks_run(sqlite_database, monkeypatch):
    monkeypatch.setattr(sqlite, "_TURN_SECONDS", 0)
    async with sqlite_database.read() as connection:
        reading, turns = asyncio.create_task(connection.scalars(text(COUNTING))), 0
        while not reading.done():
            turns += 1
            await asyncio.sleep(0)
        assert reading.result().all() == list(range(1, 5001))
    assert turns > 20


async def test_waiting_for_a_lock_or_giving_up_never_blocks_the_loop(sqlite_database):
    async def write():
        async with sqlite_database.write() as connection:
            return await connection.scalar(select(1))

    await write()
    with closing(sqlite3.connect(sqlite_database.location, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        waiting = asyncio.create_task(write())
        await asyncio.sleep(0.05)
        waiting.cancel()
        async with sqlite_database.read() as connection:
            assert await connection.scalar(select(1)) == 1
        await asyncio.sleep(0.05)
        # Its thread is still waiting for the lock, and yet this task has run.
        assert not waiting.done()
    await asyncio.wait([waiting])
    assert await write() == 1
