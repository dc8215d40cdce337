"""Weka's model text and cross-validated predictions, kept on disk because a full sweep takes it an hour."""

import hashlib
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil

from arfftools import ArffToolsError, Table, cross_validation, learner, read
from arfftools.bridge.worker import interrupt_weka
from arfftools.core.atomic import atomic_output
from arfftools.core.version import WEKA_VERSION

# Of processor time, so that a busy machine leaves out no more sets than an idle one.
PATIENCE_SECONDS = 60
TOO_SLOW = "Weka needs more than a minute"


@dataclass(frozen=True)
class Answer:
    """`refusal` is empty if Weka finished. `distributions` are in the order of the folds."""

    text: str = ""
    distributions: np.ndarray | None = None
    refusal: str = ""


def data_sets(data: Path) -> Iterator[tuple[str, Table]]:
    """Each public ARFF file that can be cross-validated with its last attribute as the class."""
    folder = data / "arff/real"
    for path in sorted(folder.rglob("*.arff")):
        with suppress(ArffToolsError):
            table = read(path).with_class("last")
            cross_validation(table, fold_count(table))
            yield path.relative_to(folder).with_suffix("").as_posix(), table


def fold_count(table: Table) -> int:
    return min(10, len(table))


def weka_answer(scheme: str, name: str, table: Table) -> Answer:
    """From the folder that ARFFTOOLS_WEKA_ANSWERS names, or else from live Weka."""
    if not (folder := os.environ.get("ARFFTOOLS_WEKA_ANSWERS")):
        return _asked(scheme, table)
    key = hashlib.sha256(repr((WEKA_VERSION, scheme, name, table.values.shape)).encode()).hexdigest()
    if not (path := Path(folder, f"{key[:32]}.npz")).exists():
        found = _asked(scheme, table)
        shares = np.empty(0) if found.distributions is None else found.distributions
        with atomic_output(path) as stream:
            text = np.frombuffer(found.text.encode(errors="surrogatepass"), np.uint8)
            np.savez_compressed(stream, text=text, distributions=shares, refusal=found.refusal)
    with np.load(path) as kept:
        text = kept["text"].tobytes().decode(errors="surrogatepass")
        return Answer(text, kept["distributions"], str(kept["refusal"]))


def _asked(scheme: str, table: Table) -> Answer:
    theirs, protocol = learner(scheme, engine="weka"), cross_validation(table, fold_count(table))
    ran_out = threading.Event()
    try:
        # The folds take about ten times as long as one fit, so a slow fit settles it.
        with _limited(PATIENCE_SECONDS / 6, ran_out):
            text = theirs.fit(table).describe()
        with _limited(PATIENCE_SECONDS, ran_out):
            return Answer(text, protocol.evaluate(theirs).distributions)
    except ArffToolsError as error:
        return Answer(refusal=TOO_SLOW if ran_out.is_set() else error.message)


@contextmanager
def _limited(seconds: float, ran_out: threading.Event) -> Iterator[None]:
    caller, done, start = threading.get_ident(), threading.Event(), _worker_seconds()

    def watch() -> None:
        while not done.wait(0.5):
            if _worker_seconds() - start > seconds:
                ran_out.set()
                interrupt_weka([caller])

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _worker_seconds() -> float:
    with suppress(psutil.Error):
        return sum(child.cpu_times().user for child in psutil.Process().children())
    return 0.0
