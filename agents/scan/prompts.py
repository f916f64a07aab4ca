"""What the scan asks of models, and the shapes of their answers."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Annotated

from pydantic import BaseModel, Field

from housecheck.knowledge.rating import concerns
from housecheck.knowledge.record import Kind, Origin
from housecheck.labels import ALLERGEN_NAMES
from housecheck.people.profile import Profile
from housecheck.providers.interface import Question, Role
from housecheck.providers.orders import gives_orders
from housecheck.scans.phrases import allergen_name
from housecheck.scans.result import ScanResult, Topic, Weight
from housecheck.text import shorten

MOST_WORDS = 60

_MOST_REASONS = 6
_MOST_NAMED = 3
_MAIN_INGREDIENTS = 5
_TOKENS_PER_INGREDIENT = 110
_LABELS_WORDS = re.compile(r"“[^“]*”")

_RESEARCH = """\
Describe each name from a product's ingredient list, in the order given. Copy the name exactly.
If it is not an ingredient that you know, set recognised to false: never guess from a similar name.
purpose: what it is and why it is used, in English, in at most 12 words. Never judge whether it is safe.
allergens: those it is usually made from.
concerns: only well-established ones, from: {tags}."""

_EXPLAIN = f"""\
Explain a finished check of a product's label to the person who asked, in English.
Write two or three calm sentences, at most {MOST_WORDS} words: what matters to them, why, and what to do.
The verdict and findings are final. Add no finding, and name everything in must_name.
A beginner gets everyday words; an expert gets the mechanism or the rule.
A label cannot prove absence: say "nothing found", never "safe", "free from" or "does not contain".
No medical advice, links or markup. If there is feedback, your last draft was rejected: mend it."""

_JUDGE = """\
Review an explanation of a label check against the check's own findings.
consistent: it agrees with the verdict, invents no finding and never implies that the product is safe.
tone_fits: it is calm, gives no medical advice and suits the reader.
problem: one sentence on what to mend, or empty."""


class Described(BaseModel):
    name: str
    recognised: bool
    purpose: str
    category: Kind
    origin: Origin | None
    allergens: list[Annotated[str, Field(json_schema_extra={"enum": [*ALLERGEN_NAMES]})]]
    concerns: list[str]
    confidence: float = Field(ge=0, le=1)


class Descriptions(BaseModel):
    ingredients: list[Described]


class Explanation(BaseModel):
    text: str


class Judgement(BaseModel):
    consistent: bool
    tone_fits: bool
    problem: str


@cache
def concern_tags() -> tuple[str, ...]:
    """Those that a model may give: none that would lend it an authority's name, or decide an AVOID."""
    return tuple(tag for tag, each in concerns().items() if not each.source and 1 <= each.weight <= 5)


def research_question(names: Sequence[str], kind: Kind) -> Question[Descriptions]:
    tags = [tag for tag in concern_tags() if kind is Kind.BOTH or concerns()[tag].kind in (kind, Kind.BOTH)]
    return Question(
        Role.RESEARCH,
        _RESEARCH.format(tags=" ".join(tags)),
        data={"product": _product(kind), "names": names},
        shape=Descriptions,
        max_tokens=_TOKENS_PER_INGREDIENT * (len(names) + 1),
        grounded=True,
    )


def explanation_question(
    report: ScanResult, profile: Profile, feedback: Sequence[str]
) -> Question[Explanation]:
    data = _brief(report, profile) | ({"feedback": feedback} if feedback else {})
    return Question(Role.EXPLAIN, _EXPLAIN, data=data, shape=Explanation, max_tokens=3 * MOST_WORDS)


def judgement_question(report: ScanResult, profile: Profile) -> Question[Judgement]:
    data = _brief(report, profile) | {"explanation": report.explanation}
    return Question(Role.JUDGE, _JUDGE, data=data, shape=Judgement, max_tokens=80)


def must_name(report: ScanResult) -> list[str]:
    """The allergies that decided the verdict."""
    subjects = (
        allergen_name(reason.subject)
        for reason in report.reasons
        if reason.topic is Topic.ALLERGY and reason.weight in (Weight.STOP, Weight.CHECK) and reason.subject
    )
    return list(dict.fromkeys(subjects))[:_MOST_NAMED]


def _brief(report: ScanResult, profile: Profile) -> dict[str, object]:
    """Of the person's allergies it holds only those that this label raised, and none of their own words."""
    findings = [
        shorten(reason.text, 200) if reason.topic is not Topic.PROFILE else "A profile entry is unclear."
        for reason in report.reasons
        if not gives_orders(" ".join(_LABELS_WORDS.findall(reason.text)), on_a_label=True)
    ]
    main = [f"{each.name}: {each.purpose}" for each in report.ingredients if each.source and each.verified]
    reader = (profile.expertise, profile.diet, profile.skin and f"{profile.skin} skin")
    return {
        "verdict": report.verdict,
        "product": _product(report.kind),
        "reader": ", ".join(filter(None, reader)),
        "allergies_checked": len(profile.allergies),
        "findings": findings[:_MOST_REASONS],
        "must_name": must_name(report),
        "main_ingredients": main[:_MAIN_INGREDIENTS],
    }


def _product(kind: Kind) -> str:
    return "food or cosmetic" if kind is Kind.BOTH else kind
