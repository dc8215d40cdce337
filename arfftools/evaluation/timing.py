"""Times that measure a learner, and not the start of Java or the compiling of a kernel."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

import numpy as np

from arfftools.bridge.worker import stopwatch
from arfftools.core.errors import DataError, UsageError
from arfftools.core.learning import Fold, Learner
from arfftools.core.table import Table
from arfftools_native.runtime.jit import loaded_kernels

T = TypeVar("T")

_WARM_UP_ROWS = 100
_MOST_RUNS = 3
# Work that is done sooner than this is repeated: noise and Java's own compiling are a large part of it.
_PATIENCE_SECONDS = 0.5


@contextmanager
def compiled_kernels() -> Iterator[None]:
    """Small jobs run uncompiled to spare loading kernels, which is not the speed to be measured."""
    if "ARFFTOOLS_JIT" in os.environ:
        yield
        return
    os.environ["ARFFTOOLS_JIT"] = "always"
    try:
        yield
    finally:
        os.environ.pop("ARFFTOOLS_JIT", None)


def warm_up(learner: Learner, table: Table) -> None:
    """Train and test on a few rows, so that Java is running and the kernels are loaded."""
    sample = table.take(np.arange(0, len(table), max(1, len(table) // _WARM_UP_ROWS)))
    rows = np.arange(len(sample))
    with suppress(DataError, UsageError):  # The sample may be too small; the real run says what is wrong.
        list(learner.fold_distributions(sample, [Fold(rows, rows)]))


def timed(work: Callable[[], T], *, may_compile: bool = True) -> tuple[T, float]:
    """The result, and the best wall time of a few runs. A run that had to load a kernel does not count."""

    def attempt() -> tuple[T, float | None]:
        loaded, start = loaded_kernels(), time.perf_counter()
        result = work()
        seconds = time.perf_counter() - start
        return result, None if may_compile and loaded_kernels() > loaded else seconds

    return _best(attempt)


def timed_in_weka(work: Callable[[], T]) -> tuple[T, float]:
    """`timed` by the clock inside Java: moving the data there and back is our cost, and not Weka's."""

    def attempt() -> tuple[T, float]:
        with stopwatch() as seconds:
            return work(), sum(seconds.values())

    return _best(attempt)


def _best(attempt: Callable[[], tuple[T, float | None]]) -> tuple[T, float]:
    times: list[float] = []
    while True:
        result, seconds = attempt()
        if seconds is not None:
            times.append(seconds)
        if len(times) == _MOST_RUNS or sum(times) > _PATIENCE_SECONDS:
            return result, min(times)
