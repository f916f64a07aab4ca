"""Slack's Web API, with its failures sorted by what can be done about them."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any

import aiohttp
from slack_sdk.errors import SlackApiError, SlackRequestError
from slack_sdk.http_retry.builtin_async_handlers import (
    AsyncConnectionErrorRetryHandler,
    AsyncRateLimitErrorRetryHandler,
)
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse
from slack_sdk.webhook.async_client import AsyncWebhookClient

from bots.blocks.kit import Json, Message
from bots.plumbing.logs import sdk_logger
from housecheck.errors import InputError, ServiceError

UNREACHABLE = "unreachable"
BAD_TOKEN = frozenset(
    {"invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive"}
    | {"not_allowed_token_type"}
)
_RATE_LIMIT_RETRIES = 10
# A bad token, scope or workspace limit passes too, once someone mends it. What is owed is then sent.
_PASSING = BAD_TOKEN | {
    UNREACHABLE,
    *("ratelimited", "rate_limited", "internal_error", "fatal_error", "service_unavailable"),
    *("request_timeout", "team_added_to_org", "org_login_required"),
    *("missing_scope", "accesslimited", "message_limit_exceeded"),
}
_CLOSED_CHANNEL = ("channel_not_found", "not_in_channel", "is_archived", "is_inactive", "restricted_action")
_NOT_JOINED = (
    "I am not in that channel, so I cannot post there. Type /invite @Housecheck in it, then try again. "
    "A direct message between people cannot be used."
)


class SlackError(ServiceError):
    def __init__(self, code: str) -> None:
        super().__init__("Slack could not be reached." if code == UNREACHABLE else f"Slack refused ({code}).")
        self.code = code

    @property
    def passing(self) -> bool:
        """The same call may work later."""
        return self.code in _PASSING

    @property
    def channel_closed(self) -> bool:
        return self.code.startswith(_CLOSED_CHANNEL)


@contextmanager
def slack_errors() -> Iterator[None]:
    """The SDK's own messages quote whole replies, which must not reach a log."""
    try:
        yield
    except SlackApiError as error:
        reply = getattr(error.response, "data", None)
        raise SlackError((isinstance(reply, dict) and reply.get("error")) or UNREACHABLE) from None
    except SlackRequestError, aiohttp.ClientError, TimeoutError:
        raise SlackError(UNREACHABLE) from None


class FormClient(AsyncWebClient):
    """Sends every argument in a POST body, as the SDK's synchronous client does.

    The asynchronous one puts many in the URL, where proxies log them and Slack's emulator does not look.
    """

    async def api_call(self, api_method: str, **request: Any) -> AsyncSlackResponse:
        if arguments := request.pop("params", None):
            # From `params`, the SDK moves a token to its header.
            token = {"token": arguments.pop("token")} if "token" in arguments else None
            request |= {"data": arguments, "params": token}
        request["http_verb"] = "POST"
        return await super().api_call(api_method, **request)


class Slack:
    """Every method waits out rate limits, and raises `SlackError` on failure."""

    def __init__(self, token: str, api_url: str | None, session: aiohttp.ClientSession) -> None:
        self.session = session
        self._retries = [
            AsyncConnectionErrorRetryHandler(),
            AsyncRateLimitErrorRetryHandler(max_retry_count=_RATE_LIMIT_RETRIES),
        ]
        self.client = FormClient(
            token,
            base_url=api_url or AsyncWebClient.BASE_URL,
            session=session,
            retry_handlers=self._retries,
            logger=sdk_logger(),
        )

    async def call(self, method: str, **arguments: Any) -> Json:
        """Any method of the SDK's client, such as `users_info`."""
        with slack_errors():
            reply: Json = (await getattr(self.client, method)(**arguments)).data
            return reply

    async def post(self, channel: str, message: Message, *, thread: str | None = None) -> str:
        """`channel` may be a user id, for a direct message. Returns the message's `ts`."""
        reply = await self.call("chat_postMessage", channel=channel, thread_ts=thread, **message.payload())
        return str(reply["ts"])

    async def update(self, channel: str, ts: str, message: Message) -> None:
        payload = message.payload()
        editable = {key: payload[key] for key in ("text", "blocks", "parse")}
        await self.call("chat_update", channel=channel, ts=ts, **editable)

    async def respond(self, url: str, body: Json) -> None:
        hook = AsyncWebhookClient(
            url, session=self.session, retry_handlers=self._retries, logger=self.client.logger
        )
        with slack_errors():
            reply = await hook.send_dict(body)
        if reply.status_code != HTTPStatus.OK:
            raise SlackError(f"response_url_{reply.status_code}")

    async def send_file(self, user_id: str, name: str, content: bytes) -> None:
        """In a direct message."""
        direct = (await self.call("conversations_open", users=user_id))["channel"]["id"]
        await self.share(await self.stage(name, content), name, direct)

    async def stage(self, name: str, content: bytes) -> str:
        """Upload a file that nobody sees until it is shared. Returns its id."""
        ticket = await self.call("files_getUploadURLExternal", filename=name, length=len(content))
        with slack_errors():
            async with self.session.post(ticket["upload_url"], data=content, raise_for_status=True):
                return str(ticket["file_id"])

    async def share(self, file_id: str, title: str, channel: str, *, thread: str | None = None) -> None:
        files = [{"id": file_id, "title": title}]
        await self.call("files_completeUploadExternal", files=files, channel_id=channel, thread_ts=thread)

    async def can_post_in(self, channel: str) -> bool:
        try:
            facts = (await self.call("conversations_info", channel=channel))["channel"]
        except SlackError as error:
            # The app has no scope for group direct messages, which it cannot join anyway.
            if error.channel_closed or error.code == "missing_scope":
                return False
            raise
        return bool(facts.get("is_member") or facts.get("is_im")) and not facts.get("is_archived")

    async def require_joined(self, channel: str) -> None:
        if not await self.can_post_in(channel):
            raise InputError(_NOT_JOINED)
