"""Sharing a job between cores, with threads over kernels that release the GIL."""

import itertools
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_state = threading.local()


def thread_count() -> int:
    """Threads that a job may use: ARFFTOOLS_THREADS or all cores, and 1 inside another parallel job."""
    if getattr(_state, "is_worker", False):
        return 1
    chosen = os.environ.get("ARFFTOOLS_THREADS", "")
    if chosen.isdecimal() and int(chosen) > 0:
        return int(chosen)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def parallel_map(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """`map` on all cores, in order. Only a few results wait at a time, so memory stays bounded."""
    jobs = list(items)
    workers = min(thread_count(), len(jobs))
    if workers <= 1:
        yield from map(function, jobs)
        return
    from concurrent.futures import ThreadPoolExecutor

    # A pool per call costs about 0.1 ms and, unlike a shared one, is safe across fork.
    pool = ThreadPoolExecutor(workers, initializer=setattr, initargs=(_state, "is_worker", True))
    try:
        unstarted = iter(jobs)
        running = [pool.submit(function, job) for job in itertools.islice(unstarted, 4 * workers)]
        while running:
            result = running.pop(0).result()
            running += [pool.submit(function, job) for job in itertools.islice(unstarted, 1)]
            yield result
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def map_ranges(function: Callable[[int, int], R], count: int, *, smallest: int) -> list[R]:
    """Call `function(start, stop)` on one slice of `range(count)` per core, none shorter than `smallest`."""
    if count < 2 * smallest:
        return [function(0, count)]
    parts = min(thread_count(), count // smallest)
    bounds = [count * part // parts for part in range(parts + 1)]
    return list(parallel_map(lambda span: function(*span), itertools.pairwise(bounds)))
