"""Sends what the outbox owes. A notice is settled only after Slack has taken it, so none is lost."""

import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Collection, Sequence
from functools import partial
from itertools import batched

from bots.blocks.kit import Message
from bots.bot import Bot
from bots.briefing import blocks
from bots.plumbing.router import Router
from bots.plumbing.slack import SlackError
from bots.plumbing.watcher import Watcher
from bots.review.threads import Threads
from housecheck.maintenance.items import Item
from housecheck.notices import Notice
from housecheck.reports import phrases
from housecheck.schedules.store import Schedules

logger = logging.getLogger(__name__)

_DIRECT = "D"
_ITEMS_TRACED = 20
_SETTLED_AT_ONCE = 5_000


def register(app: Router) -> None:
    # Two watchers, so that an alert never waits behind a row of direct messages.
    courier = Courier(app.bot)
    app.bot.watchers += [
        Watcher("send alerts", partial(courier.deliver, courier.alert, alerts=True)),
        Watcher("send direct messages", partial(courier.deliver, courier.tell_people, alerts=False)),
    ]


class Courier:
    def __init__(self, bot: Bot) -> None:
        self._bot, self._services = bot, bot.services
        self._alerted: set[tuple[str, tuple[int, ...]]] = set()
        """Channels that have had an alert which another channel is still owed."""

    async def deliver(self, send: Callable[[dict[int, Notice]], Awaitable[None]], *, alerts: bool) -> None:
        async def owed() -> dict[int, Notice]:
            notices = await self._services.outbox.owed()
            return {number: each for number, each in notices.items() if (each.recipient is None) == alerts}

        # The first look spares an idle poll the lock.
        if await owed():
            async with self._services.database.lock("slack-alerts" if alerts else "slack-news", wait=0):
                if notices := await owed():
                    await send(notices)

    async def tell_people(self, notices: dict[int, Notice]) -> None:
        numbers = defaultdict(list)
        for number, notice in notices.items():
            if notice.item_id:
                numbers[notice.recipient or ""].append(number)
            else:
                # The pantry's notices come worded as whole messages.
                await self._post(notice.recipient or "", Message.of(notice.text))
                await self._settle([number])
        for recipient, theirs in numbers.items():
            await self._post(recipient, blocks.news([notices[number] for number in theirs]))
            await self._settle(theirs)

    async def alert(self, notices: dict[int, Notice]) -> None:
        by_item = {notice.item_id: notice for notice in notices.values() if notice.item_id}
        items = await self._still_dangerous(by_item)
        if items:
            notice = by_item[items[0].id]
            reporters = await self._reporters(items)
            message = blocks.alert(items, notice)
            if not await self._announce(message, tuple(notices), reporters, notice):
                logger.warning("Nobody was alerted about %s. Set HOUSECHECK_ALERT_CHANNEL.", items[0].id)
                for reporter in reporters:
                    await self._post(reporter, blocks.nobody_alerted(items))
        await self._settle(list(notices))
        self._alerted.clear()

    async def _still_dangerous(self, item_ids: Collection[str]) -> list[Item]:
        registry = self._services.registry
        if len(item_ids) > _ITEMS_TRACED:
            found = [item for item in await registry.search() if item.id in item_ids]
        else:
            found = await registry.numbered([int(item_id.partition("-")[2]) for item_id in item_ids])
        return [item for item in found if phrases.emergency(item)]

    async def _announce(
        self, message: Message, numbers: tuple[int, ...], reporters: set[str], notice: Notice
    ) -> bool:
        """In the first of these groups of channels in which the app can post."""
        services = self._services
        schedules = await Schedules(services.database, services.clock).list()
        groups: list[Sequence[str | None]] = [
            [services.settings.alert_channel],
            [schedule.channel for schedule in schedules],
            *([channel] for channel in await Threads(services.database).latest_channels()),
            [await self._bot.requests.channel_of(reporter, notice.created_at) for reporter in reporters],
        ]
        for group in groups:
            channels = {channel for channel in group if channel and not channel.startswith(_DIRECT)}
            for channel in sorted(channels):
                if (channel, numbers) not in self._alerted and await self._post(channel, message):
                    self._alerted.add((channel, numbers))
            if any((channel, numbers) in self._alerted for channel in channels):
                return True
        return False

    async def _reporters(self, items: Sequence[Item]) -> set[str]:
        """Who in Slack last touched each item: an import, an edit or news can also reveal an emergency."""
        reporters = set()
        for item in items[:_ITEMS_TRACED]:
            history = (await self._services.registry.get(item.id)).history
            if people := [event.by.slack_id for event in history if event.by.slack_id]:
                reporters.add(people[-1])
        return reporters

    async def _post(self, where: str, message: Message) -> bool:
        """False if Slack will never take it there."""
        try:
            await self._bot.slack.post(where, message)
        except SlackError as error:
            if error.passing:
                raise
            logger.warning("Could not post in %s: %s", where, error)
            return False
        return True

    async def _settle(self, numbers: Sequence[int]) -> None:
        for some in batched(numbers, _SETTLED_AT_ONCE, strict=False):
            await self._services.outbox.settle(*some)
