"""Fetching the next block of a file while the last is being worked on."""

from collections.abc import Iterator
from contextvars import copy_context
from itertools import islice
from typing import TypeVar

from arfftools_native.runtime.threads import thread_count

T = TypeVar("T")


def read_ahead(items: Iterator[T]) -> Iterator[T]:
    """The same items and errors in the same order, with the next one prepared on another thread.

    A small file, of one item, starts no thread. `items` must not wait on a pipe, which would hold up an exit.
    """
    yield from items if thread_count() == 1 else islice(items, 1)
    if (item := next(items, None)) is None:
        return
    from concurrent.futures import ThreadPoolExecutor

    pool, context = ThreadPoolExecutor(1), copy_context()
    try:
        while item is not None:
            following = pool.submit(context.run, lambda: next(items, None))
            yield item
            item = following.result()
    finally:
        pool.shutdown(wait=False)
