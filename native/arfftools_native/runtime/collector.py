"""Pausing Python's search for cycles while many objects are made that are no garbage."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """New lists and objects set off searches of the whole heap, which can take longer than making them."""
    if collecting := gc.isenabled():  # Otherwise it is another thread's or the caller's to turn back on.
        gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()
