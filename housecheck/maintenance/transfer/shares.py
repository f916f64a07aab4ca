"""A long sheet's rows, read on two processors. Reading each for an emergency is most of an import."""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from housecheck.sheets.model import Row

_Result = TypeVar("_Result")

HEAD_START = 1_600
"""About as many rows as this process reads while the other one starts and reports."""


def in_shares(read: Callable[[list[Row]], _Result], rows: list[Row]) -> list[_Result]:
    """`read` of each share, in order. It must pickle, and so must its result."""
    if len(rows) < 3 * HEAD_START or (os.cpu_count() or 1) < 2:
        return [read(rows)]
    middle = (len(rows) + HEAD_START) // 2
    rest = partial(read, rows[middle:])
    try:
        job = pickle.dumps(rest)
    except pickle.PicklingError:  # a time zone that was read from a file has no name to go by
        return [read(rows)]
    with ThreadPoolExecutor(1) as waiting:
        elsewhere = waiting.submit(_elsewhere, job)
        first, answer = read(rows[:middle]), elsewhere.result()
    return [first, pickle.loads(answer) if answer else rest()]


def _elsewhere(job: bytes) -> bytes | None:
    # Not multiprocessing: a fork is unsafe among threads, and a spawn imports the whole program again.
    try:
        command = [sys.executable, "-P", "-m", __name__]
        return subprocess.run(command, input=job, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return None


if __name__ == "__main__":
    gc.disable()
    sys.stdout.buffer.write(pickle.dumps(pickle.loads(sys.stdin.buffer.read())()))
