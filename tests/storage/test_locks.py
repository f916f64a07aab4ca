"""Locks and connections, on whichever database the tests run."""

import asyncio
import sys
from contextlib import AsyncExitStack

import pytest
from sqlalchemy import select, text

from housecheck.errors import BusyError
from housecheck.settings import Settings
from housecheck.storage.database import READERS, Database
from tests.support.postgres import needs_postgres

OTHERS = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
COUNTING = """
import asyncio, pathlib
from housecheck.settings import Settings
from housecheck.storage.locks import file_lock

async def count():
    tally = pathlib.Path("tally")
    for _ in range(200):
        async with file_lock(Settings(), "tally"):
            tally.write_text(str(int(tally.read_text()) + 1))

asyncio.run(count())
"""


@pytest.fixture
async def replica(database):
    replica = Database(Settings())
    yield replica
    await replica.close()


async def is_free(database, name):
    try:
        async with database.lock(name, wait=0):
            return True
    except BusyError:
        return False


async def test_a_lock_keeps_out_other_tasks_and_replicas_and_leaves_no_file(database, replica, home):
    async with database.lock("a"):
        assert [await is_free(each, name) for name in "ab" for each in (database, replica)] == [0, 0, 1, 1]
    assert await is_free(replica, "a")
    assert list((home / "locks").iterdir()) == []


async def test_deleting_lock_files_lets_no_two_processes_in(tmp_path, pytestconfig, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(pytestconfig.rootpath))
    (tmp_path / "tally").write_text("0")
    counters = [await asyncio.create_subprocess_exec(sys.executable, "-c", COUNTING) for _ in range(3)]
    assert [await counter.wait() for counter in counters] == [0, 0, 0]
    assert (tmp_path / "tally").read_text() == "600"


async def test_a_cancelled_task_leaves_its_lock_free_and_others_held(database, replica):
    async with database.lock("held"):
        for steps in range(30):
            task = asyncio.create_task(is_free(database, "brief"))
            for _ in range(steps):
                await asyncio.sleep(0)
            task.cancel()
            await asyncio.wait([task])
            async with replica.lock("brief", wait=10):
                assert not await is_free(replica, "held")


async def test_a_write_goes_through_while_every_reader_is_taken(database):
    async with AsyncExitStack() as stack:
        for _ in range(READERS):
            await stack.enter_async_context(database.read())
        async with database.lock("a"), database.write() as connection:
            assert await connection.scalar(select(1)) == 1


async def test_an_urgent_write_goes_ahead_of_the_queue(database):
    order = []

    async def write(name, transaction):
        async with transaction:
            order.append(name)

    async with database.write():
        tasks = [asyncio.create_task(write(n, database.write())) for n in range(3)]
        tasks.append(asyncio.create_task(write("!", database.write_urgently())))
        # On PostgreSQL it passes even the write in progress.
        await (asyncio.sleep(0) if database.is_sqlite else tasks[-1])
    await asyncio.gather(*tasks)
    assert order == ["!", 0, 1, 2]


@needs_postgres
async def test_more_locks_than_the_server_has_connections(database):
    async with AsyncExitStack() as stack:
        for number in range(150):
            await stack.enter_async_context(database.lock(f"run-{number}"))
        async with database.read() as connection:
            assert await connection.scalar(text(f"SELECT count(*) {OTHERS}")) == 2


@needs_postgres
async def test_locks_and_writes_work_again_after_the_connections_were_cut(database, replica):
    async with database.lock("a"), replica.read() as connection:
        await connection.execute(text(f"SELECT pg_terminate_backend(pid, 5000) {OTHERS}"))
    async with database.lock("a"), database.write():
        assert not await is_free(replica, "a")
