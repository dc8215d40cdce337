"""Compiling everything at once, by running each kind of job on a small input."""

import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from arfftools.core.errors import SetupError
from arfftools.core.progress import track
from arfftools.core.scheme import CLASSIFIER, CLUSTERER, EVALUATOR, FILTER, Kind
from arfftools.core.sparse import SparseRows
from arfftools.formats.files import write
from arfftools.schemes.declaration import native_class
from arfftools.schemes.registry import NATIVE
from arfftools.studies.samples import sample, write_samples
from arfftools_datasets.demo_photos import demo_photos
from arfftools_native.runtime.threads import thread_count

# Each list of commands runs in one process. Some may fail, as when a scheme refuses one of the tables.
_RUNNER = """import shlex, sys
from arfftools.cli.app import run
sys.exit(min([run(shlex.split(line)) for line in sys.argv[1:]]))"""
_TABLES = ("mixed.arff", "numbers.arff", "sparse.arff", "baskets.arff")
_OTHER_JOBS = (
    (
        "info reviews.csv",
        "validate mixed.arff",
        "convert houses.csv a.csv",
        "convert sparse.arff a.libsvm",
        "convert a.libsvm a.arff",
        "convert reviews.csv b.arff",
        "classify NaiveBayesMultinomial -t b.arff --filter StringToWordVector",
        "experiment ZeroR OneR -t mixed.arff --runs 2",
        "associate Apriori -t baskets.arff",
    ),
    ("demo -o demo", "weka weka.classifiers.trees.LMT -t weather.arff"),
    (
        "segment {photo} -o segments",
        "skin detect {photo} -o skin",
        "faces detect {photo}",
        "faces enroll {portraits} -d users.model",
        "faces recognize {photo} -l users.model",
    ),
)


def compile_all() -> None:
    """Compile the native code of every scheme and command, and prepare Java's class archive.

    Without this, each part is compiled when it is first needed, which takes a few seconds each time. Run it
    once when you build a container or a lab's image. It takes a minute or two, on all cores.
    """
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(thread_count()) as pool:
        _write_inputs(Path(folder))
        jobs = _jobs()
        try:
            for _ in track(pool.map(lambda lines: _run(lines, folder), jobs), "Compiling", len(jobs)):
                pass
        finally:
            pool.shutdown(cancel_futures=True)


def _jobs() -> list[Sequence[str]]:
    commands = {
        CLASSIFIER: "classify {scheme} -t {table} -x 2",
        CLUSTERER: "cluster {scheme} -t {table}",
        EVALUATOR: "select {scheme} -t {table}",
    }
    jobs: list[Sequence[str]] = [
        [line.format(scheme=scheme, table=table) for scheme in _variants(kind, name) for table in _TABLES]
        for kind, line in commands.items()
        for name in NATIVE[kind]
    ]
    filters = [scheme for name in NATIVE[FILTER] for scheme in _variants(FILTER, name)]
    jobs.append([f"filter {scheme} -i {table} -o filtered.arff" for scheme in filters for table in _TABLES])
    photos = demo_photos()
    places = {"photo": photos.portrait, "portraits": photos.portraits}
    quoted = {name: shlex.quote(str(path)) for name, path in places.items()}
    return [*([line.format(**quoted) for line in lines] for lines in _OTHER_JOBS), *jobs]


def _variants(kind: Kind, name: str) -> list[str]:
    declared = native_class(kind, name)
    assert declared is not None
    return [shlex.quote(f"{name} {options}") for options in (declared.needs_options, *declared.examples)]


def _write_inputs(folder: Path) -> None:
    write_samples(folder)
    numbers = sample("houses").take(np.arange(40))
    write(numbers, folder / "numbers.arff")
    mixed = numbers.with_class(next(each.name for each in numbers.attributes if each.is_nominal))
    mixed = mixed.select([*mixed.feature_indices, mixed.class_index or 0])
    write(mixed, folder / "mixed.arff")
    write(mixed.replace(values=SparseRows.from_dense(mixed.to_numpy())), folder / "sparse.arff")


def _run(lines: Sequence[str], folder: str) -> None:
    command = [sys.executable, "-c", _RUNNER, *lines]
    settings = {**os.environ, "ARFFTOOLS_JIT": "always", "ARFFTOOLS_THREADS": "1"}
    done = subprocess.run(command, cwd=folder, env=settings, capture_output=True, text=True, errors="replace")
    if done.returncode:
        last_words = done.stderr.strip().rpartition("\n")[2]
        raise SetupError(f"`arfftools {lines[0]}` failed: {last_words}")
