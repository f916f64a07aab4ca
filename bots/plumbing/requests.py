"""The requests of the last day, so that one that Slack sends again is acted on once among all replicas.

A request that must outlive its bot is also kept whole, until it has been carried out.
"""

import asyncio
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import delete, insert, select, update

from bots.plumbing.incoming import Incoming
from housecheck.clock import Clock
from housecheck.storage.batches import Batches
from housecheck.storage.database import Database
from housecheck.storage.tables.slack import slack_requests
from housecheck.storage.tables.slack_kept import slack_kept

ORPHANED_AFTER = timedelta(seconds=10)
_KEPT_FOR = timedelta(days=1)
_requests, _kept = slack_requests.c, slack_kept.c


class _Arrival(NamedTuple):
    incoming: Incoming
    keep: bool


class Claim(NamedTuple):
    arrival: _Arrival
    on_disk: asyncio.Future[dict[str, _Arrival]]

    async def is_new(self) -> bool:
        return (await self.on_disk).get(self.arrival.incoming.key) is self.arrival


class Requests:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database, self._clock = database, clock
        self._arrivals = Batches(self._store)
        self._in_hand: set[str] = set()
        """The kept requests that this bot is working on, or has finished but not yet deleted."""
        self._finished: set[str] = set()

    def claim(self, incoming: Incoming, *, keep: bool = False) -> Claim:
        arrival = _Arrival(incoming, keep)
        return Claim(arrival, self._arrivals.add(arrival))

    def finish(self, incoming: Incoming) -> None:
        """A kept request has been carried out, or refused."""
        self._finished.add(incoming.key)

    async def delete_finished(self) -> None:
        if keys := set(self._finished):
            async with self._database.write() as connection:
                await connection.execute(delete(slack_kept).where(_kept.key.in_(keys)))
            self._finished -= keys
            self._in_hand -= keys

    def put_back(self, incoming: Incoming) -> None:
        """Leave a kept request for any bot to try again."""
        self._in_hand.discard(incoming.key)

    async def adopt_orphans(self) -> list[Incoming]:
        """Kept requests whose bot seems to have died, oldest first."""
        overdue = _kept.taken_at <= self._clock.now() - ORPHANED_AFTER
        async with self._database.read() as connection:
            keys = set(await connection.scalars(select(_kept.key).where(overdue))) - self._in_hand
        if not keys:
            return []
        orphaned = overdue & _kept.key.in_(keys)
        async with self._database.write() as connection:
            rows = (await connection.execute(select(slack_kept).where(orphaned).order_by("taken_at"))).all()
            await connection.execute(update(slack_kept).where(orphaned).values(taken_at=self._clock.now()))
        self._in_hand.update(row.key for row in rows)
        return [Incoming(row.body) for row in rows]

    async def channel_of(self, user_id: str, moment: datetime) -> str | None:
        """Where the person was, in their last request up to `moment`."""
        theirs = select(_requests.channel).where(_requests.user_id == user_id, _requests.at <= moment)
        async with self._database.read() as connection:
            channel: str | None = await connection.scalar(theirs.order_by(_requests.number.desc()).limit(1))
            return channel

    async def prune(self) -> None:
        async with self._database.write() as connection:
            await connection.execute(
                delete(slack_requests).where(_requests.at < self._clock.now() - _KEPT_FOR)
            )

    async def _store(self, batch: list[_Arrival]) -> dict[str, _Arrival]:
        """Returns those that are new, by key."""
        now = self._clock.now()
        unique = {arrival.incoming.key: arrival for arrival in batch}
        rows = [
            {"key": key, "user_id": incoming.user_id, "channel": incoming.channel, "at": now}
            # In one order, or two replicas that got the same requests could each wait for the other.
            for key, (incoming, _) in sorted(unique.items())
        ]
        unseen = self._database.insert(slack_requests).on_conflict_do_nothing().returning(_requests.key)
        async with self._database.write_urgently() as connection:
            new = {key: unique[key] for key in await connection.scalars(unseen, rows)}
            kept = {
                key: {"key": key, "body": incoming.body, "taken_at": now}
                for key, (incoming, keep) in new.items()
                if keep
            }
            if kept:
                await connection.execute(insert(slack_kept), list(kept.values()))
        self._in_hand.update(kept)
        return new
