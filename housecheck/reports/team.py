"""The answer to a team check, for the asker alone."""

from collections.abc import Iterator, Mapping

from housecheck.labels.model import Level
from housecheck.people.team_check import Clash, TeamAnswer
from housecheck.reports.document import Aside, Block, Bullets, Callout, Document, Heading, Paragraph, Tone
from housecheck.reports.product import provenance_blocks
from housecheck.reports.scan import VERDICT_NAMES, cause, product_title
from housecheck.scans.phrases import LEVEL_VERBS, allergen_name, listing, quote, sentence
from housecheck.scans.result import Verdict, Weight
from housecheck.text import count, shorten


def team_document(answer: TeamAnswer, names: Mapping[str, str]) -> Document:
    """`names` gives a name to show for each Slack id in the clashes."""
    lines = [_clash(clash, answer, names) for clash in answer.clashes]
    lines += [reason.text for reason in answer.scan.reasons if reason.weight is not Weight.NOTE]
    if answer.partly_checked:
        lines.append("Something that a member avoids could not be checked in full.")
    blocks: list[Block] = [
        Callout(_tone(answer), team_headline(answer), lines),
        Paragraph(_coverage(answer)),
        *_allergens(answer),
        *provenance_blocks(answer.scan),
        Aside("Only you see this. Please keep what it says about people to yourself. Not medical advice."),
    ]
    return Document(f"Team check: {product_title(answer.scan, unnamed='a label')}", blocks)


def team_headline(answer: TeamAnswer) -> str:
    if answer.verdict is Verdict.NOTHING_FOUND:
        return f"Nothing found for the {count(answer.covered, 'member')} covered"
    certain = answer.verdict is Verdict.AVOID
    causes = [_cause(clash) for clash in answer.clashes if clash.certain is certain]
    if answer.verdict is Verdict.CANNOT_TELL:
        causes = ["not everything could be checked" if answer.covered else "nobody here is covered"]
    elif certain or not causes:
        general = (each for each in answer.scan.reasons if each.weight is answer.scan.reasons[0].weight)
        causes += map(cause, general) if answer.scan.verdict is answer.verdict else ()
    return f"{VERDICT_NAMES[answer.verdict]}: {shorten(listing(causes, most=4), 120)}"


def _tone(answer: TeamAnswer) -> Tone:
    if answer.verdict is Verdict.NOTHING_FOUND:
        return "neutral" if answer.not_covered else "good"
    return "danger" if answer.verdict is Verdict.AVOID else "warning"


def _cause(clash: Clash) -> str:
    return f"{'' if clash.certain else 'possibly '}{'not ' if clash.is_diet else ''}{clash.subject}"


def _clash(clash: Clash, answer: TeamAnswer, names: Mapping[str, str]) -> str:
    evidence = {allergen_name(each.allergen): each.evidence for each in answer.scan.allergens}
    shown = f" ({quote(evidence[clash.subject])})" if clash.subject in evidence else ""
    people = listing(names.get(slack_id, slack_id) for slack_id in clash.named)
    return sentence(f"{_cause(clash)}{shown}: this matters to {people or 'someone here'}")


def _coverage(answer: TeamAnswer) -> str:
    everyone = count(answer.covered + answer.not_covered, "member")
    if not answer.not_covered:
        return f"Checked for {answer.covered:,} of {everyone}."
    return f"Not covered: {answer.not_covered:,} of {everyone}. Ask them, or show them the label."


def _allergens(answer: TeamAnswer) -> Iterator[Block]:
    found = {
        level: [each.allergen for each in answer.scan.allergens if each.level is level] for level in Level
    }
    lines = [
        f"{LEVEL_VERBS[level]} {listing(map(allergen_name, ids), most=20)}."
        for level, ids in found.items()
        if ids
    ]
    if lines:
        yield Heading("All allergens found")
        yield Bullets(lines)
