"""Score the maintenance rules on labelled reports: python -m benchmarks.intake FILE [--misses].

FILE is JSON Lines with `text`, and optional `category` and `emergency`. Null or absent means unlabelled.
"""

import argparse
import json
import time
from datetime import date
from pathlib import Path

from cli.process import tune_process
from housecheck.maintenance.rules.intake import assess


def share(hits: int, total: int) -> str:
    return f"{hits / total:.3f} ({hits} of {total})" if total else "no labelled rows"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--misses", action="store_true", help="also print each report that was got wrong")
    parser.add_argument("--today", type=date.fromisoformat, default=date(2027, 1, 15), help="sets the season")
    options = parser.parse_args()
    rows = [json.loads(line) for line in options.file.read_text("utf-8-sig").split("\n") if line.strip()]

    tune_process()
    started = time.process_time()
    assess("I smell gas", today=options.today)
    loaded = time.process_time()
    results = [(row, assess(row["text"], today=options.today)) for row in rows]
    finished = time.process_time()

    caught = [bool(found.hazard) for row, found in results if row.get("emergency") is True]
    alarms = [bool(found.hazard) for row, found in results if row.get("emergency") is False]
    trades = [found.category == row["category"] for row, found in results if row.get("category")]
    print(f"emergency recall    {share(sum(caught), len(caught))}")
    print(f"false emergencies   {share(sum(alarms), len(alarms))}")
    print(f"category accuracy   {share(sum(trades), len(trades))}")
    print(f"called emergencies  {share(sum(bool(found.hazard) for _, found in results), len(results))}")
    each = (finished - loaded) / max(len(rows), 1)
    print(f"CPU time            {(loaded - started) * 1e3:.0f} ms to load, {each * 1e6:.0f} µs a report")
    if options.misses:
        for row, found in results:
            if row.get("emergency") not in {None, bool(found.hazard)}:
                print(f"emergency: got {found.hazard.kind if found.hazard else 'none'}: {row['text']!r}")
            if row.get("category") not in {None, found.category}:
                print(f"category: got {found.category}, labelled {row['category']}: {row['text']!r}")


if __name__ == "__main__":
    main()
