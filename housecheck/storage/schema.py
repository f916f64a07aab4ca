"""Gives a database the current schema, inside the caller's transaction."""

from sqlalchemy import Connection, inspect, text

from housecheck.storage.migrations import HEAD, migrate
from housecheck.storage.tables import whole_schema


def prepare(connection: Connection) -> None:
    """A new one gets the tables directly, since loading Alembic takes longer than making them."""
    if inspect(connection).has_table("alembic_version"):
        migrate(connection)
        return
    whole_schema().create_all(connection, checkfirst=False)
    connection.execute(text("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY)"))
    connection.execute(text("INSERT INTO alembic_version VALUES (:head)"), {"head": HEAD})
