"""Getting tasks done: on this computer's cores, or on a Dask cluster."""

import logging
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

from arfftools.bridge.worker import interrupt_weka
from arfftools.core.errors import ArffToolsError, UsageError, note, require
from arfftools.evaluation.experiment.design import DataSet
from arfftools.evaluation.experiment.tasks import Outcome, Task, run_task
from arfftools_native.runtime.threads import parallel_map, thread_count

# Called with each outcome the moment that it is known, on any thread.
Recorder = Callable[[Task, Outcome], None]

_CONNECT_SECONDS = 10
_TASKS_AHEAD = 100  # So that a long task holds up the progress bar, and not the other cores.
_CELLS_WORTH_ALL_CORES = 100_000


def run_locally(tasks: Sequence[Task], data: Mapping[str, DataSet], record: Recorder) -> Generator[None]:
    """Yields once for each task. Threads suffice: kernels release the GIL, and each has its own Weka."""
    cancelled, busy = threading.Event(), set[int]()

    def work(task: Task) -> None:
        busy.add(threading.get_ident())
        try:
            record(task, run_task(task, data[task.cell.data], cancelled))
        finally:
            busy.discard(threading.get_ident())

    def takes_all_cores(task: Task) -> bool:
        """With too few runs to go round, the native engine does better to share out a large one's folds."""
        cell = task.cell
        is_large = data[cell.data].cell_count >= _CELLS_WORTH_ALL_CORES
        return is_large and cell.learners[0].engine == "native" and len(cell.design.seeds) < thread_count()

    try:
        yield from parallel_map(
            work, [task for task in tasks if not takes_all_cores(task)], ahead=_TASKS_AHEAD
        )
        yield from map(work, filter(takes_all_cores, tasks))
    finally:  # Ctrl-C reaches only this thread, and Python would wait for the others before it exits.
        cancelled.set()
        while busy:  # Again and again, as a thread may not have reached Weka yet.
            interrupt_weka(busy.copy())
            time.sleep(0.02)


def run_on_cluster(
    tasks: Sequence[Task], data: Mapping[str, DataSet], record: Recorder, *, scheduler: str
) -> Generator[None]:
    """Yields once for each task. The data travels over the network: workers need no file."""
    distributed = require("distributed", extra="dask")
    with _connected(distributed, scheduler) as client:
        if not client.nthreads():
            note(f"waiting for a worker to join; start one with: dask worker {scheduler}")
        futures = _submit(client, tasks, data)
        for future in distributed.as_completed(futures, loop=client.loop):
            try:
                outcome = future.result()
            except distributed.KilledWorker:
                outcome = "every worker that took it on died"
            except CancelledError as error:
                raise ArffToolsError(
                    f"the Dask scheduler at {scheduler} was lost, or cancelled the work",
                    hint="run the same command again: finished work is kept",
                ) from error
            except Exception as error:  # Such as a worker that cannot import arfftools.
                outcome = f"a Dask worker failed with {type(error).__name__}: {error}"
            record(futures[future], outcome)
            yield


@contextmanager
def _connected(distributed: Any, scheduler: str) -> Iterator[Any]:
    log = logging.getLogger("distributed.client")
    level = log.level
    log.setLevel(logging.CRITICAL)  # It would print a traceback for each failure that we put in words.
    try:
        try:
            client = distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UsageError(
                f"no Dask scheduler answers at {scheduler}",
                hint="start one with `dask scheduler`, and give the address that it prints: tcp://HOST:8786",
            ) from error
        with client:
            yield client
    finally:
        log.setLevel(level)


def _submit(client: Any, tasks: Sequence[Task], data: Mapping[str, DataSet]) -> dict[Any, Task]:
    # Scattered data dies with the worker that holds it. As a task, the scheduler can send it again.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        needed = dict.fromkeys(task.cell.data for task in tasks)
        sent = {digest: client.submit(_itself, data[digest], pure=False) for digest in needed}
    futures = client.map(run_task, tasks, [sent[task.cell.data] for task in tasks], pure=False)
    return dict(zip(futures, tasks, strict=True))


def _itself(data: DataSet) -> DataSet:
    return data
