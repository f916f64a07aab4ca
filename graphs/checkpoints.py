"""Where paused graphs are kept: a SQLite file of their own, or the PostgreSQL database."""

import sqlite3
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager
from typing import TYPE_CHECKING, Any

from housecheck.errors import StorageError
from housecheck.settings import Settings
from housecheck.storage.database import BUSY_SECONDS, Database

if TYPE_CHECKING:
    from langgraph.checkpoint.base import BaseCheckpointSaver


def open_checkpoints(
    settings: Settings, database: Database
) -> AbstractAsyncContextManager[BaseCheckpointSaver[Any]]:
    return _in_sqlite(settings, database) if database.is_sqlite else _in_postgres(database)


@contextmanager
def checkpoint_errors(database: Database) -> Iterator[None]:
    """The savers use their drivers directly, so their failures bypass the Database's translation."""
    failure: type[Exception] = sqlite3.DatabaseError
    if not database.is_sqlite:
        from psycopg import OperationalError

        failure = OperationalError
    try:
        yield
    except failure as error:
        cause = str(error).splitlines()[0]
        raise StorageError(f"Cannot save the run's checkpoint ({cause}). No decision was lost.") from error


@asynccontextmanager
async def _in_sqlite(settings: Settings, database: Database) -> AsyncIterator[BaseCheckpointSaver[Any]]:
    import aiosqlite
    from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver

    # Without autocommit, one lock timeout leaves a transaction open and every later write fails.
    path = settings.folder() / "checkpoints.db"
    async with aiosqlite.connect(path, timeout=BUSY_SECONDS, isolation_level=None) as connection:
        saver = AsyncSqliteSaver(connection)
        async with database.lock("checkpoints"):
            await saver.setup()
        # A checkpoint lost to a power cut is rebuilt from our tables, so it need not wait for the disk.
        await connection.execute("PRAGMA synchronous=NORMAL")
        yield saver


@asynccontextmanager
async def _in_postgres(database: Database) -> AsyncIterator[BaseCheckpointSaver[Any]]:
    from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
    from psycopg import AsyncConnection
    from psycopg.rows import DictRow, dict_row
    from psycopg_pool import AsyncConnectionPool

    pool: AsyncConnectionPool[AsyncConnection[DictRow]] = AsyncConnectionPool(
        database.url.set(drivername="postgresql").render_as_string(hide_password=False),
        min_size=1,
        max_size=2,
        kwargs={"autocommit": True, "prepare_threshold": 0, "row_factory": dict_row},
        check=AsyncConnectionPool.check_connection,
        timeout=BUSY_SECONDS,
        open=False,
    )
    async with pool:
        saver = AsyncPostgresSaver(pool)
        async with database.lock("checkpoints"):
            await saver.setup()
        yield saver
