"""Whether two reports describe the same kind of job. Rules decide what they can, and meaning the rest."""

import re
from dataclasses import dataclass

from housecheck.maintenance.rules.intake import gist
from housecheck.maintenance.rules.lexicon import lexicon, singular
from housecheck.maintenance.rules.reading import Reading, read
from housecheck.maintenance.whereabouts import Whereabouts, whereabouts
from housecheck.text import fold

CLOSE_IN_MEANING = 0.61
SAME_THING = 0.8
"""Two pieces of furniture that wobble already reach 0.75."""
CLOSE_IN_WORDS = 0.6

# One concept each, but a printer is not a projector, nor a desk a chair.
_ASSORTMENTS = frozenset(
    {"equipment", "furniture", "fixture", "small_appliance", "grounds", "play_equipment"}
)
_FAILURES = "broken no_power no_light no_heat no_hot_water no_cool no_water no_flush"
# Each line holds what two people might say of one job.
_KINDRED = [
    frozenset(line.split())
    for line in (
        f"{_FAILURES} replace",
        "broken stuck no_open no_close no_lock",
        "broken crack smashed hole replace",
        "broken loose hanging",
        "blocked overflow weak",
        "blocked clean",
        "clean dirty stain",
        "no_cool warm hot",
        "no_heat no_hot_water cold",
        "leak wet",
        "noise buzz",
        "running wont_stop",
        "worn rot replace",
        "service inspect",
    )
]
_DANGLING = re.compile(r"( (?:in|on|at))?( the)?$")
_UPKEEP = frozenset({"service", "inspect", "install", "clean"})
_FILLER = frozenset(
    """. , a an the is are was were be been has have had it its in on at of to for and or by with from my our
    this that there need get getting keep very please again me number nearby onto relapse routine someone
    not all just too""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Job:
    subject: str | None
    name: str | None
    """The report's own word for the subject, where the concept covers an assortment of things."""
    things: frozenset[str]
    parts: frozenset[str]
    faults: frozenset[str]
    words: frozenset[str]
    where: Whereabouts
    wording: str
    """The report without its place, so that two faults in one kitchen do not look alike."""

    @property
    def recognised(self) -> bool:
        return self.subject is not None and self.name is None


def job_in(text: str, location: str | None) -> Job:
    where, unlabelled = whereabouts(text, location)
    groups = lexicon().groups
    reading = read(unlabelled)
    said = gist(unlabelled)
    names = _names(reading)
    wording = unlabelled
    for at, concept in enumerate(reading.concepts):
        if concept in groups["place"]:
            wording = wording.replace(reading.quote(at, at), "", 1)
    return Job(
        subject=said.subject,
        name=names.get(said.subject),
        things=reading.present & groups["thing"] | ({said.subject} if said.subject else set()),
        parts=reading.present & (groups["part"] | {"light", "door"}) - {said.subject, "display"},
        faults=said.faults,
        words=frozenset(names.get(each, each) for each in reading.concepts) - _FILLER - groups["place"],
        where=where,
        wording=_DANGLING.sub("", " ".join(wording.split())) or text,
    )


def by_rule(one: Job, other: Job) -> bool | None:
    """Whether they are the same kind of job, or None where the rules cannot tell."""
    if one.wording == other.wording:
        return True
    agree = _faults_agree(one, other)
    if agree is False:
        return False
    if one.subject and (one.subject, one.name) == (other.subject, other.name):
        unqualified = not (one.faults or other.faults) and one.parts == other.parts
        return True if agree or unqualified else None
    if agree and one.subject != other.subject and {one.subject, other.subject} <= one.things & other.things:
        return True
    unrelated = one.subject not in other.things and other.subject not in one.things
    return False if unrelated and one.recognised and other.recognised else None


def alike(one: Job, other: Job, cosine: float) -> bool:
    """`cosine` is how close their wordings are in meaning, or 0 if that is not known."""
    if (verdict := by_rule(one, other)) is not None:
        return verdict
    if one.name and other.name and one.name != other.name:
        return cosine >= SAME_THING
    if one.subject and (one.subject, one.parts) == (other.subject, other.parts):
        # One of them names no fault that we know. It may be the other's fault, but is hardly its upkeep.
        return _UPKEEP.isdisjoint(one.faults | other.faults) or cosine >= SAME_THING
    return cosine >= CLOSE_IN_MEANING or shared_words(one, other) >= CLOSE_IN_WORDS


def shared_words(one: Job, other: Job) -> float:
    return 2 * len(one.words & other.words) / max(len(one.words) + len(other.words), 1)


def _faults_agree(one: Job, other: Job) -> bool | None:
    if not (one.faults and other.faults):
        return None
    if one.parts and other.parts and one.parts.isdisjoint(other.parts):
        return None
    if one.faults & other.faults:
        return True
    return one.parts == other.parts and any(kin & one.faults and kin & other.faults for kin in _KINDRED)


def _names(reading: Reading) -> dict[str | None, str]:
    """The report's own word for each assortment. In "desk chair" the last word is the thing."""
    return {
        concept: singular(fold(reading.quote(at, at)).replace("-", ""))
        for at, concept in enumerate(reading.concepts)
        if concept in _ASSORTMENTS
    }
