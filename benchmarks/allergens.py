"""Scores the label reader's allergens against a file of labels with known answers.

    python -m benchmarks.allergens LABELS.jsonl [--part dev|held-out|all] [--disagreements]

Each row has `id`, `text` and `allergens`, and may have `lang`, `basis`, `unlabelled`,
`text_without_statement` and `traces_in_text`. `contains` and `likely` count as found.
"""

import argparse
import hashlib
import json
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from housecheck.labels import read_label
from housecheck.labels.model import Label, Level

Row = dict[str, Any]


@dataclass
class Score:
    hits: int = 0
    misses: int = 0
    alarms: int = 0
    """Findings that the truth does not list."""

    def add(self, expected: set[str], found: set[str]) -> None:
        self.hits += len(expected & found)
        self.misses += len(expected - found)
        self.alarms += len(found - expected)


def part_of(row_id: str) -> str:
    """A third of the rows, chosen by hash, are held out from tuning."""
    return "held-out" if hashlib.sha256(row_id.encode()).digest()[0] % 3 == 0 else "dev"


def present(label: Label) -> set[str]:
    return {finding.allergen for finding in label.findings if finding.level is not Level.MAY_CONTAIN}


def comparisons(row: Row, label: Label) -> Iterator[tuple[str, set[str], set[str]]]:
    """Each line of the table that this row counts towards, with what is expected and what was found."""
    unlabelled = set(row.get("unlabelled") or ())
    expected, found = set(row["allergens"]) - unlabelled, present(label) - unlabelled
    yield "all", expected, found
    yield f"language {row.get('lang', 'unknown')}", expected, found
    yield f"basis {row.get('basis', 'unknown')}", expected, found
    for allergen in expected | found:
        yield f"allergen {allergen}", expected & {allergen}, found & {allergen}
    if text := row.get("text_without_statement"):
        yield "text_without_statement", expected, present(read_label(text)) - unlabelled
    traces = set(row.get("traces_in_text") or ()) - unlabelled
    warned = {mention.allergen for mention in label.mentions if mention.level is Level.MAY_CONTAIN}
    yield "traces_in_text: named in a warning", traces, warned & traces
    # An allergen that is also an ingredient is reported at its stronger level, so it is no trace to find.
    reported = {finding.allergen for finding in label.findings if finding.level is Level.MAY_CONTAIN}
    yield "traces_in_text: reported as may_contain", traces - expected, reported & (traces - expected)


def ratio(hits: int, others: int) -> str:
    return f"{hits / (hits + others):.4f}" if hits + others else "-"


def main() -> None:
    parser = argparse.ArgumentParser(description="Score the label reader's allergens.")
    parser.add_argument("labels", type=Path)
    parser.add_argument("--part", choices=("dev", "held-out", "all"), default="all")
    parser.add_argument("--disagreements", action="store_true", help="list each miss and each extra finding")
    options = parser.parse_args()
    rows = [json.loads(line) for line in options.labels.read_text(encoding="utf-8").splitlines() if line]
    rows = [row for row in rows if options.part in ("all", part_of(row["id"]))]

    started = time.process_time()
    read_label("salt")
    loaded = time.process_time()
    labels = [read_label(row["text"]) for row in rows]
    each = (time.process_time() - loaded) / max(len(rows), 1)

    scores: defaultdict[str, Score] = defaultdict(Score)
    for row, label in zip(rows, labels, strict=True):
        for name, expected, found in comparisons(row, label):
            scores[name].add(expected, found)
            if (
                options.disagreements
                and expected != found
                and name.startswith(("text", "traces", "language"))
            ):
                print(
                    f"{row['id']} [{name}] missed {sorted(expected - found)} extra {sorted(found - expected)}"
                )
    print(f"{'':42}{'expected':>9}{'recall':>9}{'precision':>11}")
    for name, score in sorted(scores.items()):
        precision = "-" if name.startswith("traces") else ratio(score.hits, score.alarms)
        print(f"{name:42}{score.hits + score.misses:9}{ratio(score.hits, score.misses):>9}{precision:>11}")
    load = loaded - started
    print(f"{len(rows):,} labels; CPU time {each * 1000:.2f} ms a label, {load * 1000:.0f} ms to load")


if __name__ == "__main__":
    main()
