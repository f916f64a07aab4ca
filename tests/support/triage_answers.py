"""What the stand-in providers answer in a triage: as long as our prompts allow."""

from agents.triage.classifier import Sorting
from agents.triage.specialists import Recommendations
from agents.triage.synthesizer import Opening

ACTION = "Isolate the unit, inspect the worn fitting closely, replace it and then test it under normal load."
WHY = "Left alone, it will worsen and damage the surrounding building fabric."
OPENING = (
    "Start with {first}, since it carries the most risk and other work depends on it. Book the remaining "
    "professional jobs together where one trade can cover them in a single visit, which saves call-out fees. "
    "The smaller jobs suit a spare afternoon. Look again at anything put off before the weather turns and "
    "small faults grow into larger ones."
)


def recommendation(item_id, **changes):
    usual = {"action": ACTION, "why": WHY, "sure": 0.8, "pro": True, "time": "1-2 h", "low": 120, "high": 350}
    return {"id": item_id, **usual, **changes}


def sorting(**lists):
    names = ("urgent_and_important", "urgent_only", "important_only", "neither", "trades")
    return {name: list(lists.get(name, ())) for name in names}


def answer_triage(stand_in):
    stand_in.respond(Sorting, lambda data: sorting(important_only=data["reports"]))
    stand_in.respond(Recommendations, lambda data: {"items": list(map(recommendation, data["repairs"]))})
    stand_in.respond(Opening, lambda data: {"text": OPENING.format(first=data[0][0])})
