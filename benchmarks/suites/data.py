"""CSV, Parquet, and the commands that prepare data.

The tables are those of the ARFF suite. Weka's CSV loader and saver are timed inside its JVM, warm. Its loader
takes types from the first 100 rows, and its saver writes six decimals; arfftools looks at every cell and
writes every digit. pandas runs `read_csv` with its defaults, which leave labels as text. Memory is the whole
process's peak, on a file and on one four times as long.
"""

import sys
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

import pandas as pd

from arfftools.bridge import worker
from arfftools.core.errors import Note
from arfftools.core.table import Table
from arfftools.formats.files import read, write, write_batches
from benchmarks.harness import Bench, Figure, Race, best_time, cli_cost, process_cost
from benchmarks.suites.arff import nominal, pixels, wide
from tests.oracles.weka_files import weka_row_count, weka_write


def run(bench: Bench) -> Iterator[Race | Figure]:
    warnings.simplefilter("ignore", Note)
    path, table = bench.scratch / "data-suite.csv", pixels(500_000)
    yield from _csv_races("500,000 x 11 pixels", table, path)
    yield from _csv_races("100,000 x 40 nominal", nominal(100_000), path)
    for what, make in {"rows": lambda n: pixels(50_000 * n), "columns": lambda n: wide(200, 500 * n)}.items():
        small, large = (_read_time(make(size), path) for size in (1, 10))
        yield Figure(f"Reading CSV with ten times the {what}", large / small, "times as long", at_most=15)
    yield _start_up(bench.data / "arff/real/weka/iris.arff")
    yield from _streaming(table, bench.scratch)


def _csv_races(what: str, table: Table, path: Path) -> Iterator[Race]:
    theirs = _weka_time("save", lambda: weka_write(table, path))
    yield Race(f"Write {what} as CSV", best_time(lambda: write(table, path)), {"Weka": theirs})
    peers = {
        "Weka": _weka_time("load", lambda: weka_row_count(path)),
        "pandas": best_time(lambda: pd.read_csv(path)),
    }
    yield Race(f"Read {what} as CSV", best_time(lambda: read(path)), peers)


def _weka_time(stage: str, work: Callable[[], object]) -> float:
    times = []
    for _ in range(2):
        with worker.stopwatch() as seconds:
            work()
        times.append(seconds[stage])
    return min(times)


def _read_time(table: Table, path: Path) -> float:
    write(table, path)
    return best_time(lambda: read(path), runs=3)


def _start_up(iris: Path) -> Figure:
    floor = min(process_cost(sys.executable, "-c", "import numpy, typer").seconds for _ in range(5))
    ours = min(cli_cost("info", iris).seconds for _ in range(5))
    return Figure("`info` on iris, whole process", ours / floor, "times importing numpy and typer", at_most=2)


def _streaming(table: Table, folder: Path) -> Iterator[Figure]:
    arff, csv, parquet = (folder / f"data-suite.{ending}" for ending in ("arff", "csv", "parquet"))
    commands = {
        "`info` on ARFF": ("info", arff),
        "ARFF to CSV": ("convert", arff, csv),
        "CSV to Parquet": ("convert", csv, parquet),
        "Parquet to ARFF": ("convert", parquet, arff),
    }
    for copies in (2, 8):
        write_batches([table] * copies, arff)
        size = arff.stat().st_size / 1e6
        for what, arguments in commands.items():
            yield Figure(
                f"{what}, {size:.0f} MB: peak memory", cli_cost(*arguments).peak_megabytes, "MB", at_most=500
            )
