"""One configured provider, as every run in this process shares it: its client, its slots and its health."""

import asyncio
import logging
import pkgutil
import threading
from time import monotonic

from pydantic import SecretStr

from housecheck.providers.adapter import Adapter, CallError, Problem, Reply, Request
from housecheck.providers.vendors import Vendor
from housecheck.turnstile import Turnstile

CONCURRENT_CALLS = 32
REST_SECONDS = 30
STRIKES = 3

_HOPELESS = (Problem.KEY, Problem.MODEL)
# A refusal or a bad answer is no strike: one person's odd label must not switch a provider off for all.
_OUTAGES = (Problem.SERVER, Problem.UNREACHABLE, Problem.TIMEOUT, Problem.RATE)
_LONGEST_HOLD_SECONDS = 3600

log = logging.getLogger(__name__)
# The SDKs share libraries with circular imports, which two threads cannot safely load at once.
_importing = threading.Lock()


class Provider:
    def __init__(
        self, vendor: Vendor, key: SecretStr, model: str, base_url: str | None, turnstile: Turnstile
    ) -> None:
        self.vendor = vendor
        self.model = model
        self.slots = asyncio.Semaphore(CONCURRENT_CALLS)
        self.held_until = 0.0
        """When its last Retry-After runs out."""
        self._key = key
        self._base_url = base_url
        self._loading: asyncio.Task[Adapter] | None = None
        self._line, self._turnstile = asyncio.Lock(), turnstile
        self._strikes = 0
        self._last_strike = 0.0
        self._rest: tuple[float, Problem] | None = None

    @property
    def resting_after(self) -> Problem | None:
        return self._rest[1] if self._rest and monotonic() < self._rest[0] else None

    async def load(self) -> Adapter:
        if not self._loading:
            self._loading = asyncio.create_task(asyncio.to_thread(self._build_adapter))
        return await asyncio.shield(self._loading)

    async def generate(self, request: Request, seconds: float) -> Reply:
        """One attempt, given `seconds` once the SDK is loaded. Raises `CallError` and nothing else."""
        started = monotonic()
        try:
            reply = await self._send(request, seconds)
        except CallError as error:
            self._note_failure(error, started)
            raise
        self._strikes, self._rest = 0, None
        return reply

    async def close(self) -> None:
        if self._loading:
            loading, self._loading = self._loading, None
            await asyncio.wait([loading])
            if not loading.cancelled() and not loading.exception():
                await loading.result().close()

    def _build_adapter(self) -> Adapter:
        key = self._key.get_secret_value().strip()
        # An HTTP library would quote such a key in its error message.
        if not (key and key.isascii() and key.isprintable()):
            raise CallError(Problem.KEY)
        with _importing:
            adapter: Adapter = pkgutil.resolve_name(self.vendor.adapter)(key, self.model, self._base_url)
        return adapter

    async def _send(self, request: Request, seconds: float) -> Reply:
        problem = Problem.UNREACHABLE
        try:
            adapter = await self.load()
            # An SDK takes milliseconds to build a request. One at a time, the event loop runs in between.
            async with self._line:
                await self._turnstile.next_turn()
            problem = Problem.INVALID
            async with asyncio.timeout(seconds):
                return await adapter.generate(request)
        except CallError:
            raise
        except TimeoutError:
            raise CallError(Problem.TIMEOUT) from None
        except Exception as error:
            # The SDKs trust a 200, so a proxy's sign-in page surfaces as any kind of exception.
            log.warning("%s's client raised %s", self.vendor.name, type(error).__name__)
            raise CallError(problem) from None

    def _note_failure(self, error: CallError, started: float) -> None:
        now = monotonic()
        if error.retry_after is not None:
            self.held_until = max(self.held_until, now + min(error.retry_after, _LONGEST_HOLD_SECONDS))
        # Calls that were in flight together count once, so that one blip does not bring a rest.
        elif error.problem in _OUTAGES and started >= self._last_strike:
            self._strikes += 1
            self._last_strike = now
        if error.problem in _HOPELESS or (error.problem in _OUTAGES and self._strikes >= STRIKES):
            if not self.resting_after:
                log.warning("%s rests for %d s: %s", self.vendor.name, REST_SECONDS, error.problem)
            self._rest = (now + REST_SECONDS, error.problem)
