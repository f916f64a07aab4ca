"""Measures local OCR: how many declared allergens a scan of a photo finds.

    python -m benchmarks.photos [--photos photos.jsonl] [--turn DEGREES] [--render food.jsonl] [--count N]

Rows have `text` and `allergens`; those of `--photos` also name a `file` beside the list. `--render` draws
a seeded sample of labels in varied type and colour, then turns, tilts, frames, blurs and compresses them.
"""

import argparse
import asyncio
import json
import random
import resource
import statistics
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from PIL import Image, ImageFilter, ImageOps

from benchmarks.harness import scratch
from graphs.services import Services
from housecheck.errors import InputError
from housecheck.labels.model import Level
from housecheck.scans.result import ScanResult, Verdict
from housecheck.settings import Settings
from tests.support.pictures import as_file, draw_label

Row = dict[str, Any]

_COLOURS = (("black", "white"), ("white", "darkred"), ("navy", "khaki"), ("#444444", "#bbbbbb"))
_FONTS = ("notos", "notosbo", "figo", "figit", "ubuntu")


def read_rows(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def photographed(path: Path, turn: int) -> Iterator[tuple[Row, bytes]]:
    for row in read_rows(path):
        file = path.with_name(row["file"])
        yield row, as_file(Image.open(file).rotate(turn, expand=True)) if turn else file.read_bytes()


def rendered(path: Path, count: int) -> Iterator[tuple[Row, bytes]]:
    chance = random.Random(1)
    for row in chance.sample(read_rows(path), count):
        ink, paper = chance.choice(_COLOURS)
        size, columns = chance.randint(14, 30), chance.randint(35, 80)
        picture = draw_label(
            row["text"], size=size, columns=columns, ink=ink, paper=paper, font=chance.choice(_FONTS)
        )
        angle = chance.choice((0, 90, 180, 270)) + chance.uniform(-12, 12)
        picture = picture.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor="gray")
        picture = ImageOps.expand(picture, chance.choice((0, 200, 600)), "tan")
        picture = picture.filter(ImageFilter.GaussianBlur(chance.uniform(0, size / 20)))
        yield row, as_file(picture, "JPEG", quality=chance.randint(40, 85))


def present(result: ScanResult) -> set[str]:
    return {each.allergen for each in result.allergens if each.level is not Level.MAY_CONTAIN}


async def measure(
    title: str, services: Services, pictures: Iterable[tuple[Row, bytes]], verbose: bool
) -> None:
    declared = found = in_text = extra = traces = traces_found = cleared = 0
    seconds = []
    for row, content in pictures:
        started, result = time.perf_counter(), None
        try:
            result = await services.products.scan(await services.products.label(photo=content))
        except InputError as error:
            print(f"  {row['id']}: {error}")
        seconds.append(time.perf_counter() - started)
        truth, seen = set(row["allergens"]), present(result) if result else set()
        typed = present(await services.products.scan(await services.products.label(row["text"] or "water")))
        warned = set(row["traces_in_text" if "traces_in_text" in row else "traces"])
        declared += len(truth)
        found += len(truth & seen)
        in_text += len(truth & typed)
        extra += len(seen - truth - typed)
        traces += len(warned)
        if result:
            traces_found += len(warned & {each.allergen for each in result.allergens})
            cleared += result.verdict is Verdict.NOTHING_FOUND
            if verbose:
                print(f"--- {row['id']}: missed {sorted(truth - seen)}, extra {sorted(seen - truth - typed)}")
                print(result.label)
    print(
        f"{title}: {len(seconds)} pictures. Declared allergens found: {found} of {declared} "
        f"({found / declared:.1%}; {in_text} from the typed text), and {extra} that are in neither. "
        f"Traces found: {traces_found} of {traces}. nothing_found: {cleared}. "
        f"Median {statistics.median(seconds):.1f} s, longest {max(seconds):.1f} s."
    )


async def run(options: argparse.Namespace) -> None:
    async with Services(Settings()) as services:
        if options.photos:
            await measure("Photos", services, photographed(options.photos, options.turn), options.verbose)
        if options.render:
            await measure("Rendered", services, rendered(options.render, options.count), options.verbose)
    worker = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(
        f"Worker: {worker.ru_utime + worker.ru_stime:.0f} s of CPU, {worker.ru_maxrss // 1024:,} MB at most."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure how many allergens are found in photos.")
    parser.add_argument("--photos", type=lambda name: Path(name).resolve())
    parser.add_argument("--turn", type=int, default=0, help="Degrees by which to turn each photo.")
    parser.add_argument("--render", type=lambda name: Path(name).resolve())
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--verbose", action="store_true", help="Print what was read.")
    options = parser.parse_args()
    with scratch():
        asyncio.run(run(options))


if __name__ == "__main__":
    main()
