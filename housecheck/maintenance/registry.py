"""The registry, as front ends use it."""

from collections.abc import Callable, Collection
from datetime import date
from typing import Any

from sqlalchemy import select

from housecheck.clock import Clock
from housecheck.errors import InputError
from housecheck.maintenance import lifecycle
from housecheck.maintenance.changes import changing, clean_note
from housecheck.maintenance.items import Details, Event, Item, ItemWithHistory, Resolution, Status
from housecheck.maintenance.rows import NOT_DONE, by_priority, find_item, load_items
from housecheck.maintenance.vocabulary import Category
from housecheck.people.actor import Actor
from housecheck.storage.database import Database
from housecheck.storage.tables.items import item_events, items
from housecheck.text import accept, fold

SEARCH_LIMIT = 2_000


class Registry:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database, self._clock = database, clock

    async def get(self, item_id: str) -> ItemWithHistory:
        async with self._database.read() as connection:
            item = await find_item(connection, self._clock, item_id)
            events = await connection.execute(
                select(item_events).where(item_events.c.item_id == item.id).order_by(item_events.c.number)
            )
            return ItemWithHistory(**vars(item), history=[Event(**event) for event in events.mappings()])

    async def numbered(self, numbers: Collection[int]) -> list[Item]:
        """These items, in the order given."""
        async with self._database.read() as connection:
            found = await load_items(connection, self._clock, items.c.number.in_(numbers))
        return sorted(found, key=lambda item: list(numbers).index(item.number))

    async def search(
        self,
        *,
        statuses: Collection[Status] = (),
        category: Category | None = None,
        words: str = "",
        slack_id: str | None = None,
    ) -> list[Item]:
        """Most pressing first. With no `statuses`, all but the done. `slack_id` reported or owns it."""
        where = [] if Status.DONE in statuses else [NOT_DONE]
        if category:
            where.append(items.c.category == category)
        if slack_id:
            where.append((items.c.reporter_slack_id == slack_id) | (items.c.assignee_slack_id == slack_id))
        async with self._database.read() as connection:
            found = await load_items(connection, self._clock, *where)
        if statuses:
            found = [item for item in found if item.status in statuses]
        for word in set(fold(accept(words, what="search", limit=SEARCH_LIMIT)).split()):
            found = [item for item in found if word in _searched(item)]
        return by_priority(found)

    async def add(self, details: Details, actor: Actor) -> Item:
        async with changing(self._database, self._clock, actor) as changes:
            stored = changes.draft(details, reporter=actor.name, reporter_slack_id=actor.slack_id)
            item = changes.add(stored, "reported")
            changes.tell_assignee(item)
            return item

    async def edit(self, item_id: str, details: Details, actor: Actor) -> Item:
        """Correct, assign, date or rescore an item."""
        return await self._apply(lifecycle.edit, item_id, actor, details)

    async def add_news(self, item_id: str, news: str, actor: Actor) -> Item:
        if not (text := clean_note(news)):
            raise InputError("Say what has changed.")
        return await self._apply(lifecycle.add_news, item_id, actor, text)

    async def not_an_emergency(self, item_id: str, actor: Actor, *, note: str | None) -> Item:
        return await self._apply(lifecycle.call_false_alarm, item_id, actor, clean_note(note))

    async def start(self, item_id: str, actor: Actor, *, note: str | None = None) -> Item:
        return await self._apply(lifecycle.start, item_id, actor, clean_note(note))

    async def defer(
        self, item_id: str, actor: Actor, *, until: date | None = None, note: str | None = None
    ) -> Item:
        return await self._apply(lifecycle.defer, item_id, actor, until, clean_note(note))

    async def done(
        self, item_id: str, actor: Actor, *, cost: float | None = None, note: str | None = None
    ) -> Item:
        return await self._close(item_id, actor, "fixed", note, cost=cost)

    async def skip(
        self, item_id: str, actor: Actor, *, next_due: date | None = None, note: str | None = None
    ) -> Item:
        return await self._close(item_id, actor, "skipped", note, next_due=next_due)

    async def decline(self, item_id: str, actor: Actor, *, note: str | None = None) -> Item:
        return await self._close(item_id, actor, "declined", note)

    async def reopen(self, item_id: str, actor: Actor, *, note: str | None = None) -> Item:
        return await self._apply(lifecycle.reopen, item_id, actor, clean_note(note))

    async def merge(self, duplicate_id: str, into_id: str, actor: Actor, *, note: str | None = None) -> Item:
        """Returns the item that is kept."""
        async with changing(self._database, self._clock, actor) as changes:
            duplicate, kept = await changes.find(duplicate_id), await changes.find(into_id)
            return lifecycle.merge(changes, duplicate, kept, clean_note(note))

    async def _close(
        self, item_id: str, actor: Actor, how: Resolution, note: str | None, **more: Any
    ) -> Item:
        async with changing(self._database, self._clock, actor) as changes:
            return await lifecycle.close(changes, await changes.find(item_id), how, clean_note(note), **more)

    async def _apply(self, step: Callable[..., Item], item_id: str, actor: Actor, *args: object) -> Item:
        async with changing(self._database, self._clock, actor) as changes:
            return step(changes, await changes.find(item_id), *args)


def _searched(item: Item) -> str:
    return fold(
        " ".join(filter(None, (item.id, item.text, item.location, item.assignee, *item.extra.values())))
    )
