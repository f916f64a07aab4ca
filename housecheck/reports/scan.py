"""The wording of a scan's report, for Slack, the terminal, Markdown and PDF alike."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from housecheck.knowledge.record import Kind, Recommendation
from housecheck.labels.model import Level
from housecheck.people.profile import Expertise
from housecheck.reports.document import (
    Aside,
    Block,
    Bullets,
    Callout,
    Document,
    Heading,
    Line,
    Paragraph,
    Table,
    Tone,
    strong,
)
from housecheck.scans.advice import no_ban
from housecheck.scans.phrases import LEVEL_VERBS, allergen_name, listing, quote, sentence
from housecheck.scans.result import (
    RULES,
    AllergenFound,
    Ingredient,
    Reason,
    ScanResult,
    Topic,
    Verdict,
    Weight,
)
from housecheck.text import count, shorten

VERDICT_NAMES = {
    Verdict.AVOID: "Avoid",
    Verdict.CAUTION: "Caution",
    Verdict.CANNOT_TELL: "Cannot tell",
    Verdict.NOTHING_FOUND: "Nothing found",
}
_TONES: dict[Verdict, Tone] = {
    Verdict.AVOID: "danger",
    Verdict.CAUTION: "warning",
    Verdict.CANNOT_TELL: "warning",
    Verdict.NOTHING_FOUND: "good",
}
_CAUSES = {
    Topic.SKIN: "your skin type",
    Topic.READING: "part of the label could not be checked",
    Topic.PROFILE: "part of your profile was not understood",
    Topic.REVIEW: "this report failed its own checks",
}
_KINDS = {Kind.FOOD: "food", Kind.COSMETIC: "a cosmetic", Kind.BOTH: "either food or a cosmetic"}
# The scale's own word, SAFE, would promise too much.
_RECOMMENDATIONS = {
    Recommendation.SAFE: "",
    Recommendation.CAUTION: ", caution",
    Recommendation.AVOID: ", avoid",
}
_BEGINNER_NOTES = 3
_LONG_NOTE = 60
_NAMING = 3


def scan_document(result: ScanResult, *, full: bool = False) -> Document:
    """Short for a beginner. An expert, or `full`, also gets every note and the table of ingredients."""
    full = full or result.expertise is Expertise.EXPERT
    blocks = [
        *_verdict(result, full),
        *_other_allergens(result, full),
        *_notes(result, full),
        *(_ingredients(result) if full else _researched(result)),
        *_small_print(result, full),
    ]
    return Document(product_title(result, unnamed="Label scan"), blocks)


def product_title(result: ScanResult, *, unnamed: str) -> str:
    """Without a name, the first ingredients tell one report from the next. Unknown words may be private."""
    listed = [row for row in result.ingredients if row.parent is None]
    first = [shorten(row.text, 30) for row in takewhile(lambda row: row.verified, listed[:_NAMING])]
    opening = first and f"{', '.join(first)}{'…' * (len(listed) > len(first))}"
    return shorten(result.title or opening or unnamed, 120)


def headline(result: ScanResult) -> str:
    """The verdict and its cause in a few words, for a notification or a row of a batch."""
    name = VERDICT_NAMES[result.verdict]
    if result.error:
        return f"{name}: the label was not checked"
    if result.verdict is Verdict.NOTHING_FOUND:
        tip = next((each.subject for each in result.reasons if each.topic is Topic.SKIN), None)
        if tip:
            return f"{name} to avoid, with a tip for {tip}"
        return f"{name} for your profile" if result.checked_for else _for_nobody(result)
    deciding = [reason for reason in result.reasons if reason.weight is result.reasons[0].weight]
    return f"{name}: {shorten(listing(map(cause, deciding), most=4), 120)}"


def _for_nobody(result: ScanResult) -> str:
    """“Nothing found” must not head a label that has allergens, only because nobody said theirs."""
    found = []
    for level, verb in LEVEL_VERBS.items():
        if names := [allergen_name(each.allergen) for each in result.allergens if each.level is level]:
            found.append(f"{verb.lower()} {listing(names, most=5)}")
    if not found:
        return f"Nothing found: {no_ban(result.reasons)}, and no profile to check"
    return shorten(sentence("; ".join(found)).removesuffix("."), 140)


def cause(reason: Reason) -> str:
    """The reason in a few words, for a headline."""
    if reason.topic is Topic.ALLERGY:
        name = allergen_name(reason.subject or "")
        if reason.related:
            return f"something related to {name}"
        return name if reason.weight is Weight.STOP else f"possibly {name}"
    if reason.topic is Topic.DIET:
        return f"{'not' if reason.weight is Weight.STOP else 'possibly not'} {reason.subject}"
    if reason.topic is Topic.LAW:
        return f"{reason.subject} ({'banned' if reason.weight is Weight.STOP else 'a ban may apply'})"
    if reason.topic is Topic.HAZARD:
        return f"{reason.subject} (a hazard)"
    return _CAUSES[reason.topic]


def _leading(result: ScanResult) -> list[Reason]:
    """The reasons that stand with the verdict. General cautions do so only when there is nothing graver."""
    grave = [reason for reason in result.reasons if reason.weight not in (Weight.MIND, Weight.NOTE)]
    return grave or [reason for reason in result.reasons if reason.weight is Weight.MIND]


def _verdict(result: ScanResult, full: bool) -> Iterator[Block]:
    reasons = _leading(result)
    # With no profile, green would speak for allergies that nobody checked.
    tone = _TONES[result.verdict] if reasons or result.checked_for else "neutral"
    yield Callout(tone, headline(result), [_reason(reason, full) for reason in reasons])
    if result.explained_by == RULES:
        yield Paragraph(result.explanation)
    else:
        yield Paragraph([strong(f"Written by {result.explained_by}, a model: "), result.explanation])
    if _is_no_list(result):
        yield Paragraph("A product's name is not enough: give the ingredients on the pack, or its barcode.")
    if result.review.result == "escalated" and not result.error:
        gates = listing(gate.replace("_", " ") for gate in result.review.failed_gates)
        what = f"failed its review on {gates}" if gates else "could not be reviewed in full"
        yield Paragraph(
            [strong("Warning: "), f"this report {what}, so its explanation is the rule-written one."]
        )


def _is_no_list(result: ScanResult) -> bool:
    rows = result.ingredients
    unread = len(rows) <= 1 and not any(row.known for row in rows)
    return unread and result.verdict is Verdict.CANNOT_TELL and not (result.error or result.title)


def _reason(reason: Reason, full: bool) -> str:
    parts = [reason.text]
    if reason.detail and (full or reason.weight is not Weight.STOP):
        parts.append(reason.detail)
    if full and reason.citation and reason.citation not in reason.text:
        parts.append(f"({reason.citation})")
    return " ".join(parts)


def _other_allergens(result: ScanResult, full: bool) -> Iterator[Block]:
    raised = {reason.subject for reason in result.reasons if reason.weight in (Weight.STOP, Weight.CHECK)}
    others = [found for found in result.allergens if not found.in_profile and found.allergen not in raised]
    lines: list[Line] = []
    for level, verb in LEVEL_VERBS.items():
        by_evidence: dict[str, list[str]] = {}
        for found in others:
            if found.level is level:
                by_evidence.setdefault(_shown_by(found, full), []).append(allergen_name(found.allergen))
        if named := [listing(names, most=len(names)) + shown for shown, names in by_evidence.items()]:
            lines.append([strong(verb), f" {'; '.join(named)}."])
    if lines:
        yield Heading("Allergens outside your profile" if result.checked_for else "Allergens")
        yield Bullets(lines)


def _shown_by(found: AllergenFound, full: bool) -> str:
    first = found.evidence.split("; ")[0]
    if found.found_by != RULES:
        return f" ({quote(first)}, according to {found.found_by})"
    return "" if found.level is Level.MAY_CONTAIN and not full else f" ({quote(first)})"


def _notes(result: ScanResult, full: bool) -> Iterator[Block]:
    rest = result.reasons[len(_leading(result)) :]
    notes = [_reason(reason, full) for reason in rest]
    # A caution is never cut, nor a rule that may apply to this very product.
    needed = (place for place, each in enumerate(rest, 1) if each.weight is Weight.MIND or each.conditional)
    shown = max([_BEGINNER_NOTES, *needed])
    if not full and len(notes) > shown + 1:
        notes[shown:] = [f"{len(notes) - shown} more notes are in the expert report."]
    if notes:
        yield Heading("Worth knowing")
        yield Bullets(notes)


def _researched(result: ScanResult) -> Iterator[Block]:
    rows = {row.text: row for row in result.ingredients if row.known and not row.verified}
    if rows:
        yield Heading("From a model, not verified")
        yield Bullets([[strong(text), f": {row.purpose} ({row.source})."] for text, row in rows.items()])


def _ingredients(result: ScanResult) -> Iterator[Block]:
    if result.ingredients:
        yield Heading("Ingredients")
        first_with: dict[str, str] = {}
        rows = []
        for row in result.ingredients:
            notes = " ".join((*row.concerns, *(f"{rule}." for rule in row.regulation)))
            if notes in first_with:
                notes = f"As for {first_with[notes]}."
            elif len(notes) > _LONG_NOTE:
                first_with[notes] = shorten(row.text, 40)
            rows.append((*_row(row, result.ingredients), notes))
        yield Table(("Ingredient", "What it is", "Rating", "Notes"), rows, ("What it is", "Notes"))
        yield Aside("Ratings run from 1 to 10, where 10 is of least concern. They leave out your allergies.")


def _row(row: Ingredient, rows: Sequence[Ingredient]) -> Sequence[Line]:
    depth, parent = 0, row.parent
    while parent is not None:
        depth, parent = depth + 1, rows[parent].parent
    text = "› " * depth + shorten(row.text, 80)
    if not (row.known and row.name):
        return (text, [strong("Not recognised")], "")
    what = row.purpose or ""
    if not row.verified:
        what += f" ({row.source}, not verified)"
    elif row.name.lower() != row.text.lower():
        what = row.name if what.lower() in row.name.lower() else f"{row.name} · {what}"
    rating = f"{row.rating}/10{_RECOMMENDATIONS[row.recommendation]}" if row.recommendation else ""
    return (text, what, rating)


def _small_print(result: ScanResult, full: bool) -> Iterator[Block]:
    if result.error:
        return
    known = sum(row.verified for row in result.ingredients)
    law = f"{result.market.upper() if result.market else 'US and EU'} law"
    personal = f"for {listing(result.checked_for)}, and " if result.checked_for else ""
    yield Aside(
        f"Checked {personal}against {law}{f', on {result.checked_on}' * full}. "
        f"Read as {_KINDS[result.kind]}. "
        f"Recognised {known:,} of {count(len(result.ingredients), 'ingredient')}. "
        f"General risk, allergies aside: {result.risk}."
    )
    if result.provisional:
        yield Aside("This is the answer from the rules. A fuller answer follows.")
    if result.model_notes:
        yield Aside(" ".join((*result.model_notes, "The rule-made findings stand.")))
    if pages := [page for row in result.ingredients for page in row.citations]:
        yield Aside(f"Pages that the model cited: {' '.join(dict.fromkeys(pages))}")
    sources = "; ".join(f"{source.title}, {source.date} ({source.credit})" for source in result.sources)
    yield Aside(f"Sources: {sources}. Not medical advice.")
