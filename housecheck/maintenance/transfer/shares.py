"""A long sheet's rows, read on two processors. Reading each for an emergency is most of an import."""

import gc
import os
import pickle
import sys
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from subprocess import DEVNULL, PIPE, Popen
from threading import Event

from housecheck.sheets.model import Row

HEAD_START = 1_600
"""About as many rows as this process reads while the other one starts and reports."""
ROWS_AT_ONCE = 200


def in_shares[Result](
    read: Callable[[list[Row]], Result], rows: list[Row], abandoned: Event | None
) -> list[Result]:
    """`read` of each few rows, in order. It must pickle, and so must its result.

    Whatever the other process fails to read is read here. Both stop once `abandoned` is set.
    """
    if len(rows) < 3 * HEAD_START or (os.cpu_count() or 1) < 2:
        return _in_steps(read, rows, abandoned)
    middle = (len(rows) + HEAD_START) // 2
    try:
        job = pickle.dumps((read, rows[middle:]))
        # Not multiprocessing: a fork is unsafe among threads, and a spawn imports the whole program again.
        other = Popen([sys.executable, "-P", "-m", __name__], stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
    except pickle.PicklingError, OSError:  # a time zone that was read from a file does not pickle
        return _in_steps(read, rows, abandoned)
    with other, ThreadPoolExecutor(1) as waiting:
        exchange = waiting.submit(other.communicate, job)
        try:
            first, (answer, _) = _in_steps(read, rows[:middle], abandoned), exchange.result()
        finally:
            other.kill()
    return first + (_in_steps(read, rows[middle:], abandoned) if other.returncode else pickle.loads(answer))


def _in_steps[Result](
    read: Callable[[list[Row]], Result], rows: list[Row], abandoned: Event | None = None
) -> list[Result]:
    results = []
    for start in range(0, len(rows), ROWS_AT_ONCE):
        if abandoned and abandoned.is_set():
            raise CancelledError
        results.append(read(rows[start : start + ROWS_AT_ONCE]))
    return results


if __name__ == "__main__":
    gc.disable()
    sys.stdout.buffer.write(pickle.dumps(_in_steps(*pickle.loads(sys.stdin.buffer.read()))))
