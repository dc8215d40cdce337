"""Sharing a job between cores, with threads over kernels that release the GIL."""

from __future__ import annotations

import contextlib
import functools
import itertools
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextvars import copy_context
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

T = TypeVar("T")
R = TypeVar("R")

_state = threading.local()


class AbandonedError(Exception):
    """Nobody waits for this thread's job any longer, as after Ctrl-C."""


def stop_if_abandoned() -> None:
    """Ctrl-C reaches only the main thread, so the others look here. Each call of a kernel does."""
    if (abandoned := getattr(_state, "abandoned", None)) is not None and abandoned.is_set():
        raise AbandonedError


def in_parallel_job() -> bool:
    """Whether this is one of the threads that share a job."""
    return getattr(_state, "is_worker", False)


def thread_count() -> int:
    """Threads that a job may use: ARFFTOOLS_THREADS or all cores, and 1 inside another parallel job."""
    return 1 if in_parallel_job() else core_count()


def core_count() -> int:
    """Cores that the whole process may use."""
    chosen = os.environ.get("ARFFTOOLS_THREADS", "")
    if chosen.isdecimal() and int(chosen) > 0:
        return int(chosen)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def parallel_map(function: Callable[[T], R], items: Iterable[T], *, ahead: int = 4) -> Iterator[R]:
    """`map` on all cores, in order. Only `ahead` results for each core wait, so memory stays bounded."""
    jobs = list(items)
    if min(workers := thread_count(), len(jobs)) <= 1:
        yield from map(function, jobs)
        return
    pool, unstarted, abandoned = _standing_pool(workers), iter(jobs), threading.Event()
    context = copy_context()

    def run(job: T) -> R:
        _state.abandoned = abandoned
        return context.copy().run(function, job)

    running = [pool.submit(run, job) for job in itertools.islice(unstarted, ahead * workers)]
    try:
        while running:
            result = _result(running.pop(0))
            running += [pool.submit(run, job) for job in itertools.islice(unstarted, 1)]
            yield result
    finally:
        abandoned.set()
        for future in running:
            future.cancel()


def map_ranges(function: Callable[[int, int], R], count: int, *, smallest: int) -> list[R]:
    """Call `function(start, stop)` on one slice of `range(count)` per core, none shorter than `smallest`."""
    if count < 2 * smallest:
        return [function(0, count)]
    parts = min(thread_count(), count // smallest)
    bounds = [count * part // parts for part in range(parts + 1)]
    return list(parallel_map(lambda span: function(*span), itertools.pairwise(bounds)))


@functools.cache
def _standing_pool(workers: int) -> ThreadPoolExecutor:
    """Starting threads takes a millisecond or two, which is as long as many jobs."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(workers, "arfftools", initializer=setattr, initargs=(_state, "is_worker", True))


def _result(future: Future[R]) -> R:
    """Waits in short spells: Ctrl-C cannot break into a lock on Windows, nor once polars is imported."""
    while not future.done():
        with contextlib.suppress(TimeoutError):
            future.exception(timeout=0.1)
    return future.result()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_standing_pool.cache_clear)  # A forked child has none of the threads.
