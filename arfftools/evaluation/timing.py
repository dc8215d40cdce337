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
from arfftools.learners.weka_engine import WekaLearner

T = TypeVar("T")

_WARM_UP_ROWS = 100
_MOST_RUNS = 3
# Work that is done sooner than this is repeated: noise and Java's own compiling are a large part of it.
_PATIENCE_SECONDS = 0.5


@contextmanager
def compiled_kernels() -> Iterator[None]:
    """Small jobs run uncompiled to spare loading numba, which is not the speed that is to be measured."""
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


def timed(work: Callable[[], T], learner: Learner) -> tuple[T, float]:
    """The result of work that `learner` does, and the best time of a few runs."""
    times: list[float] = []
    while True:
        result, seconds = (_inside_weka if isinstance(learner, WekaLearner) else _wall_time)(work)
        if seconds is not None:
            times.append(seconds)
        if len(times) == _MOST_RUNS or sum(times) > _PATIENCE_SECONDS:
            return result, min(times)


def _inside_weka(work: Callable[[], T]) -> tuple[T, float | None]:
    """Moving the data to Java and back is our cost, and not Weka's."""
    with stopwatch() as seconds:
        return work(), sum(seconds.values())


def _wall_time(work: Callable[[], T]) -> tuple[T, float | None]:
    """No time for a run that had to compile or load a kernel, which the next run will not."""
    from numba.core.event import install_timer

    compilations: list[float] = []
    with install_timer("numba:compiler_lock", compilations.append):
        start = time.perf_counter()
        result = work()
        seconds = time.perf_counter() - start
    return result, None if compilations else seconds
