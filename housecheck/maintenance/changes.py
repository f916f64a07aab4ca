"""The one way that items change: with their history, the notices owed and any waiting run, all or nothing."""

from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from typing import Any

from sqlalchemy import bindparam, update
from sqlalchemy.ext.asyncio import AsyncConnection

from housecheck.clock import Clock
from housecheck.maintenance.bulk import insert_rows
from housecheck.maintenance.drafting import draft, sketch
from housecheck.maintenance.items import NOTE_LIMIT, Details, Event, Item, Status, StoredItem, standing
from housecheck.maintenance.rows import NOT_DONE, find_item, latest, load_items, to_row
from housecheck.maintenance.runs.lines import MOST_NAMED_IDS, follow_items
from housecheck.notices import Notice, owe
from housecheck.people.actor import Actor
from housecheck.storage.database import Database
from housecheck.storage.tables.items import item_events, items
from housecheck.text import accept


class Changes:
    def __init__(self, connection: AsyncConnection, clock: Clock, actor: Actor, last_number: int) -> None:
        self.connection, self.actor = connection, actor
        self.now, self.today = clock.now(), clock.today()
        self.last_number = last_number
        self._clock = clock
        self.by = actor.model_dump()
        self._added: dict[str, StoredItem] = {}
        self._updated: dict[str, Item] = {}
        self._updated_fields: set[str] = set()
        self._reworded: set[str] = set()
        self._events: list[dict[str, Any]] = []
        self._notices: list[Notice] = []

    async def find(self, typed_id: str) -> Item:
        item = await find_item(self.connection, self._clock, typed_id)
        return self._updated.get(item.id, item)

    async def find_all(self, ids: Iterable[str]) -> list[Item]:
        """Those of `ids` that are not done."""
        wanted = set(ids)
        where = items.c.id.in_(wanted) if len(wanted) <= MOST_NAMED_IDS else NOT_DONE
        found = await load_items(self.connection, self._clock, where, NOT_DONE)
        return [self._updated.get(item.id, item) for item in found if item.id in wanted]

    def draft(self, details: Details, **stored: Any) -> StoredItem:
        """A new item under the next free number, for `add`."""
        new = sketch(details, self.today, stored)
        return draft([new], number=self.last_number + 1, now=self.now, today=self.today)[0]

    def add(self, stored: StoredItem, what: str) -> Item:
        item = standing(vars(stored), self._clock, self.today)
        self.bring_in(item, what)
        return item

    def bring_in(
        self, item: StoredItem, what: str, note: str | None = None, history: Sequence[Event] = ()
    ) -> None:
        """Add an item exactly as it is, without working out how it stands today.

        A `history` of its own takes the place of the line that says `what`, unless that has a note.
        """
        self._added[item.id] = item
        self.last_number = max(self.last_number, item.number)
        self._events += [event.model_dump() | {"item_id": item.id} for event in history]
        if note or not history:
            self._record(item, what, note)
        if item.status is not Status.DONE:
            self._alert(item)

    def update(self, item: Item, what: str, note: str | None = None, **fields: Any) -> Item:
        fields = {"updated_at": self.now, "status": item.status, **fields}
        if fields["status"] not in (Status.DEFERRED, Status.OPEN):
            fields["deferred_until"] = None
        changed = self._updated[item.id] = standing(vars(item) | fields, self._clock, self.today)
        self._updated_fields.update(fields)
        self._record(item, what, note)
        if (item.text, item.category, item.hazard) != (changed.text, changed.category, changed.hazard):
            self._reworded.add(item.id)
        known_danger = item.hazard and changed.hazard and item.hazard.kind == changed.hazard.kind
        if changed.status is not Status.DONE and (item.status is Status.DONE or not known_danger):
            self._alert(changed)
        return changed

    def tell_reporters(self, item: Item, news: str, note: str | None = None) -> None:
        for slack_id in {item.reporter_slack_id, *item.followers}:
            self._tell(slack_id, item, news, note)

    def tell_assignee(self, item: Item) -> None:
        self._tell(item.assignee_slack_id, item, "was assigned to you", None)

    async def save(self) -> None:
        revision = await latest(self.connection, "revision") + 1
        if self._added:
            rows = [to_row(item) | {"revision": revision} for item in self._added.values()]
            await insert_rows(self.connection, items, rows)
        if self._updated:
            rows = [
                to_row(item, self._updated_fields) | {"revision": revision, "key": item.id}
                for item in self._updated.values()
            ]
            await self.connection.execute(update(items).where(items.c.id == bindparam("key")), rows)
            await follow_items(self.connection, self._updated, self.actor, self._reworded)
        await insert_rows(self.connection, item_events, self._events)
        await owe(self.connection, self._notices)
        self._added, self._updated, self._events, self._notices = {}, {}, [], []

    def _record(self, item: StoredItem, what: str, note: str | None) -> None:
        self._events.append({"item_id": item.id, "at": self.now, "by": self.by, "what": what, "note": note})

    def _tell(self, slack_id: str | None, item: Item, news: str, note: str | None) -> None:
        """Owe someone a direct message about an item, unless they did it themselves."""
        if slack_id and slack_id != self.actor.slack_id:
            text = f"{item.id} ({item.title}) {news} by {self.actor.name}{f': {note}' if note else '.'}"
            self._notices.append(Notice(recipient=slack_id, item_id=item.id, text=text, created_at=self.now))

    def _alert(self, item: StoredItem) -> None:
        if item.hazard:
            text = f"{item.hazard.name}: {item.id} ({item.title}), from {self.actor}."
            self._notices.append(Notice(recipient=None, item_id=item.id, text=text, created_at=self.now))


@asynccontextmanager
async def changing(database: Database, clock: Clock, actor: Actor) -> AsyncIterator[Changes]:
    async with database.write() as connection:
        changes = Changes(connection, clock, actor, await latest(connection, "number"))
        yield changes
        await changes.save()


def clean_note(note: str | None) -> str | None:
    return accept(note or "", what="note", limit=NOTE_LIMIT) or None
