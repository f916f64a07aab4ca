"""How much each passage reads like an emergency, by the weights that scripts/emergencies learns.

A table of word weights and a small network that reads words in order make different mistakes, so their
scores are added. The table is the quicker, and settles the plainly ordinary passages alone.
"""

from collections.abc import Iterator
from functools import cache
from math import sqrt
from typing import TYPE_CHECKING, NamedTuple

from housecheck.maintenance.rules.lexicon import TABLES
from housecheck.maintenance.rules.passages import features, passages, tokens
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


def opinions(reading: Reading) -> Iterator[Opinion]:
    """One for each passage that is not plainly ordinary."""
    weights = word_weights()
    for start, end, out_of_context in passages(reading):
        found = features(reading, start, end)
        by_words = weights[BIAS] + sum(filter(None, map(weights.get, found))) * dilution(found)
        if by_words > _PLAINLY_ORDINARY:
            in_order = _consider(reading, start, end)
            score = round(by_words + in_order.score - _CONTEXT * out_of_context, 2)
            kind = in_order.kind if in_order.kind_share >= _SURE_OF_KIND else UNSURE
            yield Opinion(score, kind, start, end)


def likely_trade(reading: Reading, by_rule: Category) -> Category:
    """The trade that the report's opening reads like, if that is clearly likelier than the rules' guess."""
    opening = next(passages(reading), None)
    if not opening:
        return by_rule
    trades = _consider(reading, opening.start, opening.end).trades
    best = max(trades, key=trades.__getitem__)
    return best if trades[best] > trades[by_rule] + _CLEARLY_LIKELIER else by_rule


def _consider(reading: Reading, start: int, end: int) -> "Verdict":
    from housecheck.maintenance.rules.network import consider  # NumPy is slow to import.

    return consider(tokens(reading, start, end))


def dilution(found: set[str]) -> float:
    """Each feature counts for less in a longer passage, so that many ordinary words add up to no alarm."""
    return 1 / sqrt(len(found) + 10)


@cache
def word_weights() -> dict[str, float]:
    lines = WORD_WEIGHTS.read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {feature: float(weight) for feature, weight in rows}
