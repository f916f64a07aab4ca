"""Fetching a file that someone gave the app. The bot token goes to Slack's file hosts and nowhere else."""

import re
from http import HTTPStatus

import aiohttp
from yarl import URL

from bots.blocks.kit import Json
from bots.plumbing.slack import Slack, slack_errors
from housecheck.errors import InputError, ServiceError

# Enterprise Grid redirects to the second, which wants the token too.
_FILE_HOSTS = (URL("https://files.slack.com"), URL("https://files-origin.slack.com"))
_SIGNED_ADDRESS = re.compile(r"https://(?:[\w-]+\.)*slack-(?:files|edge)\.com/")
_PREVIEWS = ("thumb_1024", "thumb_960", "thumb_800", "thumb_720")
_MOST_REDIRECTS = 3
_CHUNK_BYTES = 2**16
_ELSEWHERE = "That file is not stored in Slack. Upload the file itself rather than a link to it."
_WITHHELD = "Slack did not hand over that file. Upload it again."


async def download(slack: Slack, file: Json, *, limit: int) -> bytes:
    """`file` is Slack's description of it, or just `{"id": ...}`. `limit` is in bytes."""
    if "url_private" not in file:
        file = (await slack.call("files_info", file=file["id"]))["file"]
    _check_size(file.get("size", 0), limit)
    url = URL(_address(file))
    if not _takes_token(slack, url):
        raise InputError(_ELSEWHERE)
    for _ in range(_MOST_REDIRECTS + 1):
        token = {"Authorization": f"Bearer {slack.client.token}"} if _takes_token(slack, url) else {}
        if not token and not _SIGNED_ADDRESS.match(str(url)):
            break
        with slack_errors():
            async with slack.session.get(url, headers=token, allow_redirects=False) as reply:
                if "Location" not in reply.headers:
                    return await _read(reply, file, limit)
                url = url.join(URL(reply.headers["Location"]))
    raise ServiceError(_WITHHELD)


def _address(file: Json) -> str:
    """We cannot decode an iPhone's HEIC, but Slack makes previews of it."""
    previews = _PREVIEWS if file.get("mimetype") in ("image/heic", "image/heif") else ()
    return next(filter(None, map(file.get, (*previews, "url_private_download", "url_private"))), "")


def _takes_token(slack: Slack, url: URL) -> bool:
    """A linked file has any address that its sender likes, so Slack's own API is not among these."""
    api = slack.client.base_url
    return _origin(url) in map(
        _origin, _FILE_HOSTS if api == slack.client.BASE_URL else (*_FILE_HOSTS, URL(api))
    )


async def _read(reply: aiohttp.ClientResponse, file: Json, limit: int) -> bytes:
    # Without the right to a file, Slack may answer with its sign-in page and status 200.
    signing_in = reply.content_type == "text/html" and file.get("mimetype") != "text/html"
    if reply.status != HTTPStatus.OK or signing_in:
        raise ServiceError(_WITHHELD)
    content = bytearray()
    async for chunk in reply.content.iter_chunked(_CHUNK_BYTES):
        content += chunk
        _check_size(len(content), limit)
    return bytes(content)


def _origin(url: URL) -> tuple[str, str | None, int | None]:
    return url.scheme, url.host, url.port


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"That file is larger than the limit of {limit / 1e6:g} MB.")
