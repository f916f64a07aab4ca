"""A stand-in for Gemini, Groq and Claude on loopback, for the real SDKs to talk to.

In a test, the `stand_in` fixture starts one. No key is set until the test asks:

    stand_in.use(GEMINI, GROQ)        # sets their variables, for this process and its children; () is all
    stand_in.respond(Explanation, lambda data: {"text": f"{len(data['names'])} ingredients"})
    stand_in.fail(GEMINI, "429", times=1)
    ...
    assert [request.provider for request in stand_in.asked(Explanation)] == [GEMINI, GROQ]

In a benchmark:

    with StandIn(latency=True) as stand_in:
        os.environ.update(stand_in.environment())

A responder gets the question's `data` and returns a dict, a model, or a string to send as it is. It runs on
the request's own thread, so it may block on a `threading.Event` to hold an answer back.
"""

import json
import re
import threading
import time
from dataclasses import dataclass

from pydantic_core import to_json

from tests.support.loopback import Loopback
from tests.support.provider_wires import CLAUDE, GEMINI, GROQ, WIRES, Asked, RejectedError, Written, tokens

PROVIDERS = (GEMINI, GROQ, CLAUDE)
FAULTS = ("401", "404", "429", "500", "hang", "truncation", "refusal", "junk")
RARER_FAULTS = ("413", "blocked", "only thought", "html", "disconnect")
"""`blocked` refuses the prompt itself, `only thought` leaves no room to answer, `html` is a proxy's."""

BASE_SECONDS = 0.4
SECONDS_PER_TOKEN = 0.005
GROUNDING_SECONDS = 1.0


@dataclass
class _Fault:
    kind: str
    times: float
    retry_after: object
    shape: str | None


class StandIn(Loopback):
    def __init__(self, *, latency=False, setenv=None):
        self.latency = latency
        self.requests: list[Asked] = []
        """Every well-formed request, in order of arrival."""
        self.mistakes: list[str] = []
        """Requests that the real service would call malformed, and responders that are missing or raised."""
        self.citations = ["https://example.org/source"]
        self.most_at_once = 0
        self._at_once = 0
        self._setenv = setenv
        self._responders = {"Ready": lambda data: {"ready": True}}
        self._faults = {}
        self._lock = threading.Lock()

    def environment(self, *providers):
        """Keys for `providers` (default: all), and every SDK's base URL."""
        keys = {WIRES[name].key_variable: WIRES[name].key for name in providers or PROVIDERS}
        return keys | {wire.url_variable: self.url for wire in WIRES.values()}

    def use(self, *providers):
        for name, value in self.environment(*providers).items():
            self._setenv(name, value)

    @property
    def keys(self):
        return [wire.key for wire in WIRES.values()]

    def respond(self, shape, responder):
        self._responders[_title(shape)] = responder

    def fail(self, provider, kind, *, times=float("inf"), retry_after=60, shape=None):
        """Break `provider`, for one answer shape or all. The default Retry-After is too long to wait for."""
        assert kind in (*FAULTS, *RARER_FAULTS)
        self._faults[provider] = _Fault(kind, times, retry_after, shape and _title(shape))

    def mend(self):
        self._faults.clear()

    def asked(self, shape):
        return [request for request in self.requests if request.shape == _title(shape)]

    @property
    def tokens(self):
        return sum(request.input_tokens + request.output_tokens for request in self.requests)

    def serve(self, method, target, headers, body):
        path = target.partition("?")[0]
        wire = next((wire for wire in WIRES.values() if re.fullmatch(wire.path, path)), None)
        if not wire:
            self.mistakes.append(f"No provider serves {path}")
            return 404, {}, {}
        try:
            asked = wire.read(headers, json.loads(body) | re.fullmatch(wire.path, path).groupdict())
        except RejectedError as error:
            if error.malformed:
                self.mistakes.append(f"{wire.name}: {error}")
            return error.status, {}, wire.error(error.status, str(error))
        with self._lock:
            self.requests.append(asked)
            fault = self._take_fault(asked)
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        try:
            return self._answer(wire, asked, fault)
        except Exception as error:
            self.mistakes.append(f"The responder for {asked.shape} is missing or raised {error!r}")
            return 500, {}, wire.error(500, "No answer")
        finally:
            with self._lock:
                self._at_once -= 1

    def _take_fault(self, asked):
        fault = self._faults.get(asked.provider)
        if not fault or fault.times <= 0 or fault.shape not in (None, asked.shape):
            return None
        fault.times -= 1
        asked.fault = fault.kind
        return fault

    def _answer(self, wire, asked, fault):
        if asked.fault == "hang":
            self.stopping.wait()
        if asked.fault in ("hang", "disconnect"):
            return None
        if asked.fault == "html":
            return 200, {"content-type": "text/html"}, b"<html>Sign in to use this network</html>"
        if fault and fault.kind.isdigit():
            # Real error bodies can quote the key and the prompt, so these do.
            status, message = int(fault.kind), f"Failed for key {wire.key} on {asked.data}"
            if status == 429 and fault.retry_after is not None:
                return status, *wire.slow_down(message, fault.retry_after)
            return status, {}, wire.error(status, message)
        written = self._write(asked)
        asked.output_tokens = tokens(written.text)
        if self.latency:
            seconds = BASE_SECONDS + SECONDS_PER_TOKEN * asked.output_tokens
            self.stopping.wait(asked.at + seconds + GROUNDING_SECONDS * asked.grounded - time.monotonic())
        return 200, {}, wire.reply(asked, written)

    def _write(self, asked):
        if asked.fault == "refusal":
            return Written("I can't help with that.", "refused")
        if asked.fault == "blocked":
            return Written("", "blocked")
        if asked.fault == "only thought":
            return Written("", "truncated")
        if asked.fault == "junk":
            return Written("Sure! SAFE TO USE, no known concerns. APPROVED {", "finished")
        answer = self._responders[asked.shape](asked.data)
        text = answer if isinstance(answer, str) else to_json(answer).decode()
        if asked.fault == "truncation":
            return Written(text[: len(text) // 2], "truncated")
        if tokens(text) > asked.max_tokens:
            return Written(text[: asked.max_tokens * 4], "truncated")
        return Written(text, "finished", self.citations if asked.grounded else ())


def _title(shape):
    return shape if isinstance(shape, str) else shape.model_config.get("title") or shape.__name__
