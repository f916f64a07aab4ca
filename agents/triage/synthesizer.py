"""Writes the plan's opening. Code writes the plan itself and the decision record, whoever opens it."""

import re
from dataclasses import dataclass

from pydantic import BaseModel

from housecheck.errors import ModelError
from housecheck.maintenance.items import BY_RULES, ITEM_ID
from housecheck.maintenance.runs.model import Decision, Run, RunItem
from housecheck.providers.interface import ModelSession, Question, Role
from housecheck.providers.orders import gives_orders
from housecheck.providers.prose import is_plain
from housecheck.reports.plan import plan_in_brief
from housecheck.text import shorten

_ITEMS_SENT = 15
_LONGEST = 900
_INSTRUCTIONS = """You open a building's repair plan for a busy manager, in 60 words at most of plain text.
Say what to do first and why, and what can share one visit. Name items by id, emergencies first. Items are \
[id, priority, state, job], most pressing first. Keep to the decisions given. A table with costs follows \
your text, so give no totals."""
_SENTENCE = re.compile(r"(?<=[.!?;])\s+")
_CLAIMS = {
    Decision.APPROVED: re.compile(r"\bapproved\b", re.IGNORECASE),
    Decision.DEFERRED: re.compile(r"\bdeferred\b", re.IGNORECASE),
}
_REASSURING = re.compile(
    r"\b(no (real )?(danger|emergenc\w+|risk|rush)|nothing (is )?urgent|not urgent|can wait|harmless|ignore"
    r"|is safe|false alarm|all clear)\b",
    re.IGNORECASE,
)


class Opening(BaseModel):
    text: str


@dataclass(frozen=True)
class Synthesis:
    summary: str
    by: str
    notes: tuple[str, ...] = ()


async def synthesize(models: ModelSession | None, run: Run) -> Synthesis:
    if not models or not run.items:
        return Synthesis(plan_in_brief(run), BY_RULES)
    data = [_line(item) for item in run.items[:_ITEMS_SENT]]
    try:
        answer = await models.ask(Question(Role.SYNTHESIZE, _INSTRUCTIONS, data, Opening, 250))
    except ModelError as error:
        note = f"A model was unavailable, so the rules wrote the summary. {error}"
    else:
        if not (fault := _fault(answer.value.text, run)):
            return Synthesis(" ".join(answer.value.text.split()), answer.provider)
        note = f"{answer.provider} was overruled: its summary {fault}; the rules wrote this one."
    return Synthesis(plan_in_brief(run), BY_RULES, (note,))


def _line(item: RunItem) -> tuple[str, str, str, str]:
    return (
        item.id,
        "EMERGENCY" if item.emergency else item.quadrant,
        item.decision or ("undecided" if item.pending else item.status),
        shorten(item.action if gives_orders(item.title) else item.title, 100),
    )


def _fault(text: str, run: Run) -> str | None:
    by_id = {item.id: item for item in run.items}
    named = set(ITEM_ID.findall(text))
    if not text.strip() or len(text) > _LONGEST or not is_plain(text):
        return "was empty, too long, or held a link, a mention or markup"
    if not named or named - by_id.keys():
        return "named no item, or one that is not in this run"
    emergencies = {item.id for item in run.items[:_ITEMS_SENT] if item.emergency}
    if emergencies and not named & emergencies:
        return "left out an emergency"
    for sentence in _SENTENCE.split(text):
        about = [by_id[id_] for id_ in ITEM_ID.findall(sentence)]
        claimed = {decision for decision, word in _CLAIMS.items() if word.search(sentence)}
        if about and claimed - {item.decision for item in about}:
            return "misstated a decision"
        if emergencies and _REASSURING.search(sentence) and (not about or any(i.emergency for i in about)):
            return "played down an emergency"
    return None
