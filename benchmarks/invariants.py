"""Checks on real labels that nothing cosmetic changes a verdict, and that adding an ingredient loses nothing.

    python -m benchmarks.invariants LABELS.jsonl [--part dev|held-out|all] [--every N]

Each row has `id` and `text`. It prints each breach and exits with 1 if there was any.
"""

import argparse
import json
import random
import re
import sys
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.allergens import part_of
from housecheck.knowledge.base import Knowledge
from housecheck.knowledge.core import SOURCE
from housecheck.labels import ALLERGEN_NAMES, read_label
from housecheck.people.profile import Profile
from housecheck.scans.assessment import assess
from housecheck.scans.facts import gather
from housecheck.scans.request import ScanRequest
from housecheck.settings import load_settings

FURTHER = (
    "water",
    "whey",
    "gluten-free oats",
    "vegan cheese",
    "coconut",
    "sans gluten",
    "zorblax",
    "Haselnüsse",
)
RETYPINGS: dict[str, Callable[[str], str]] = {
    "upper case": str.upper,
    "lower case": str.lower,
    "no accents": lambda text: re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text)),
    "double spaces": lambda text: text.replace(" ", "  "),
    "no space after commas": lambda text: re.sub(r"(?<=\D), +", ",", text),
    "spaces round signs": lambda text: re.sub(r"(?<!\d)([,;:()])", r" \1 ", text),
}


def breaches(text: str, knowledge: Knowledge, chance: random.Random) -> Iterator[str]:
    def outcome(label: str) -> set[tuple[str, str]]:
        request = ScanRequest(text=label, profile=profile)
        result = assess(request, gather(label, knowledge), knowledge, SOURCE.date)
        return {
            ("verdict", result.verdict.value),
            *((each.allergen, each.level.value) for each in result.allergens),
        }

    profile = Profile(allergies=(chance.choice(list(ALLERGEN_NAMES)),))
    expected = outcome(text)
    for name, retype in RETYPINGS.items():
        if (got := outcome(retype(text))) != expected:
            yield f"{name}: {sorted(expected - got)} became {sorted(got - expected)}"
    allergens = {each.allergen for each in read_label(text).findings}
    commas = [comma.end() for comma in re.finditer(r"(?<!\d), ", text)]
    for place in (0, *chance.sample(commas, min(2, len(commas))), len(text)):
        further = chance.choice(FURTHER)
        longer = f"{text}, {further}" if place == len(text) else f"{text[:place]}{further}, {text[place:]}"
        if lost := allergens - {each.allergen for each in read_label(longer).findings}:
            yield f"“{further}” at {place} lost {sorted(lost)}"


def main() -> None:
    parser = argparse.ArgumentParser(description="Check the reader's invariants on real labels.")
    parser.add_argument("labels", type=Path)
    parser.add_argument("--part", choices=("dev", "held-out", "all"), default="all")
    parser.add_argument("--every", type=int, default=1, help="take only every Nth label")
    options = parser.parse_args()
    rows = [json.loads(line) for line in options.labels.read_text(encoding="utf-8").splitlines() if line]
    rows = [row for row in rows if options.part in ("all", part_of(row["id"]))][:: options.every]
    knowledge = Knowledge(load_settings())
    total = 0
    for row in rows:
        for breach in breaches(row["text"], knowledge, random.Random(row["id"])):
            print(f"{row['id']} {breach}")
            total += 1
    print(f"{len(rows):,} labels, {total:,} breaches")
    sys.exit(bool(total))


if __name__ == "__main__":
    main()
