"""A small recurrent network (a two-way GRU) that reads a passage's words in order.

Its word vectors began as those of a pretrained model, so a word that no training report used still
resembles its neighbours in meaning. scripts/emergencies/network.py is the same network, for training.
"""

from dataclasses import dataclass
from functools import cache, lru_cache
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


@lru_cache(maxsize=4096)
def consider(tokens: tuple[Token, ...]) -> Verdict:
    network = stored_network()
    weights = network.weights
    rows = [[network.rows.get(name, 0) for name in token] for token in tokens]
    summary = _read_both_ways(weights["vectors"][rows].sum(axis=1), weights)
    hidden = np.maximum(summary @ weights["hidden"] + weights["hidden_bias"], 0)
    output = hidden @ weights["output"] + weights["output_bias"]
    calm, kinds, trades = output[0], output[1 : -len(Category)], output[-len(Category) :]
    danger = np.logaddexp.reduce(kinds)
    return Verdict(
        score=float(danger - calm),
        kind=network.kinds[kinds.argmax()],
        kind_share=float(np.exp(kinds.max() - danger)),
        trades=dict(zip(Category, trades.tolist(), strict=True)),
    )


def _read_both_ways(words: _Floats, weights: dict[str, _Floats]) -> _Floats:
    """The highest value that each unit reached. Half of the units read the words backwards."""
    carry, carry_bias = weights["carry"], weights["carry_bias"]
    units = len(carry)
    inputs = np.hstack([words, words[::-1]]) @ weights["input"] + weights["input_bias"]
    state = np.zeros(units, np.float32)
    states = []
    for to_gates, to_fresh in zip(inputs[:, :-units], inputs[:, -units:], strict=True):
        carried = state @ carry + carry_bias
        gates = _HALF + _HALF * np.tanh(_HALF * (to_gates + carried[:-units]))
        fresh = np.tanh(to_fresh + gates[:units] * carried[-units:])
        state = fresh + gates[units:] * (state - fresh)
        states.append(state)
    highest: _Floats = np.max(states, axis=0)
    return highest
