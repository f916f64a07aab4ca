"""One specialist per trade. Written playbooks advise at once; a model then fits the advice to the item."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import ceil

from pydantic import BaseModel

from agents.triage.consulting import describe
from housecheck.errors import ModelError
from housecheck.maintenance.items import Item
from housecheck.maintenance.rules.playbooks import advise
from housecheck.maintenance.vocabulary import Advice, Category
from housecheck.providers.interface import ModelSession, Question, Role
from housecheck.providers.prose import is_plain

# Time goes with the length of an answer, so a run spreads its items over about this many parallel calls.
_CALLS_PER_RUN = 16
_SMALLEST_CHUNK = 2
_TOKENS_PER_ITEM = 130
_LONGEST_SENTENCE = 400
_HIGHEST_COST = 1_000_000
_SURE_PLAYBOOK = 0.5
_EXPERTS = {
    Category.HVAC: "HVAC engineer",
    Category.PLUMBING: "plumber",
    Category.ELECTRICAL: "electrician",
    Category.APPLIANCE: "appliance technician",
    Category.GENERAL: "builder",
}
# Every call pays for these words again.
_INSTRUCTIONS = """As a senior {expert}, advise on each id in plain text.
action: next step, max 18 words. why: risk of waiting, max 12. sure: confidence, 0-1. \
pro: needs a professional, as gas, mains wiring, refrigerant and `needs_pro` do. \
time: like "1-2 h". low, high: total US$."""


class Recommendation(BaseModel):
    id: str
    action: str
    why: str
    sure: float
    pro: bool
    time: str
    low: int
    high: int


class Recommendations(BaseModel):
    items: list[Recommendation]


@dataclass
class Consultation:
    advice: dict[str, Advice] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def from_playbook(item: Item) -> Advice:
    return advise(item.text, item.category, item.hazard)


def chunk_size(items_in_run: int) -> int:
    return max(_SMALLEST_CHUNK, ceil(items_in_run / _CALLS_PER_RUN))


async def consult(models: ModelSession, category: Category, items: Sequence[Item], size: int) -> Consultation:
    """A model's advice on as many of one trade's `items` as it answers soundly."""
    result = Consultation()
    chunks = ceil(len(items) / size)
    await asyncio.gather(*(_consult_chunk(models, category, items[n::chunks], result) for n in range(chunks)))
    return result


async def _consult_chunk(
    models: ModelSession, category: Category, items: Sequence[Item], result: Consultation
) -> None:
    written = {item.id: from_playbook(item) for item in items}
    needs_pro = [
        id_ for id_, each in written.items() if each.professional and each.confidence >= _SURE_PLAYBOOK
    ]
    question = Question(
        Role.RECOMMEND,
        _INSTRUCTIONS.format(expert=_EXPERTS[category]),
        {"repairs": {item.id: describe(item) for item in items}}
        | ({"needs_pro": needs_pro} if needs_pro else {}),
        Recommendations,
        _TOKENS_PER_ITEM * len(items),
    )
    try:
        answer = await models.ask(question)
    except ModelError as error:
        result.notes.append(f"A model was unavailable, so playbooks advised instead. {error}")
        return
    overruled = f"{answer.provider} was overruled: it {{}}; playbooks advised instead."
    ids = [each.id for each in answer.value.items]
    if sorted(ids) != sorted(written):
        result.notes.append(overruled.format("invented, repeated or left out item ids"))
    for each in answer.value.items:
        if each.id not in written or ids.count(each.id) > 1:
            continue
        if not _is_sound(each):
            result.notes.append(overruled.format("gave advice that failed our checks"))
        elif each.id in needs_pro and not each.pro:
            result.notes.append(overruled.format("called a professional's job do-it-yourself"))
            result.advice[each.id] = written[each.id]
        else:
            result.advice[each.id] = _as_advice(each, answer.provider, written)


def _is_sound(each: Recommendation) -> bool:
    texts = (each.action, each.why, each.time)
    return (
        all(text.strip() and len(text) <= _LONGEST_SENTENCE and is_plain(text) for text in texts)
        and 0 <= each.sure <= 1
        and 0 <= each.low <= each.high <= _HIGHEST_COST
    )


def _as_advice(each: Recommendation, provider: str, written: Mapping[str, Advice]) -> Advice:
    return Advice(
        action=each.action,
        rationale=each.why,
        confidence=each.sure,
        professional=each.pro,
        effort=each.time,
        cost_low=each.low,
        cost_high=each.high,
        advised_by=provider,
        playbook=written[each.id].playbook,
    )
