"""Registers listeners with Bolt. Each request is acknowledged first, and worked on in the queue."""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from slack_bolt import BoltResponse
from slack_bolt.async_app import AsyncAck, AsyncApp

from bots.blocks import forms
from bots.blocks.kit import Json
from bots.bot import Bot, Chore
from bots.plumbing.incoming import Incoming
from bots.plumbing.logs import log_failure
from bots.plumbing.people import Person, Rank
from bots.plumbing.replies import Replies
from bots.plumbing.requests import Claim
from bots.plumbing.slack import SlackError
from bots.plumbing.watcher import Watcher
from graphs.services import Services
from housecheck.errors import ConflictError, HousecheckError, StorageError

logger = logging.getLogger(__name__)

KEEPING_SECONDS = 2.0
"""How long an acknowledgement waits for a durable request to reach the disk. Slack allows three."""
_ANY = re.compile("")
BUSY = "I have too much waiting just now, so I did not take that. Please try again in a minute."
UNEXPECTED = (
    "Something went wrong on my side. Please try again, and tell whoever runs Housecheck if it stays."
)


@dataclass(frozen=True)
class Visit:
    """One request, from a person who is allowed to make it."""

    bot: Bot
    incoming: Incoming
    person: Person
    reply: Replies

    @property
    def services(self) -> Services:
        return self.bot.services


Handler = Callable[[Visit], Awaitable[None]]
When = bool | Callable[[Incoming], bool]
Words = Callable[[Incoming], str]


@dataclass(frozen=True)
class _Route:
    handler: Handler
    needs: Rank
    opens_modal: When = False
    despite_failure: Words | None = None
    durable: bool = False

    def failure(self, line: str, incoming: Incoming) -> str:
        return f"{line}\n{self.despite_failure(incoming)}".strip() if self.despite_failure else line


