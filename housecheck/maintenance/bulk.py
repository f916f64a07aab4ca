"""Inserting many rows. SQLAlchemy converts them cell by cell, which takes longer than storing them."""

from collections.abc import Callable, Sequence
from itertools import batched, groupby
from typing import Any

from sqlalchemy import Table, insert
from sqlalchemy.ext.asyncio import AsyncConnection

_BATCH = 2_000


async def insert_rows(connection: AsyncConnection, table: Table, rows: Sequence[dict[str, Any]]) -> None:
    """In batches, to give the event loop turns, and without empty columns, since every cell costs time."""
    dialect = connection.dialect
    for batch in batched(rows, _BATCH, strict=False):
        columns = {}
        for name in batch[0]:
            cells = [row[name] for row in batch]
            if cells.count(None) < len(cells):
                convert = table.c[name].type.dialect_impl(dialect).bind_processor(dialect)
                columns[name] = _converted(cells, convert) if convert else cells
        statement = insert(table).inline().compile(dialect=dialect, column_keys=list(columns))
        order = statement.positiontup
        values = list(zip(*(columns[name] for name in order or columns), strict=True))
        await connection.exec_driver_sql(
            str(statement), values if order else [dict(zip(columns, row, strict=True)) for row in values]
        )


def _converted(cells: list[Any], convert: Callable[[Any], Any]) -> list[Any]:
    """Once for each run of equal cells: an import's rows share their time and their author."""
    converted = []
    for cell, run in groupby(cells):
        converted += [convert(cell)] * len(list(run))
    return converted
