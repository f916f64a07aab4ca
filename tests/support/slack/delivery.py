"""How Slack reaches an app: Socket Mode envelopes, or signed HTTP requests."""

import asyncio
import hashlib
import hmac
import itertools
import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from urllib.parse import urlencode, urlsplit

import aiohttp
from aiohttp import web

from tests.support.slack.traffic import RefusedError
from tests.support.slack.workspace import APP, SIGNING_SECRET


@dataclass
class Request:
    kind: str
    """`slash_commands`, `interactive` or `events_api`."""
    payload: dict
    on_ack: Callable = lambda answer: None
    retries: int = 0


@dataclass
class Ack:
    request: Request = field(repr=False)
    ok: bool
    """False if the app did not acknowledge in time, or Slack refused its answer."""
    payload: dict
    latency: float
    order: int
    """Its index in `slack.calls`."""


class Delivery:
    """Requests go to each connection or address in turn, as they do when several bots run."""

    def __init__(self, traffic, deadline):
        self._traffic, self._deadline = traffic, deadline
        self.sockets, self._addresses = [], []
        self._awaited = {}
        self._turns = itertools.count()

    def use_http(self, *addresses):
        assert all(urlsplit(address).hostname == "127.0.0.1" for address in addresses), "loopback only"
        self._addresses = list(addresses)

    async def serve_socket(self, request):
        socket = web.WebSocketResponse(timeout=1)
        await socket.prepare(request)
        hello = {"type": "hello", "num_connections": len(self.sockets) + 1}
        await socket.send_json({**hello, "connection_info": {"app_id": APP}})
        self.sockets.append(socket)
        awaited = self._awaited[socket] = {}
        try:
            async for frame in socket:
                ack = frame.json() if frame.type == aiohttp.WSMsgType.TEXT else {}
                if settle := awaited.pop(ack.get("envelope_id"), None):
                    settle(ack.get("payload") or {})
        finally:
            self.sockets[:] = [other for other in self.sockets if other is not socket]
            for settle in self._awaited.pop(socket).values():
                settle(None)
        return socket

    async def disconnect(self, *, warn):
        sockets, self.sockets[:] = list(self.sockets), []
        for socket in sockets:
            if warn:
                await socket.send_json({"type": "disconnect", "reason": "refresh_requested"})
            else:
                await socket.close()

    async def close(self):
        await asyncio.gather(*(socket.close() for socket in list(self._awaited)))

    async def send(self, request):
        targets = self._addresses or self.sockets
        assert targets, "No app is connected: await slack.connected(), or call slack.use_http(address)."
        turn = next(self._turns)
        started, outcome = time.perf_counter(), asyncio.get_running_loop().create_future()

        # An ack takes effect as it arrives, ahead of whatever the app sends next.
        def settle(answer):
            if not outcome.done():
                outcome.set_result(self._acknowledge(request, answer, started))

        carry = self._over_http if self._addresses else self._over_socket
        try:
            async with asyncio.timeout(self._deadline):
                await carry(targets[turn % len(targets)], request, f"envelope-{turn}", settle)
                await asyncio.shield(outcome)
        except TimeoutError, ConnectionError, aiohttp.ClientError:
            settle(None)
        return outcome.result()

    def _acknowledge(self, request, answer, started):
        call = self._traffic.record("ack", answer or {})
        try:
            if answer is None:
                raise RefusedError("operation_timeout", f"no ack for {request.kind}")
            request.on_ack(answer)
        except RefusedError as refusal:
            self._traffic.refuse(call, refusal)
        return Ack(request, call.error is None, call.arguments, call.at - started, call.order)

    async def _over_socket(self, socket, request, envelope_id, settle):
        is_event = request.kind == "events_api"
        envelope = {"envelope_id": envelope_id, "type": request.kind, "payload": request.payload}
        if is_event:
            envelope |= {
                "retry_attempt": request.retries,
                "retry_reason": "timeout" if request.retries else "",
            }
        self._awaited[socket][envelope_id] = settle
        await socket.send_json({**envelope, "accepts_response_payload": not is_event})

    async def _over_http(self, address, request, _envelope_id, settle):
        status, answer = await post_signed(address, request)
        settle(answer if status == 200 else None)


async def post_signed(address, request, *, secret=SIGNING_SECRET, age=0):
    """The status and answer for one HTTP request, signed with `secret` as if `age` seconds ago."""
    if request.kind == "events_api":
        body, content_type = json.dumps(request.payload), "application/json"
    else:
        form = {"payload": json.dumps(request.payload)} if request.kind == "interactive" else request.payload
        body, content_type = urlencode(form), "application/x-www-form-urlencoded"
    timestamp = str(int(time.time() - age))
    digest = hmac.new(secret.encode(), f"v0:{timestamp}:{body}".encode(), hashlib.sha256).hexdigest()
    headers = {
        "Content-Type": content_type,
        "X-Slack-Request-Timestamp": timestamp,
        "X-Slack-Signature": f"v0={digest}",
    }
    if request.retries:
        headers |= {"X-Slack-Retry-Num": str(request.retries), "X-Slack-Retry-Reason": "http_timeout"}
    async with aiohttp.request("POST", address, data=body, headers=headers, allow_redirects=False) as reply:
        text = await reply.text()
        if text and reply.content_type == "application/json":
            return reply.status, json.loads(text)
        return reply.status, {"text": text} if text else {}
