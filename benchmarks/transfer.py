"""Time import, export and the PDF: python -m benchmarks.transfer REPORTS.jsonl

The file gives the items' wording, one object with a `text` a line.
"""

import argparse
import asyncio
import csv
import io
import json
import os
import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks import inputs
from benchmarks.harness import scratch
from cli.process import tune_process
from graphs.services import Services
from housecheck.maintenance.transfer.service import FORMATS
from housecheck.maintenance.vocabulary import Category
from housecheck.people.actor import Actor
from housecheck.reports.pdf import to_pdf
from housecheck.reports.plan import run_document
from housecheck.settings import Settings

ACTOR = Actor(name="Benchmark", via="command line")


def cpu_seconds() -> float:
    """With that of the processes that read workbooks and long sheets."""
    return sum(os.times()[:4])


@contextmanager
def timed(what: str) -> Iterator[None]:
    wall, cpu = time.perf_counter(), cpu_seconds()
    yield
    print(f"{what:<42}{time.perf_counter() - wall:6.2f} s wall {cpu_seconds() - cpu:6.2f} s CPU")


def scored_sheet(texts: list[str], rows: int) -> bytes:
    chance, output = random.Random(1), io.StringIO()
    writer = csv.writer(output)
    writer.writerow(["id", "title", "category", "urgency", "impact", "status", "days_since_update"])
    for number in range(rows):
        # No two texts are alike, so no cache flatters the result.
        title = f"{texts[number % len(texts)]} (unit {number})"
        scores = [round(chance.random(), 2) for _ in range(2)]
        writer.writerow([number, title, chance.choice(list(Category)), *scores, "open", chance.randrange(30)])
    return output.getvalue().encode()


def offline(home: Path) -> Services:
    return Services(Settings(home=home))


async def measure(texts: list[str], rows: int, pdf_rows: int, folder: Path) -> None:
    async with offline(folder / "described") as services:
        sheet = inputs.sheet(rows).encode()
        with timed(f"import {rows:,} described, with no category"):
            assert (await services.transfer.import_file("items.csv", sheet, ACTOR)).added == rows
    async with offline(folder / "first") as services:
        sheet = scored_sheet(texts, rows)
        with timed(f"import {rows:,} scored items"):
            assert (await services.transfer.import_file("items.csv", sheet, ACTOR)).added == rows
        with timed("import them again"):
            assert (await services.transfer.import_file("items.csv", sheet, ACTOR)).already_present == rows
        for file_format in FORMATS:
            with timed(f"export as {file_format}"):
                content = await services.transfer.export(file_format)
            async with offline(folder / file_format) as other:
                with timed(f"import that {file_format}"):
                    assert (
                        await other.transfer.import_file(f"a.{file_format}", content, ACTOR)
                    ).added == rows
    for size in (pdf_rows // 10, pdf_rows):
        async with offline(folder / f"pdf{size}") as services:
            await services.transfer.import_file("items.csv", scored_sheet(texts, size), ACTOR)
            run = await services.triage.start("", ACTOR)
            document = run_document(await services.triage.get(run.run_id), services.clock)
            with timed(f"PDF of a triage of {size:,} items"):
                to_pdf(document)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", type=Path)
    parser.add_argument("--rows", type=int, default=10_000)
    parser.add_argument("--pdf-rows", type=int, default=3_000)
    arguments = parser.parse_args()
    tune_process()
    lines = arguments.reports.read_text(encoding="utf-8").splitlines()
    texts = [json.loads(line)["text"] for line in lines]
    with scratch() as home:
        asyncio.run(measure(texts, arguments.rows, arguments.pdf_rows, home.parent))


if __name__ == "__main__":
    main()
