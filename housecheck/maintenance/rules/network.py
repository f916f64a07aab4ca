"""A small recurrent network (a two-way GRU) that reads a passage's words in order.

Its word vectors began as those of a pretrained model, so a word that no training report used still
resembles its neighbours in meaning. scripts/emergencies/network.py is the same network, for training.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import batched
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from housecheck.maintenance.rules.lexicon import TABLES
from housecheck.maintenance.rules.passages import Token
from housecheck.maintenance.vocabulary import Category

NETWORK = TABLES / "weights" / "network.npz"
_Floats = NDArray[np.float32]
# An array, because NumPy converts a plain number again at every step.
_HALF = np.array(0.5, np.float32)
_PASSAGES_AT_ONCE = 32
_Passage = tuple[Token, ...]


class Verdict(NamedTuple):
    score: float
    """The log odds of an emergency."""
    kind: str
    kind_share: float
    """How likely that kind is, if this is an emergency."""
    trades: dict[Category, float]
    """Log odds, to compare with each other."""


@dataclass(frozen=True)
class _Network:
    rows: dict[str, int]
    """Each name's row of `vectors`. Row 0 stands for any other."""
    kinds: list[str]
    weights: dict[str, _Floats]


@cache
def stored_network() -> _Network:
    with np.load(NETWORK) as file:
        stored = dict(file)
    rows = {name: row for row, name in enumerate(stored.pop("names").tobytes().decode().split("\n"))}
    kinds = stored.pop("kinds").tolist()
    return _Network(rows, kinds, {name: array.astype(np.float32) for name, array in stored.items()})


def consider(passages: Iterable[_Passage]) -> dict[_Passage, Verdict]:
    """Passages of about one length are read side by side, in a fraction of the time that each takes alone."""
    waiting = sorted(dict.fromkeys(passages), key=len)
    batches = batched(waiting, _PASSAGES_AT_ONCE, strict=False)
    return dict(zip(waiting, (verdict for batch in batches for verdict in _verdicts(batch)), strict=True))


def _verdicts(passages: Sequence[_Passage]) -> Iterator[Verdict]:
    network = stored_network()
    weights = network.weights
    hidden = np.maximum(_read_both_ways(passages, network) @ weights["hidden"] + weights["hidden_bias"], 0)
    for output in hidden @ weights["output"] + weights["output_bias"]:
        calm, kinds, trades = output[0], output[1 : -len(Category)], output[-len(Category) :]
        danger = np.logaddexp.reduce(kinds)
        yield Verdict(
            score=float(danger - calm),
            kind=network.kinds[kinds.argmax()],
            kind_share=float(np.exp(kinds.max() - danger)),
            trades=dict(zip(Category, trades.tolist(), strict=True)),
        )


def _read_both_ways(passages: Sequence[_Passage], network: _Network) -> _Floats:
    """For each passage, the highest value that each unit reached. Half of the units read it backwards."""
    carry, carry_bias = network.weights["carry"], network.weights["carry_bias"]
    units = len(carry)
    inputs = _inputs(passages, network)
    state = np.zeros((len(passages), units), np.float32)
    states = []
    for to_gates, to_fresh in zip(inputs[..., :-units], inputs[..., -units:], strict=True):
        carried = state @ carry + carry_bias
        gates = _HALF + _HALF * np.tanh(_HALF * (to_gates + carried[:, :-units]))
        fresh = np.tanh(to_fresh + gates[:, :units] * carried[:, -units:])
        state = fresh + gates[:, units:] * (state - fresh)
        states.append(state)
    highest: _Floats = np.max(states, axis=0)
    return highest


def _inputs(passages: Sequence[_Passage], network: _Network) -> _Floats:
    """By word, then by passage. Past a passage's end they are infinite, so its gates keep its last state."""
    weights = network.weights
    inputs = np.full((max(map(len, passages)), len(passages), len(weights["input_bias"])), np.inf, np.float32)
    for place, tokens in enumerate(passages):
        rows = [[network.rows.get(name, 0) for name in token] for token in tokens]
        words = weights["vectors"][rows].sum(axis=1)
        inputs[: len(words), place] = (
            np.hstack([words, words[::-1]]) @ weights["input"] + weights["input_bias"]
        )
    return inputs
