"""Brings a database up to the current schema, inside the caller's transaction."""

from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, inspect, text

from housecheck.errors import SetupError

if TYPE_CHECKING:
    from alembic.config import Config

HEAD = "0001"
"""The newest file in `versions`. Knowing it here spares every start the import of Alembic."""


def migrate(connection: Connection) -> None:
    stamped = inspect(connection).has_table("alembic_version")
    version = connection.scalar(text("SELECT version_num FROM alembic_version")) if stamped else None
    if version == HEAD:
        return
    if version and version > HEAD:
        raise SetupError("This database was written by a newer Housecheck. Upgrade to open it.")
    from alembic import command

    command.upgrade(alembic_config(connection), HEAD)


def alembic_config(connection: Connection) -> Config:
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config
