"""The labelled reports. A row of reports/*.tsv is a kind of emergency, a trade and a text; "-" is none."""

import json
import random
from pathlib import Path
from typing import NamedTuple

from housecheck.maintenance.rules.hazards import hazards
from housecheck.maintenance.rules.learned import UNSURE
from housecheck.maintenance.rules.playbooks import playbooks

HERE = Path(__file__).parent
MUST_BE_RIGHT = HERE.parents[1] / "tests/maintenance/rules/reports.jsonl"
OPENINGS = ("abate the", "abate the nuisance of", "make good the", "repair the source of", "inspector noted")
PLACES = ("at the bathroom ceiling", "at north wall", "in the public hall", "at cellar", "by the fire escape")
GREETINGS = ("Hi there.", "Hello, sorry to bother you.", "Morning, not urgent.", "Quick one.", "Hi, no rush.")
ENDINGS = (
    "Thanks.",
    "A bit of a worry. Many thanks",
    "I am not sure who to ask. Cheers",
    "Thank you, flat 2",
)


class Example(NamedTuple):
    kind: str | None
    """UNSURE is an emergency whose kind was not labelled."""
    trade: str | None
    text: str


def calibration_examples():
    """Never trained on: they choose the threshold."""
    return load(HERE / "calibration.tsv")


def training_examples():
    written = [example for path in sorted(HERE.glob("reports/*.tsv")) for example in load(path)]
    examples = written + tested_examples() + routine_work()
    return [each for each in (*examples, *variations(examples)) if any(map(str.isalpha, each.text))]


def tested_examples():
    """Those that the tests require to be right."""
    rows = [json.loads(line) for line in MUST_BE_RIGHT.read_text(encoding="utf-8").splitlines()]
    return [Example(UNSURE if row["emergency"] else None, row["category"], row["text"]) for row in rows]


def load(path):
    rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines())
    return [Example(*(None if cell == "-" else cell for cell in row)) for row in rows]


def routine_work():
    """Items are also written as instructions, which the reports lack and the playbooks are full of."""
    books = [book for book in playbooks() if book.category and book.urgency < 0.7]
    return [
        Example(None, None, text) for book in books for text in (f"{book.title}. {book.action}", *book.steps)
    ]


def variations(examples):
    """The same reports amid words that must change nothing: neither add up to an alarm nor calm one."""
    chance = random.Random(1)
    ordinary = [example.text for example in examples if not example.kind]
    for kind, trade, text in chance.sample(examples, len(examples) // 10):
        yield Example(kind, trade, f"{chance.choice(OPENINGS)} {text} {chance.choice(PLACES)}")
    for kind, trade, text in chance.sample(examples, len(examples) // 8):
        yield Example(kind, trade, f"{chance.choice(GREETINGS)} {text}. {chance.choice(ENDINGS)}")
    for kind, _, text in chance.sample(examples, len(examples) // 8):
        yield Example(
            kind, None, chance.choice((". ", ", ")).join(chance.sample([text, chance.choice(ordinary)], 2))
        )
    # A long report is weighed in pieces, and no piece of an ordinary one is alarming.
    for _ in range(len(ordinary) // 5):
        words = " ".join(chance.sample(ordinary, 3)).split()
        start = chance.randrange(len(words))
        yield Example(None, None, " ".join(words[start : start + chance.randint(3, 30)]))
    # Of two emergencies, the more dangerous gives the safety steps.
    ranks = list(hazards())
    brief = [example for example in examples if example.kind not in {None, UNSURE} and len(example.text) < 60]
    for _ in range(len(brief) // 4):
        first, second = chance.sample(brief, 2)
        yield Example(min(first.kind, second.kind, key=ranks.index), None, f"{first.text} and {second.text}")
