"""What agents know about models. Importing this loads no vendor SDK."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from pydantic import BaseModel


class Role(StrEnum):
    """What a call is for. The role picks the preferred provider; any provider can serve any role."""

    RESEARCH = "research"
    EXPLAIN = "explain"
    JUDGE = "judge"
    READ_PHOTO = "read_photo"
    CLASSIFY = "classify"
    RECOMMEND = "recommend"
    SYNTHESIZE = "synthesize"


@dataclass(frozen=True)
class Question[Shape: BaseModel]:
    role: Role
    instructions: str
    """Our own words, sent as the system prompt."""
    data: object
    """Everything that people wrote, sent as JSON so that it cannot pass for instructions."""
    shape: type[Shape]
    max_tokens: int
    """The answer's size. Adapters add room for thinking."""
    grounded: bool = False
    jpeg: bytes | None = None


@dataclass(frozen=True)
class Answer[Shape: BaseModel]:
    value: Shape
    provider: str
    """Who really answered: `Gemini`, `Groq` or `Claude`."""
    citations: tuple[str, ...] = ()


class ModelCall(BaseModel):
    """One attempt on one provider, as kept in a result."""

    role: Role
    provider: str
    model: str
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float
    error: str | None = None


class ModelSession(Protocol):
    """The models as one run sees them: a shared deadline, and a ledger of every call."""

    calls: list[ModelCall]

    async def ask[Shape: BaseModel](self, question: Question[Shape]) -> Answer[Shape]:
        """A validated answer from the first provider that gives one, or `ModelError`."""
