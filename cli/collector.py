"""The garbage collector's settings, for every command and server."""

import atexit
import gc

_ALLOCATIONS_PER_COLLECTION = 50_000


def collect_seldom() -> None:
    # Imports and big registries make many objects and few cycles, so the usual 700 collects far too often.
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    # Everything is closed by then, and taking the modules apart would add a tenth to a short command.
    atexit.register(gc.freeze)
