"""The record of what passed between Slack and the app, and the faults that a test switches on."""

import asyncio
import math
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from fnmatch import fnmatch


class RefusedError(Exception):
    """Slack's answer to a request that it will not carry out."""

    def __init__(self, code, detail=""):
        super().__init__(code, detail)
        self.code, self.detail = code, detail


def refuse_any(problems):
    if problems:
        raise RefusedError(problems[0].partition(":")[0], "; ".join(problems))


@dataclass
class Call:
    """Something that the app sent: a Web API method, or `ack`, `response_url`, `upload` or `download`."""

    method: str
    arguments: dict = field(repr=False)
    order: int
    at: float = field(default_factory=time.perf_counter, repr=False)
    error: str | None = None
    detail: str = ""


@dataclass
class _Fault:
    methods: str
    times: float
    status: int
    retry_after: int = 0
    after_acting: bool = False
    error: str = "service_unavailable"


class Faults:
    """Each takes a method's name, or a pattern such as `chat.*`."""

    def __init__(self):
        self._faults, self._delays, self._gates = [], {}, []

    def rate_limit(self, methods="*", *, times=1, retry_after=1):
        self._faults.append(_Fault(methods, times, 429, retry_after, error="ratelimited"))

    def outage(self, methods="*", *, times=math.inf):
        self._faults.append(_Fault(methods, times, 503))

    def refuse(self, methods, error, *, times=1):
        """Answer with one of Slack's errors, for a cause that lies with the workspace."""
        self._faults.append(_Fault(methods, times, 200, error=error))

    def lose_reply(self, methods="*", *, times=1):
        """Carry the call out, but answer 503, so the app cannot know that it worked."""
        self._faults.append(_Fault(methods, times, 503, after_acting=True))

    def delay(self, methods, seconds):
        self._delays[methods] = seconds

    @contextmanager
    def hold(self, methods="*"):
        """Keep calls waiting until the block ends. An ack that arrives meanwhile did not wait for them."""
        gate = asyncio.Event()
        self._gates.append((methods, gate))
        try:
            yield
        finally:
            gate.set()

    def clear(self):
        self._faults.clear()
        self._delays.clear()
        while self._gates:
            self._gates.pop()[1].set()

    async def meet(self, method):
        """Wait out this call's holds and delays, then give the fault that strikes it, if any."""
        for methods, gate in list(self._gates):
            if fnmatch(method, methods):
                await gate.wait()
        await asyncio.sleep(sum(wait for methods, wait in self._delays.items() if fnmatch(method, methods)))
        for fault in self._faults:
            if fault.times > 0 and fnmatch(method, fault.methods):
                fault.times -= 1
                return fault
        return None


class Traffic:
    def __init__(self):
        self.calls, self.refusals = [], []

    def record(self, method, arguments):
        self.calls.append(Call(method, arguments, order=len(self.calls)))
        return self.calls[-1]

    def refuse(self, call, refusal):
        call.error, call.detail = refusal.code, refusal.detail
        self.refusals.append(call)
