import asyncio

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import text

from housecheck.errors import SetupError
from housecheck.settings import Settings
from housecheck.storage.database import Database
from housecheck.storage.migrations import HEAD, alembic_config, migrate
from housecheck.storage.tables import whole_schema
from tests.support.processes import housecheck_json


async def test_the_migrations_build_exactly_our_tables(database):
    def compare(connection):
        whole_schema().drop_all(connection)
        connection.execute(text("DROP TABLE alembic_version"))
        migrate(connection)
        newest = ScriptDirectory.from_config(alembic_config(connection)).get_current_head()
        return newest, compare_metadata(MigrationContext.configure(connection), whole_schema())

    async with database.write() as connection:
        assert await connection.run_sync(compare) == (HEAD, [])


async def test_a_newer_database_is_left_alone(database):
    async with database.write() as connection:
        await connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(SetupError, match="newer Housecheck"):
        async with Database(Settings()).read():
            pass


async def test_processes_that_start_together_share_one_new_database():
    adding = (asyncio.to_thread(housecheck_json, "items", "add", "door sticks") for _ in range(3))
    assert sorted(item["id"] for item in await asyncio.gather(*adding)) == ["GN-1", "GN-2", "GN-3"]
