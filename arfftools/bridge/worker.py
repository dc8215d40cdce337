"""Running functions in a worker process that holds Weka.

A JVM cannot restart, hangs after a fork and hangs when its heap fills, so it never lives in the caller's
process. Workers keep nothing between calls: any of them can serve any call, and losing one loses no result.

    @in_worker
    def leaf_count(table: Table) -> float:
        tree = java("weka.classifiers.trees.J48")()
        with timed("fit"):
            tree.buildClassifier(to_instances(table))
        return float(tree.measureNumLeaves())
"""

import atexit
import functools
import os
import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any, ParamSpec, TypeVar, cast

from arfftools.bridge import jvm
from arfftools.bridge.named_files import guard_named_files
from arfftools.bridge.process import Request, WorkerProcess
from arfftools.bridge.settings import Settings
from arfftools.core.errors import ArffToolsError, note
from arfftools.core.scheme import Scheme

P = ParamSpec("P")
R = TypeVar("R")

_stopwatches: ContextVar[tuple[defaultdict[str, float], ...]] = ContextVar("stopwatches", default=())


def in_worker(function: Callable[P, R]) -> Callable[P, R]:
    """Make a module-level function run in a worker. Its arguments and result must be plain Python data."""

    @functools.wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        if jvm.is_running():
            return function(*args, **kwargs)
        with _pool.turns, _pool.lease() as worker:
            return cast(R, _ask(worker, Request(call, args, kwargs)))

    return call


def streamed_from_worker(function: Callable[P, Iterator[R]]) -> Callable[P, Iterator[R]]:
    """`in_worker` for a generator. Its arguments cross once, and each item is made when it is asked for."""

    @functools.wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> Iterator[R]:
        if jvm.is_running():
            return function(*args, **kwargs)
        return _stream(Request(call, args, kwargs, is_stream=True))

    return call


@contextmanager
def stopwatch() -> Iterator[defaultdict[str, float]]:
    """Seconds that this thread's calls spend inside Weka, by stage: "fit", "predict", "load" or "save".

    Start-up and transfer are left out.
    """
    seconds: defaultdict[str, float] = defaultdict(float)
    token = _stopwatches.set((*_stopwatches.get(), seconds))
    try:
        yield seconds
    finally:
        _stopwatches.reset(token)


def start_weka() -> None:
    """Have a worker start Java while this process goes on. If that fails, the first call says why."""
    with suppress(ArffToolsError, OSError):
        _pool.start_one(Settings.from_environment())


def stop_weka() -> None:
    """End the idle workers and free their memory. The next call starts another."""
    _pool.stop_idle()


def leave_weka() -> None:
    """`stop_weka` for a process that is about to end, and need not wait while their memory is freed."""
    _pool.stop_idle(waits=os.name == "nt")  # Windows will not delete unpacked add-ons that are still open.


def interrupt_weka(thread_ids: Collection[int]) -> None:
    """End the work that these threads are waiting for. Ctrl-C itself reaches only the main thread."""
    _pool.kill_leased(thread_ids)


def _stream(request: Request) -> Iterator[Any]:
    with _pool.lease() as worker:
        next_request: Request | None = request
        while True:
            with _pool.turns:  # Given up between items, since the consumer may call Weka too.
                items = _ask(worker, next_request)
            if not items:
                return
            yield items[0]
            next_request = None


def _ask(worker: WorkerProcess, request: Request | None) -> Any:
    for argument in request.args if request else ():
        if isinstance(argument, Scheme):
            guard_named_files(argument)
    reply = worker.ask(request)
    warnings = worker.new_warnings()
    for seconds in _stopwatches.get():
        for stage, spent in reply.seconds.items():
            seconds[stage] += spent
    if reply.error is not None:
        raise reply.error
    for warning in warnings:
        note(f"Weka says: {warning}")
    return reply.value


class _Pool:
    """A worker for each thread that is calling Weka, with no more at work than there are cores."""

    def __init__(self) -> None:
        self.turns = threading.Semaphore(os.cpu_count() or 1)
        self._lock = threading.RLock()
        self._idle: list[WorkerProcess] = []
        self._leased: dict[WorkerProcess, int] = {}

    @contextmanager
    def lease(self) -> Iterator[WorkerProcess]:
        with self._lock:
            worker = self._take(Settings.from_environment())
            self._leased[worker] = threading.get_ident()
        try:
            yield worker
        finally:
            with self._lock:
                del self._leased[worker]
                self._idle.append(worker)

    def _take(self, settings: Settings) -> WorkerProcess:
        while self._idle:
            worker = self._idle.pop()
            if worker.settings == settings and worker.responds():
                return worker
            worker.stop()
        return WorkerProcess(settings)

    def start_one(self, settings: Settings) -> None:
        with self._lock:
            self._idle.append(worker := WorkerProcess(settings))
            # A worker that is never used must leave no half-made archive.
            if jvm.worker_archive(settings).exists():
                worker.warm_up()

    def stop_idle(self, *, waits: bool = True) -> None:
        with self._lock:
            while self._idle:
                worker = self._idle.pop()
                if waits:
                    worker.stop()
                else:
                    worker.abandon()

    def kill_leased(self, thread_ids: Collection[int]) -> None:
        with self._lock:
            for worker, thread_id in list(self._leased.items()):
                if thread_id in thread_ids:
                    worker.kill()

    def before_fork(self) -> None:
        self._lock.acquire()

    def after_fork_in_parent(self) -> None:
        self._lock.release()

    def disown(self) -> None:
        for worker in (*self._idle, *self._leased):
            worker.disown()


def _start_afresh() -> None:
    """A forked child must neither talk to its parent's workers nor keep them alive by holding their pipes."""
    global _pool
    _pool.disown()
    _pool = _Pool()


_pool = _Pool()
atexit.register(stop_weka)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=lambda: _pool.before_fork(),
        after_in_parent=lambda: _pool.after_fork_in_parent(),
        after_in_child=_start_afresh,
    )
