"""Puts the facts about a label and one person's profile together into a result."""

from collections.abc import Iterable, Iterator
from datetime import date

from housecheck.knowledge.base import Knowledge
from housecheck.knowledge.record import Kind
from housecheck.people.profile import Expertise, Profile
from housecheck.scans.advice import advice
from housecheck.scans.allergies import Allergies
from housecheck.scans.appraisal import Appraisal
from housecheck.scans.diet import diet_reasons
from housecheck.scans.facts import Facts
from housecheck.scans.phrases import quote, quotes
from housecheck.scans.request import ScanRequest
from housecheck.scans.result import RULES, Reason, Review, Risk, ScanResult, Topic, Verdict, Weight
from housecheck.scans.verdict import heaviest_first, risk_of, verdict_of
from housecheck.scans.watchlist import Watchlist, watchlist_for
from housecheck.text import printable

_UNREVIEWED = Review(result="escalated")
_MOST_UNKNOWN_NAMED = 10


def assess(request: ScanRequest, facts: Facts, knowledge: Knowledge, today: date) -> ScanResult:
    profile = request.profile
    watchlist = watchlist_for(profile, knowledge)
    allergies = Allergies(facts, watchlist, profile.market)
    appraisal = Appraisal(facts, profile, today)
    ingredients = appraisal.ingredients()
    checked_for = _checked_for(profile, watchlist)
    every_remark = profile.expertise is Expertise.EXPERT or not (checked_for or facts.kind is Kind.COSMETIC)
    reasons = heaviest_first(
        (
            *allergies.reasons(every_remark=every_remark),
            *(diet_reasons(facts, profile.diet) if profile.diet else ()),
            *appraisal.reasons(),
            *_gaps(facts, unconfirmed=request.unconfirmed),
            *(Reason(weight=Weight.GAP, topic=Topic.PROFILE, text=notice) for notice in watchlist.notices),
        )
    )
    return ScanResult(
        id=request.id or "",
        verdict=verdict_of(reasons),
        risk=risk_of(ingredients, read_whole=not (request.unconfirmed or facts.label.doubts)),
        allergens=allergies.found(),
        ingredients=ingredients,
        review=_UNREVIEWED,
        reasons=reasons,
        explanation=advice(reasons, personal=bool(checked_for), market=profile.market),
        title=request.title,
        label=printable(request.text),
        unconfirmed=request.unconfirmed,
        kind=facts.kind,
        market=profile.market,
        expertise=profile.expertise,
        checked_for=checked_for,
        checked_on=today,
        sources=tuple(knowledge.sources()),
    )


def with_reasons(result: ScanResult, more: Iterable[Reason]) -> ScanResult:
    """The result with more reasons, and with the verdict and the rule-written explanation that follow."""
    reasons = heaviest_first((*result.reasons, *more))
    explanation = advice(reasons, personal=bool(result.checked_for), market=result.market)
    changes = {"reasons": reasons, "explanation": explanation, "explained_by": RULES}
    return result.model_copy(update={"verdict": verdict_of(reasons), **changes})


def failure(row_id: str, error: str, today: date) -> ScanResult:
    """Stands in for a row of a batch that could not be scanned."""
    return ScanResult(
        id=row_id,
        verdict=Verdict.CANNOT_TELL,
        risk=Risk.UNKNOWN,
        allergens=(),
        ingredients=(),
        review=_UNREVIEWED,
        reasons=(_gap(error),),
        explanation="This label was not checked.",
        error=error,
        checked_on=today,
    )


def _gaps(facts: Facts, *, unconfirmed: bool) -> Iterator[Reason]:
    if unconfirmed:
        yield _gap("The text was read from a photo, and words may be missing. Compare it with the pack.")
    yield from map(_gap, facts.label.doubts)
    if unknown := facts.unknown:
        yield _gap(f"Not recognised: {quotes(unknown, most=_MOST_UNKNOWN_NAMED)}.")
    if unverified := [entry.text for _, entry, record in facts.identified() if not record.verified]:
        yield _gap(
            f"Known only from a model, and not verified: {quotes(unverified, most=_MOST_UNKNOWN_NAMED)}."
        )
    for text, other in facts.suggestions.items():
        note = f"{quote(text)} resembles {quote(other)}, which may be a different substance."
        yield Reason(weight=Weight.NOTE, topic=Topic.READING, text=note)


def _gap(text: str) -> Reason:
    return Reason(weight=Weight.GAP, topic=Topic.READING, text=text)


def _checked_for(profile: Profile, watchlist: Watchlist) -> tuple[str, ...]:
    others = (profile.diet and f"a {profile.diet} diet", profile.skin and f"{profile.skin} skin")
    return (*watchlist.names, *filter(None, others))
