"""Settings of the Python process, for every command and server."""

import atexit
import gc
import os

_ALLOCATIONS_PER_COLLECTION = 50_000


def tune_process() -> None:
    # NumPy's helper threads spin after each small product, which costs several times the product itself.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and big registries make many objects and few cycles, so the usual 700 collects far too often.
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    # Everything is closed by then, and taking the modules apart would add a tenth to a short command.
    atexit.register(gc.freeze)
