"""Long work reports its progress here, and whoever is listening shows it."""

from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import TypeVar

from arfftools_native.runtime.threads import in_parallel_job

T = TypeVar("T")

Advance = Callable[[float], None]
# Given a job's description and total, a listener's context yields the function that advances that job.
Listener = Callable[[str, float | None], AbstractContextManager[Advance]]

_listener: ContextVar[Listener | None] = ContextVar("progress_listener", default=None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send the progress of work done inside this block to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def job(description: str, total: float | None = None) -> Iterator[Advance]:
    """A piece of work. Call what it yields with each amount done; without a total it shows only time."""
    if (listener := _listener.get()) is None or in_parallel_job():
        yield lambda amount: None
    else:
        with listener(description, total) as advance:
            yield advance


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Iterate over `items` as a job."""
    with job(description, len(items) if total is None and isinstance(items, Sized) else total) as advance:
        for item in items:
            yield item
            advance(1)
