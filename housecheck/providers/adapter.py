"""What the three adapters share: one request, one reply and one way to fail."""

from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from enum import StrEnum
from http import HTTPStatus
from typing import Any, Protocol

THINKING_TOKENS = 2000
"""Every provider counts thinking against the output limit, so each request allows this much more."""


class Problem(StrEnum):
    """Why a call failed, in our own words: a provider's error body may quote the prompt or the key."""

    KEY = "key rejected"
    MODEL = "model not found"
    REQUEST = "request rejected"
    TOO_LARGE = "too large for the key's limits"
    RATE = "rate limited"
    SERVER = "server error"
    UNREACHABLE = "unreachable"
    TIMEOUT = "timed out"
    TRUNCATED = "answer cut short"
    REFUSED = "refused to answer"
    INVALID = "answer not valid"


class CallError(Exception):
    def __init__(self, problem: Problem, retry_after: float | None = None) -> None:
        super().__init__(problem)
        self.problem = problem
        self.retry_after = retry_after


@dataclass(frozen=True)
class Request:
    instructions: str
    data: str
    schema: dict[str, Any]
    max_tokens: int
    grounded: bool = False
    jpeg_base64: str | None = None


@dataclass(frozen=True)
class Reply:
    text: str
    input_tokens: int
    output_tokens: int
    problem: Problem | None
    """Set when the stop reason says that the text is not a whole answer. Its tokens were still spent."""
    citations: tuple[str, ...] = ()


class Adapter(Protocol):
    """One vendor's SDK. Constructed in a worker thread; never retries and never times out by itself."""

    async def generate(self, request: Request) -> Reply:
        """The provider's reply, or `CallError`."""

    async def close(self) -> None: ...


_BY_STATUS: dict[int, Problem] = {
    HTTPStatus.UNAUTHORIZED: Problem.KEY,
    HTTPStatus.FORBIDDEN: Problem.KEY,
    HTTPStatus.NOT_FOUND: Problem.MODEL,
    HTTPStatus.REQUEST_TIMEOUT: Problem.SERVER,
    # Groq's answer when the prompt and the room for its reply exceed a minute's tokens.
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE: Problem.TOO_LARGE,
    HTTPStatus.TOO_MANY_REQUESTS: Problem.RATE,
}


def http_error(status: int, retry_after: str | None) -> CallError:
    otherwise = Problem.SERVER if status >= HTTPStatus.INTERNAL_SERVER_ERROR else Problem.REQUEST
    return CallError(_BY_STATUS.get(status, otherwise), _seconds(retry_after) if retry_after else None)


def _seconds(retry_after: str) -> float | None:
    """The header holds either a number of seconds or a date."""
    try:
        return max(0.0, float(retry_after))
    except ValueError:
        pass
    try:
        return max(0.0, (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds())
    except TypeError, ValueError:
        return None