class Router:
    """`needs` is the least rank allowed. With `opens_modal`, the handler's answers go to a modal.

    A handler reports a problem by raising a `HousecheckError`, whose line the person then sees.
    `despite_failure` gives words that follow any such line, and any refusal.

    A `durable` request is stored before it is acknowledged, and another bot carries it out if this one dies.
    Its handler may therefore run twice, and must then change nothing or raise `ConflictError`.
    """

    def __init__(self, app: AsyncApp, bot: Bot) -> None:
        self._app, self.bot = app, bot
        self._being_refused: set[str] = set()
        self._routes: dict[str, _Route] = {}
        # Bolt tries its listeners one by one, which would be most of what an acknowledgement costs.
        app.use(self._dispatch)
        bot.chores.append(Chore("the recovery of clicks", timedelta(seconds=3), self.recover))
        bot.watchers.append(Watcher("delete finished clicks", bot.requests.delete_finished))

    def command(
        self,
        name: str,
        handler: Handler,
        *,
        needs: Rank,
        opens_modal: When = False,
        despite_failure: Words | None = None,
    ) -> None:
        self._routes[f"command:{name}"] = _Route(handler, needs, opens_modal, despite_failure)

    def action(
        self,
        action_id: str,
        handler: Handler,
        *,
        needs: Rank,
        opens_modal: When = False,
        durable: bool = False,
    ) -> None:
        """Buttons in one row need different ids, so anything may follow `action_id` after a `#`."""
        self._routes[f"action:{action_id}"] = _Route(handler, needs, opens_modal, durable=durable)

    def form(
        self,
        form_id: str,
        handler: Handler,
        *,
        needs: Rank,
        despite_failure: Words | None = None,
        durable: bool = False,
    ) -> None:
        """The handler must answer, because its answer takes the form's place."""
        self._routes[f"form:{form_id}"] = _Route(handler, needs, False, despite_failure, durable)

    def shortcut(self, callback_id: str, handler: Handler, *, needs: Rank, opens_modal: When = False) -> None:
        self._routes[f"shortcut:{callback_id}"] = _Route(handler, needs, opens_modal)

    def event(self, kind: str, handler: Handler, *, needs: Rank, when: When = True) -> None:
        """Only events that a person caused: no bot's message, and no edit or deletion."""

        async def wanted(body: Json) -> bool:
            incoming = Incoming(body)
            return "user" in incoming.event and "bot_id" not in incoming.event and _holds(when, incoming)

        async def listen(ack: AsyncAck, body: Json) -> None:
            await self._take(_Route(handler, needs), ack, Incoming(body))

        self._app.event(kind, matchers=[wanted])(listen)

    def acknowledge_the_rest(self) -> None:
        """Register last. Slack also reports other events, and expects an answer."""

        async def acknowledge(ack: AsyncAck) -> None:
            await ack()

        self._app.event(_ANY)(acknowledge)

    async def recover(self) -> None:
        """Take over the durable requests of a bot that died."""
        for incoming in await self.bot.requests.adopt_orphans():
            route, reply = self._routes[incoming.route], Replies(self.bot.slack, incoming)
            self.bot.jobs.submit(incoming.user_id, partial(self._work, route, incoming, reply))

    async def _dispatch(
        self, ack: AsyncAck, body: Json, next_: Callable[[], Awaitable[BoltResponse]]
    ) -> BoltResponse | None:
        """Comes after Bolt's own checks, and leaves events to its listeners."""
        incoming = Incoming(body)
        if incoming.event:
            return await next_()
        route = self._routes.get(incoming.route)
        # A link button has no route, but Slack still expects an answer.
        await (self._take(route, ack, incoming) if route else ack())
        return ack.response

    async def _take(self, route: _Route, ack: AsyncAck, incoming: Incoming) -> None:
        reply = Replies(self.bot.slack, incoming)
        if not self.bot.jobs.has_room(incoming.user_id):
            await self._refuse(ack, incoming, reply, route.failure(BUSY, incoming))
            return
        claim = self.bot.requests.claim(incoming, keep=route.durable)
        self.bot.jobs.submit(
            incoming.user_id,
            partial(self._work, route, incoming, reply, claim),
            at_once=reply.open_modal if _holds(route.opens_modal, incoming) else None,
        )
        if route.durable:
            self.bot.services.turnstile.give_way_to(claim.on_disk)
            await asyncio.wait([claim.on_disk], timeout=KEEPING_SECONDS)
        await (ack(response_action="update", view=reply.working()) if incoming.submitted else ack())

    async def _refuse(self, ack: AsyncAck, incoming: Incoming, reply: Replies, line: str) -> None:
        if incoming.submitted:
            await ack(response_action="update", view=forms.refilled(incoming.view, line))
        elif "command" in incoming.body:
            await ack(line)
        else:
            await ack()
            # One refusal at a time for each person, or refusals would be a queue without a bound.
            if incoming.user_id not in self._being_refused:
                self._being_refused.add(incoming.user_id)
                self.bot.jobs.start(self._say_busy(incoming.user_id, reply))

    async def _say_busy(self, user_id: str, reply: Replies) -> None:
        with suppress(SlackError):
            await reply.problem(BUSY)
        self._being_refused.discard(user_id)

    async def _work(
        self, route: _Route, incoming: Incoming, reply: Replies, claim: Claim | None = None
    ) -> None:
        """Without a `claim`, the request was taken over from another bot."""
        over = True
        try:
            if claim and not await claim.is_new():
                return
            person = await self._admit(incoming.user_id)
            person.require(route.needs)
            await route.handler(Visit(self.bot, incoming, person, reply))
            self.bot.wake()
            if incoming.from_home:
                await self.bot.home.publish(person)
        except Exception as error:
            line = str(error) if isinstance(error, HousecheckError) else UNEXPECTED
            # The other bot may have done it before it died. Either way, the thread shows who decided.
            if claim or not isinstance(error, ConflictError):
                over = await _explain(error, reply, route.failure(line, incoming))
        if route.durable and over:
            self.bot.requests.finish(incoming)
        elif route.durable:
            self.bot.requests.put_back(incoming)

    async def _admit(self, user_id: str) -> Person:
        """Slack's answers about a crowd come in a bunch, so each then takes a second turn."""
        turnstile = self.bot.services.turnstile
        await turnstile.enter()
        person = await self.bot.people.get(user_id)
        await turnstile.enter()
        return person


async def _explain(error: Exception, reply: Replies, line: str) -> bool:
    """False if Slack is out, so that the person does not know of the failure."""
    # The line of any other expected error may quote what the person typed.
    if not isinstance(error, HousecheckError) or isinstance(error, SlackError | StorageError):
        log_failure(logger, "answer a request", error)
    try:
        await reply.problem(line)
    except SlackError as failure:
        log_failure(logger, "report a problem", failure)
        return not failure.passing
    return True


def _holds(when: When, incoming: Incoming) -> bool:
    return when if isinstance(when, bool) else when(incoming)
