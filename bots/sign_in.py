"""Slack's tokens: signing in with them, and saying what is wrong with one."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.resources import files

import aiohttp
from slack_sdk.proxy_env_variable_loader import load_http_proxy_from_env

from bots.blocks.kit import Json
from bots.plumbing.logs import sdk_logger
from bots.plumbing.slack import BAD_TOKEN, Slack, SlackError, slack_errors
from housecheck.errors import SetupError
from housecheck.settings import Settings

_CALL_TIMEOUT = aiohttp.ClientTimeout(total=120, sock_connect=10, sock_read=30)
_TOKEN = re.compile(r"[!-~]+")
_WHERE_FOUND = {
    "SLACK_BOT_TOKEN": "the Bot User OAuth Token (xoxb-…) from the app's Install App page",
    "SLACK_APP_TOKEN": "an app-level token (xapp-…) with the scope connections:write",
}
_SCOPE_LINE = re.compile(r"^ +- (commands|\w+:\w+)\b", re.MULTILINE)


def manifest() -> str:
    return (files("bots") / "manifest.yml").read_text(encoding="utf-8")


@asynccontextmanager
async def signed_in(settings: Settings) -> AsyncIterator[tuple[Slack, Json]]:
    """A client, and who Slack says that we are."""
    token = _bot_token(settings)
    # No cap on connections: a call that waits out a rate limit keeps its own, and the queue bounds them.
    async with aiohttp.ClientSession(
        timeout=_CALL_TIMEOUT,
        connector=aiohttp.TCPConnector(limit=0),
        # The SDK's calls take it anyway. Uploads and downloads must too.
        proxy=load_http_proxy_from_env(sdk_logger()),
    ) as session:
        slack = Slack(token, settings.slack_api_url, session)
        yield slack, await _sign_in(slack, "SLACK_BOT_TOKEN", "auth_test")


async def socket_address(slack: Slack, app_token: str) -> str:
    return str(
        (await _sign_in(slack, "SLACK_APP_TOKEN", "apps_connections_open", app_token=app_token))["url"]
    )


async def check_slack(settings: Settings) -> str:
    """Describes a working set-up, or raises with the fix."""
    async with signed_in(settings) as (slack, identity):
        if settings.slack_app_token:
            await socket_address(slack, settings.slack_app_token.get_secret_value())
        with slack_errors():
            granted = (await slack.client.auth_test()).headers.get("x-oauth-scopes")
    if granted and (missing := set(_SCOPE_LINE.findall(manifest())) - set(re.split(r", *", granted))):
        raise SetupError(
            f"The app lacks {', '.join(sorted(missing))}. "
            "Give it the output of `housecheck manifest`, and reinstall it."
        )
    return (
        f"Signed in to {identity.get('team')}, for {'Socket Mode' if settings.slack_app_token else 'HTTP'}."
    )


def _bot_token(settings: Settings) -> str:
    if not settings.slack_bot_token:
        raise SetupError(f"SLACK_BOT_TOKEN is not set. Set it to {_WHERE_FOUND['SLACK_BOT_TOKEN']}.")
    if not settings.slack_app_token and not settings.slack_signing_secret:
        raise SetupError("Set SLACK_APP_TOKEN (xapp-…) for Socket Mode, or SLACK_SIGNING_SECRET for HTTP.")
    for variable, token in zip(
        _WHERE_FOUND, (settings.slack_bot_token, settings.slack_app_token), strict=True
    ):
        if token and not _TOKEN.fullmatch(token.get_secret_value()):
            raise SetupError(
                f"{variable} holds a space or another stray character. Set it to {_WHERE_FOUND[variable]}."
            )
    return settings.slack_bot_token.get_secret_value()


async def _sign_in(slack: Slack, variable: str, method: str, **arguments: str) -> Json:
    try:
        return await slack.call(method, **arguments)
    except SlackError as error:
        if error.code in BAD_TOKEN or error.code == "missing_scope":
            fix = f"Set it to {_WHERE_FOUND[variable]}."
            raise SetupError(f"Slack rejected {variable} ({error.code}). {fix}") from None
        raise
