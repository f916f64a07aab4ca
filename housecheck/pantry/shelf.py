"""The pantry, as front ends use it."""

import asyncio
from collections.abc import Callable
from datetime import timedelta
from functools import cached_property
from typing import TYPE_CHECKING, Any

from sqlalchemy import ColumnElement, Row, delete, func, insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from housecheck.clock import Clock
from housecheck.errors import ConflictError, InputError, NotFoundError
from housecheck.pantry.model import LegalAlert, ShelfProduct
from housecheck.pantry.numbers import next_number
from housecheck.settings import Settings
from housecheck.storage.database import Database
from housecheck.storage.tables.pantry import pantry_alerts, pantry_posts, pantry_products
from housecheck.text import accept, fold, shorten

if TYPE_CHECKING:
    from housecheck.knowledge.base import Knowledge
    from housecheck.pantry.watch import Watch
    from housecheck.products.label import ProductLabel

MAX_PRODUCTS = 1000
MAX_NAME = 120
RECENT = timedelta(days=7)


class Pantry:
    def __init__(
        self, settings: Settings, database: Database, clock: Clock, knowledge: Callable[[], Knowledge]
    ) -> None:
        self._settings = settings
        self._database = database
        self._clock = clock
        self._knowledge = knowledge

    async def add(self, label: ProductLabel, name: str | None = None) -> ShelfProduct:
        """The name defaults to the label's title. Adding the same product again changes nothing."""
        from housecheck.pantry.law import inspect

        name = " ".join(accept(name or label.title or "", what="name", limit=MAX_NAME).split())
        if not name:
            raise InputError("Give the product a name, so that people can find it on the shelf.")
        today = self._clock.today()
        findings, _ = await asyncio.to_thread(inspect, label, self._knowledge(), self._settings.market, today)
        async with self._database.write() as connection:
            if same := await _find(connection, pantry_products.c.folded_name == fold(name)):
                if fold(same.label["text"]).split() != fold(label.text).split():
                    raise ConflictError(
                        f"“{same.name}” is on the shelf with another label. Remove it, or use another name."
                    )
                return _product(same)
            if (
                await connection.execute(select(func.count(pantry_products.c.id)))
            ).scalar_one() >= MAX_PRODUCTS:
                raise InputError(
                    f"The shelf holds {MAX_PRODUCTS:,} products, which is the limit. Remove some."
                )
            new = insert(pantry_products).values(
                id=await next_number(self._database, connection, pantry_products),
                name=name,
                folded_name=fold(name),
                label=label.model_dump(mode="json"),
                findings=findings.model_dump(mode="json"),
                added_at=self._clock.now(),
            )
            return _product((await connection.execute(new.returning(pantry_products))).one())

    async def products(self) -> list[ShelfProduct]:
        """By name, with findings that hold today."""
        await self._check_law()
        async with self._database.read() as connection:
            rows = await connection.execute(select(pantry_products).order_by(pantry_products.c.folded_name))
        return [_product(row) for row in rows]

    async def label(self, product: int | str) -> ProductLabel:
        """A product's label, by its id or name, to scan for a person or a team."""
        from housecheck.products.label import ProductLabel

        async with self._database.read() as connection:
            row = await _named(connection, product)
        return ProductLabel.model_validate(row.label | {"title": row.name})

    async def remove(self, product: int | str) -> ShelfProduct:
        """By id or name. Its alerts go with it."""
        async with self._database.write() as connection:
            row = await _named(connection, product)
            await connection.execute(delete(pantry_products).where(pantry_products.c.id == row.id))
        return _product(row)

    async def watch(self) -> None:
        """Check whatever has changed. Call it every minute, from any number of replicas."""
        if await self._is_stocked():
            await self._watch.check_law()
            await self._watch.check_people()

    async def recent_alerts(self) -> list[LegalAlert]:
        await self._check_law()
        async with self._database.read() as connection:
            return await _alerts(connection, pantry_alerts.c.raised_at > self._clock.now() - RECENT)

    async def take_alerts(self, channel: str, occasion: str) -> list[LegalAlert]:
        """The alerts that this channel has not had. The same occasion gets the same ones again."""
        await self._check_law()
        posts, number = pantry_posts.c, pantry_alerts.c.number
        async with self._database.write() as connection:
            this = select(posts.after_alert, posts.last_alert).filter_by(channel=channel, occasion=occasion)
            if taken := (await connection.execute(this)).first():
                after, last = taken
            else:
                after = (
                    await connection.scalar(
                        select(func.max(posts.last_alert)).where(posts.channel == channel)
                    )
                    or 0
                )
                last = max(after, await connection.scalar(select(func.max(number))) or 0)
                post = {"channel": channel, "occasion": occasion, "after_alert": after, "last_alert": last}
                await connection.execute(insert(pantry_posts).values(post))
            return await _alerts(connection, number.between(after + 1, last))

    @cached_property
    def _watch(self) -> Watch:
        from housecheck.pantry.watch import Watch

        return Watch(self._settings, self._database, self._clock, self._knowledge())

    async def _check_law(self) -> None:
        """No server may be running to do it."""
        if await self._is_stocked():
            await self._watch.check_law()

    async def _is_stocked(self) -> bool:
        async with self._database.read() as connection:
            return await connection.scalar(select(pantry_products.c.id).limit(1)) is not None


async def _find(connection: AsyncConnection, where: ColumnElement[bool]) -> Row[Any] | None:
    return (await connection.execute(select(pantry_products).where(where))).first()


async def _named(connection: AsyncConnection, product: int | str) -> Row[Any]:
    typed = " ".join(accept(str(product), what="name", limit=MAX_NAME).split())
    digits = typed.removeprefix("#")
    row = None
    if digits.isdecimal() and len(digits) < 10:
        row = await _find(connection, pantry_products.c.id == int(digits))
    if not row and isinstance(product, str):
        row = await _find(connection, pantry_products.c.folded_name == fold(typed))
    if not row:
        raise NotFoundError(
            f"Nothing on the shelf goes by “{shorten(typed, 60)}”. List the pantry to see what does."
        )
    return row


async def _alerts(connection: AsyncConnection, where: ColumnElement[bool]) -> list[LegalAlert]:
    query = select(pantry_alerts, pantry_products.c.name.label("product")).join(pantry_products).where(where)
    rows = await connection.execute(query.order_by(pantry_alerts.c.number))
    return [LegalAlert.model_validate(row) for row in rows.mappings()]


def _product(row: Row[Any]) -> ShelfProduct:
    entry = row.label["provenance"]["entry"]
    return ShelfProduct(
        id=row.id, name=row.name, added_at=row.added_at, credit=entry and entry["credit"], **row.findings
    )
