"""Trains the network that housecheck/maintenance/rules/network.py runs."""

import random
from itertools import groupby

import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from transformers import AutoModel, AutoTokenizer

from housecheck.maintenance.rules.hazards import hazards
from housecheck.maintenance.rules.learned import UNSURE
from housecheck.maintenance.rules.network import NETWORK
from housecheck.maintenance.rules.passages import DENIED, tokens
from housecheck.maintenance.rules.reading import read
from housecheck.maintenance.rules.spelling import spell
from housecheck.maintenance.vocabulary import Category

PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"
COMMON_WORDS, PRETRAINED_SIZE = 14_000, 128
VECTOR_SIZE, UNITS = 56, 64
EPOCHS, BATCH, RATE = 8, 64, 3e-3
KINDS = [kind for kind in hazards() if kind != UNSURE]
TRADES = list(Category)
UNLABELLED = -100


class Network(nn.Module):
    def __init__(self, names):
        super().__init__()
        self.names = names
        self.pretrained = pretrained_vectors(names)
        self.project = nn.Linear(PRETRAINED_SIZE, VECTOR_SIZE, bias=False)
        self.own = nn.Embedding(len(names), VECTOR_SIZE, padding_idx=0)
        nn.init.zeros_(self.own.weight)
        self.gru = nn.GRU(VECTOR_SIZE, UNITS, batch_first=True, bidirectional=True)
        self.hidden = nn.Linear(2 * UNITS, 2 * UNITS)
        self.output = nn.Linear(2 * UNITS, 1 + len(KINDS) + len(TRADES))
        self.dropout = nn.Dropout(0.3)

    def loss(self, rows, emergency, kind, trade):
        # Forgetting words, and more often what was learned about them here, prepares for unfamiliar ones.
        rows = rows * (torch.rand(rows.shape) > torch.tensor([0.08, 0.2, 0]))
        remembered = rows * (torch.rand(rows.shape) > torch.tensor([0.3, 0, 0]))
        words = self.project(self.pretrained[rows[..., 0]]) + self.own(remembered).sum(2)
        summary = self.gru(self.dropout(words))[0].amax(1)
        output = self.output(self.hidden(self.dropout(summary)).relu())
        calm, kinds, trades = output.split([1, len(KINDS), len(TRADES)], dim=1)
        danger = binary_cross_entropy_with_logits(
            kinds.logsumexp(1) - calm[:, 0], 0.01 + 0.98 * emergency, reduction="sum"
        )
        naming = cross_entropy(kinds, kind, reduction="sum") + cross_entropy(trades, trade, reduction="sum")
        return (danger + naming / 2) / BATCH


def learn(examples):
    torch.manual_seed(1)
    torch.set_flush_denormal(True)
    chance = random.Random(1)
    passages = [tokens(reading := read(each.text), 1, len(reading.concepts) - 1) for each in examples]
    used = {name for passage in passages for token in passage for name in token}
    network = Network(sorted(used | common_words()))
    rows = {name: row for row, name in enumerate(network.names)}
    encoded = [
        (
            torch.tensor([[rows[name] for name in token] for token in passage]),
            float(bool(kind)),
            KINDS.index(kind) if kind in KINDS else UNLABELLED,
            TRADES.index(trade) if trade else UNLABELLED,
        )
        for passage, (kind, trade, _) in zip(passages, examples, strict=True)
    ]
    batches = [batch for _ in range(EPOCHS) for batch in shuffled_batches(encoded, chance)]
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, RATE, len(batches), pct_start=0.15)
    for batch in batches:
        optimizer.zero_grad()
        network.loss(*torch.utils.data.default_collate(batch)).backward()
        optimizer.step()
        schedule.step()
    return network


def shuffled_batches(encoded, chance):
    """Each of passages of one length, so that none needs padding."""
    encoded = sorted(encoded, key=lambda example: (len(example[0]), chance.random()))
    groups = [list(group) for _, group in groupby(encoded, key=lambda example: len(example[0]))]
    batches = [group[at : at + BATCH] for group in groups for at in range(0, len(group), BATCH)]
    return chance.sample(batches, len(batches))


def common_words():
    vocabulary = AutoTokenizer.from_pretrained(PRETRAINED).get_vocab()
    words = [word for word in sorted(vocabulary, key=vocabulary.get) if word.isascii() and word.isalpha()]
    return set(map(spell, words[:COMMON_WORDS]))


@torch.no_grad()
def pretrained_vectors(names):
    """The main components of each word's meaning, and zeros for the names that are no words."""
    tokenizer, model = AutoTokenizer.from_pretrained(PRETRAINED), AutoModel.from_pretrained(PRETRAINED)
    parts = []
    for at in range(0, len(names), 256):
        batch = tokenizer(names[at : at + 256], return_tensors="pt", padding=True)
        parts.append((model(**batch).last_hidden_state * batch.attention_mask[..., None]).sum(1))
    vectors = nn.functional.normalize(torch.cat(parts))
    directions, sizes, _ = torch.linalg.svd(vectors - vectors.mean(0), full_matrices=False)
    vectors = (directions * sizes.sqrt())[:, :PRETRAINED_SIZE]
    is_word = torch.tensor([name not in {"", DENIED} and not name.startswith("[") for name in names])
    return vectors / vectors.std() * is_word[:, None]


@torch.no_grad()
def store(network, threshold):
    def both_ways(name):
        """Both directions as one layer of twice the units, gate by gate."""
        forward, backward = (getattr(network.gru, f"{name}_l0{way}").chunk(3) for way in ("", "_reverse"))
        join = torch.block_diag if name.startswith("weight") else lambda *pair: torch.cat(pair)
        return torch.cat([join(*pair) for pair in zip(forward, backward, strict=True)])

    output_bias = network.output.bias.clone()
    output_bias[0] += threshold
    weights = {
        "vectors": network.project(network.pretrained) + network.own.weight,
        "input": both_ways("weight_ih").T,
        "input_bias": both_ways("bias_ih"),
        "carry": both_ways("weight_hh").T,
        "carry_bias": both_ways("bias_hh"),
        "hidden": network.hidden.weight.T,
        "hidden_bias": network.hidden.bias,
        "output": network.output.weight.T,
        "output_bias": output_bias,
    }
    np.savez_compressed(
        NETWORK,
        names=np.frombuffer("\n".join(network.names).encode(), np.uint8),
        kinds=KINDS,
        **{name: weight.detach().half().contiguous().numpy() for name, weight in weights.items()},
    )
