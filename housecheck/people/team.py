"""Who lets team checks use their profile, and forgetting a person."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import delete, select

from housecheck.clock import Clock
from housecheck.people.profile import Profile
from housecheck.storage.database import Database
from housecheck.storage.tables.notices import notices
from housecheck.storage.tables.pantry import pantry_checks, pantry_told
from housecheck.storage.tables.profiles import profiles
from housecheck.storage.tables.team import team_sharing


class Sharing(StrEnum):
    OFF = "off"
    ANONYMOUS = "anonymous"
    NAMED = "named"


SHARING_CHOICES = {
    Sharing.OFF: "Leave me out",
    Sharing.ANONYMOUS: "Include me, without my name",
    Sharing.NAMED: "Include me, with my name",
}
OPT_IN = (
    "A team check tells someone in a channel with you whether a product clashes with a member's allergies "
    "or diet, and which. Only the asker sees it. Even without your name they may work out that it is you: "
    "in a small channel, or by comparing channels. By trying label after label they can learn everything "
    "that you avoid. With your name, they are told that it is you. Left out, you count in their checks "
    "only as a member who is not covered. You can leave at any time, but people remember what they have "
    "seen."
)
"""Show this wherever the choice is offered."""


@dataclass(frozen=True)
class Member:
    slack_id: str
    profile: Profile
    named: bool


class Team:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock

    async def sharing(self, slack_id: str) -> Sharing:
        chosen = select(team_sharing.c.sharing).where(team_sharing.c.slack_id == slack_id)
        async with self._database.read() as connection:
            return Sharing(await connection.scalar(chosen) or Sharing.OFF)

    async def share(self, slack_id: str, sharing: Sharing) -> None:
        async with self._database.write() as connection:
            await connection.execute(delete(team_sharing).where(team_sharing.c.slack_id == slack_id))
            if sharing != Sharing.OFF:
                row = {"slack_id": slack_id, "sharing": Sharing(sharing), "chosen_at": self._clock.now()}
                await connection.execute(team_sharing.insert().values(row))

    async def taking_part(self, slack_ids: Collection[str], asker: str | None = None) -> list[Member]:
        """Those who opted in, and the `asker`, who alone sees the answer. Nobody else's profile is read."""
        opted_in = (
            select(profiles.c.slack_id, profiles.c.profile, team_sharing.c.sharing)
            .outerjoin(team_sharing, profiles.c.slack_id == team_sharing.c.slack_id)
            .where(team_sharing.c.sharing.is_not(None) | (profiles.c.slack_id == asker))
        )
        async with self._database.read() as connection:
            rows = await connection.execute(opted_in)
        return [
            Member(
                row.slack_id,
                Profile.model_validate(row.profile),
                row.sharing == Sharing.NAMED or row.slack_id == asker,
            )
            for row in rows
            if row.slack_id in slack_ids
        ]

    async def forget(self, slack_id: str) -> bool:
        """Delete everything about the person's health, and say whether there was any."""
        deletions = (
            delete(profiles).where(profiles.c.slack_id == slack_id),
            delete(team_sharing).where(team_sharing.c.slack_id == slack_id),
            delete(pantry_told).where(pantry_told.c.slack_id == slack_id),
            delete(pantry_checks).where(pantry_checks.c.subject == slack_id),
            # News of a repair that they reported says nothing about them, and is still owed.
            delete(notices).where(notices.c.recipient == slack_id, notices.c.item_id.is_(None)),
        )
        async with self._database.write() as connection:
            deleted = [(await connection.execute(each)).rowcount for each in deletions]
        if self._database.is_sqlite:
            # Until it is emptied, the write-ahead log still holds the pages as they were.
            async with self._database.read() as connection:
                await connection.exec_driver_sql("COMMIT")
                await connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
        return any(deleted)
