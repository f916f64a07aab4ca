"""How much each passage reads like an emergency, by the weights that scripts/emergencies learns.

A table of word weights and a small network that reads words in order make different mistakes, so their
scores are added. The table is the quicker, and settles the plainly ordinary passages alone.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from math import sqrt
from typing import TYPE_CHECKING, NamedTuple

from housecheck.maintenance.rules.lexicon import TABLES
from housecheck.maintenance.rules.passages import Passage, Token, features, passages, tokens
from housecheck.maintenance.rules.reading import Reading
from housecheck.maintenance.vocabulary import Category

if TYPE_CHECKING:
    from housecheck.maintenance.rules.network import Verdict

WORD_WEIGHTS = TABLES / "weights" / "words.tsv"
BIAS = "(always)"
UNSURE = "danger"
_PLAINLY_ORDINARY = -2.5
# Neighbouring sentences can explain a sentence away, but by no more than this.
_CONTEXT = 5.0
# The wrong kind could give unsafe steps, such as using a switch in a gas leak. The general ones never do.
_SURE_OF_KIND = 0.8
_CLEARLY_LIKELIER = 3.0


class Opinion(NamedTuple):
    score: float
    """Above zero is an emergency."""
    kind: str
    start: int
    end: int


def opinions(readings: Sequence[Reading]) -> list[list[Opinion]]:
    """For each report, one for each passage that is not plainly ordinary."""
    doubtful = [list(_doubtful(reading)) for reading in readings]
    verdicts = _consider([words for found in doubtful for *_, words in found])
    return [
        [_opinion(passage, by_words, verdicts[words]) for passage, by_words, words in found]
        for found in doubtful
    ]


def _doubtful(reading: Reading) -> Iterator[tuple[Passage, float, tuple[Token, ...]]]:
    weights = word_weights()
    for passage in passages(reading):
        found = features(reading, passage.start, passage.end)
        by_words = weights[BIAS] + sum(filter(None, map(weights.get, found))) * dilution(found)
        if by_words > _PLAINLY_ORDINARY:
            yield passage, by_words, tokens(reading, passage.start, passage.end)


def _opinion(passage: Passage, by_words: float, in_order: Verdict) -> Opinion:
    score = round(by_words + in_order.score - _CONTEXT * passage.out_of_context, 2)
    kind = in_order.kind if in_order.kind_share >= _SURE_OF_KIND else UNSURE
    return Opinion(score, kind, passage.start, passage.end)


def likely_trades(guesses: Sequence[tuple[Reading, Category]]) -> Iterator[Category]:
    """The trade that each report's opening reads like, if that is clearly likelier than the rules' guess."""
    openings = [_opening(reading) for reading, _ in guesses]
    verdicts = _consider(list(filter(None, openings)))
    for opening, (_, by_rule) in zip(openings, guesses, strict=True):
        trades = verdicts[opening].trades if opening else {by_rule: 0.0}
        best = max(trades, key=trades.__getitem__)
        yield best if trades[best] > trades[by_rule] + _CLEARLY_LIKELIER else by_rule


def _opening(reading: Reading) -> tuple[Token, ...]:
    first = next(passages(reading), None)
    return tokens(reading, first.start, first.end) if first else ()


def _consider(wordings: list[tuple[Token, ...]]) -> dict[tuple[Token, ...], Verdict]:
    if not wordings:
        return {}
    from housecheck.maintenance.rules.network import consider  # NumPy is slow to import.

    return consider(wordings)


def dilution(found: set[str]) -> float:
    """Each feature counts for less in a longer passage, so that many ordinary words add up to no alarm."""
    return 1 / sqrt(len(found) + 10)


@cache
def word_weights() -> dict[str, float]:
    lines = WORD_WEIGHTS.read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {feature: float(weight) for feature, weight in rows}
