"""Where a label waits between its report and a click, which any replica may get.

A button holds only a key. No report is kept: each click scans again, for whoever clicked.
"""

from datetime import timedelta
from secrets import token_hex

from sqlalchemy import delete, select, update

from graphs.services import Services
from housecheck.errors import NotFoundError
from housecheck.products.label import ProductLabel
from housecheck.storage.tables.slack_labels import slack_labels

KEPT_FOR = timedelta(days=7)
_labels = slack_labels.c


class Labels:
    def __init__(self, services: Services) -> None:
        self._database, self._clock = services.database, services.clock

    async def keep(self, user_id: str, label: ProductLabel) -> str:
        key = token_hex(12)
        row = {
            "key": key,
            "user_id": user_id,
            "label": label.model_dump(mode="json"),
            "at": self._clock.now(),
        }
        await self._database.append(slack_labels, row)
        return key

    async def get(self, key: str) -> ProductLabel:
        async with self._database.read() as connection:
            saved = await connection.scalar(select(_labels.label).where(_labels.key == key))
        if saved is None:
            raise NotFoundError(
                f"I no longer have that label: none is kept beyond {KEPT_FOR.days} days. Scan it again."
            )
        return ProductLabel.model_validate(saved)

    async def mark_shared(self, key: str, channel: str | None) -> bool:
        """False if that is where it was last shared, as on the second half of a double click."""
        elsewhere = update(slack_labels).where(
            _labels.key == key, _labels.shared_in.is_distinct_from(channel)
        )
        async with self._database.write() as connection:
            return (await connection.execute(elsewhere.values(shared_in=channel))).rowcount > 0

    async def forget(self, user_id: str) -> bool:
        """Says whether there were any."""
        async with self._database.write() as connection:
            return (await connection.execute(delete(slack_labels).filter_by(user_id=user_id))).rowcount > 0

    async def prune(self) -> None:
        async with self._database.write() as connection:
            await connection.execute(delete(slack_labels).where(_labels.at < self._clock.now() - KEPT_FOR))
