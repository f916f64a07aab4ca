"""Fuzzes our parsers for a set CPU time each, and exits with 1 if any promise is broken.

A parser may raise only our own errors, of one line; no input may be slow; a further ingredient never
removes an allergen; and case, spacing and accents never change the answer.
"""

import argparse
import asyncio
import random
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import process_time
from typing import Any
from zoneinfo import ZoneInfo

from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from benchmarks import fuzz_inputs as inputs
from benchmarks.harness import print_table, require, scratch
from benchmarks.invariants import RETYPINGS, breaches
from graphs.services import Services
from graphs.triager import PHRASE_LIMIT
from housecheck.errors import InputError
from housecheck.labels.reader import MAX_CHARACTERS
from housecheck.maintenance.items import TEXT_LIMIT, Details
from housecheck.maintenance.rules.intake import assess
from housecheck.maintenance.rules.scope import understand
from housecheck.people.profile import MAX_TERM_LENGTH, Profile
from housecheck.scans.request import ScanRequest
from housecheck.schedules import parser as schedules
from housecheck.settings import Settings
from tests.support.registry import BEN

SLOW_SECONDS = 3
_BATCH = 100
_SAME_WORDS = ("upper case", "lower case", "no accents", "double spaces")

Check = tuple[st.SearchStrategy[Any], Callable[[Any], object]]


@contextmanager
def clear_refusals() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        require(len(str(error).splitlines()) == 1, "The refusal is not one line")
        require(len(str(error)) < 1_000, "The refusal is too long to read")
        str(error).encode()


def however_typed(read: Callable[[str], object]) -> Callable[[str], None]:
    def outcome(text: str) -> object:
        try:
            return read(text)
        except InputError:
            return "refused"

    def check(text: str) -> None:
        expected = outcome(text)
        for name in _SAME_WORDS:
            require(outcome(RETYPINGS[name](text)) == expected, f"The answer changes with {name}")

    return check


def checks(services: Services, wait: Callable[[Any], Any]) -> dict[str, list[Check]]:
    """For each parser, wild input that it must survive, and well-formed input with a promise to keep."""

    def scan(text: str, allergies: str = "milk") -> Any:
        request = ScanRequest(text=text, profile=Profile.typed(allergies=allergies))
        result = wait(services.scanner.scan(request))
        result.model_dump_json()
        return result

    def label_invariants(text: str) -> None:
        found = list(breaches(text, services.knowledge, random.Random(text)))
        require(not found, found[:1])

    def selection(phrase: str) -> object:
        scope = understand(phrase)
        return scope.categories, scope.quadrants

    def timing(text: str) -> object:
        read = schedules.parse_timing(text, ZoneInfo("UTC"))
        return read.days, read.at, read.zone

    def import_file(file: tuple[str, bytes]) -> None:
        wait(services.transfer.import_file(*file, BEN)).model_dump_json()

    def urgency(text: str) -> object:
        read = assess(text, today=services.clock.today())
        return read.category, bool(read.hazard)

    def add(text: str) -> None:
        wait(services.registry.add(Details(title=text), BEN)).model_dump_json()

    def watched(term: str) -> object:
        return services.scanner.understand(Profile.typed(allergies=term)).allergens

    return {
        "labels": [
            (inputs.stretched(inputs.label_jumbles, MAX_CHARACTERS), scan),
            (inputs.labels, label_invariants),
        ],
        "phrases": [
            (inputs.stretched(inputs.phrase_jumbles, PHRASE_LIMIT), selection),
            (inputs.phrases, however_typed(selection)),
        ],
        "schedules": [
            (inputs.stretched(inputs.schedule_jumbles, schedules.TEXT_LIMIT), timing),
            (inputs.schedules, however_typed(timing)),
        ],
        "imports": [(inputs.files, import_file)],
        "reports": [
            (inputs.stretched(inputs.report_jumbles, TEXT_LIMIT), add),
            (inputs.reports, however_typed(urgency)),
        ],
        "profiles": [
            (
                inputs.stretched(inputs.profile_jumbles, MAX_TERM_LENGTH),
                lambda term: scan("rice, whey", term),
            ),
            (inputs.profile_terms, however_typed(watched)),
        ],
    }


def fuzz(strategy: st.SearchStrategy[Any], check: Callable[[Any], object], seconds: float, first_seed: int):
    """The number of inputs tried, and the shortest input for each place at which one failed."""
    tried, faults = 0, {}
    end = process_time() + seconds

    # Failures are collected, not raised: shrinking would overrun the time, and hide the faults after it.
    def attempt(value: Any) -> None:
        nonlocal tried
        if (started := process_time()) > end:
            return
        tried += 1
        try:
            with clear_refusals():
                check(value)
            require(process_time() - started < SLOW_SECONDS, "Slow")
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            what = error if isinstance(error, AssertionError) else type(error).__name__
            fault = f"{what} at {frame.filename}:{frame.lineno}"
            faults[fault] = min(faults.get(fault, ascii(value)), ascii(value), key=len)

    options = settings(
        max_examples=_BATCH, deadline=None, derandomize=False, suppress_health_check=list(HealthCheck)
    )
    while process_time() < end:
        seed(first_seed + tried)(options(given(strategy)(lambda value: attempt(value))))()
    return tried, faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parsers", nargs="*", help="by default, all")
    parser.add_argument("--seconds", type=float, default=40, help="of CPU time, for each parser")
    parser.add_argument("--seed", type=int, default=random.randrange(10**9))
    options = parser.parse_args()
    print(f"Seed {options.seed}")
    rows = []
    with scratch(), asyncio.Runner() as runner:
        services = Services(Settings())
        known = checks(services, runner.run)
        if set(options.parsers) - known.keys():
            parser.error(f"The parsers are: {', '.join(known)}")
        for name in options.parsers or known:
            share = options.seconds / len(known[name])
            results = [fuzz(*check, share, options.seed) for check in known[name]]
            faults = {fault: value for _, found in results for fault, value in found.items()}
            for fault, value in faults.items():
                print(f"{name}: {fault}\n    {value:.400}", flush=True)
            rows.append((name, f"{sum(tried for tried, _ in results):,}", len(faults)))
        runner.run(services.__aexit__())
    print_table(("Parser", "Inputs", "Faults"), rows)
    sys.exit(any(faults for *_, faults in rows))


if __name__ == "__main__":
    main()
