"""CSV, Parquet, and the commands that prepare data.

The tables are those of the ARFF suite, and one that mixes numbers, labels, dates and free text. Weka's CSV
loader and saver are timed inside its JVM, warm. Its loader takes types from the first 100 rows, and its saver
writes six decimals; arfftools looks at every cell and writes every digit. pandas and polars run `read_csv`
with their defaults, which leave labels as text, and are asked to parse the dates. Memory is the whole
process's peak; for streaming, on a file and on one four times as long.
"""

import sys
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl

from arfftools.bridge import worker
from arfftools.core.errors import Note
from arfftools.core.joining import side_by_side
from arfftools.core.table import Attribute, Table
from arfftools.formats.files import read, write, write_batches
from benchmarks.harness import Bench, Figure, Race, best_time, cli_cost, process_cost
from benchmarks.suites.arff import nominal, pixels, quoted_text, wide
from tests.oracles.weka_files import weka_row_count, weka_write


def run(bench: Bench) -> Iterator[Race | Figure]:
    warnings.simplefilter("ignore", Note)
    path, table = bench.scratch / "data-suite.csv", pixels(500_000)
    yield from _csv_races("500,000 x 11 pixels", table, path)
    yield from _csv_races("100,000 x 40 nominal", nominal(100_000), path)
    yield from _csv_races("200,000 x 7 with dates and text", _mixed(200_000), path)
    write(_expressions(100, 20_000), path)
    ours, pandas = best_time(lambda: read(path), runs=2), best_time(lambda: pd.read_csv(path), runs=2)
    yield Race("Read 100 x 20,000 gene expressions as CSV", ours, {"pandas": pandas}, {"pandas": 1})
    for what, make in {"rows": lambda n: pixels(50_000 * n), "columns": lambda n: wide(200, 500 * n)}.items():
        small, large = (_read_time(make(size), path) for size in (1, 10))
        yield Figure(f"Reading CSV with ten times the {what}", large / small, "times as long", at_most=15)
    yield _start_up("iris", iris := bench.data / "arff/real/weka/iris.arff")
    write(read(iris), path)
    yield _start_up("iris as CSV", path)
    yield from _streaming(table, bench.scratch)


def _mixed(rows: int) -> Table:
    rng, text = np.random.default_rng(7), quoted_text(rows)
    days, times = (
        rng.integers(16_000, 19_000, rows) * 86_400_000,
        rng.integers(15 * 10**8, 16 * 10**8, rows) * 1000,
    )
    attributes = [
        Attribute("day", "date", date_format="yyyy-MM-dd"),
        Attribute("time", "date"),
        Attribute("price"),
        Attribute.nominal("city", (f"city{number}" for number in range(50))),
    ]
    values = np.column_stack([days, times, rng.gamma(2, 50, rows).round(2), rng.integers(0, 50, rows)])
    return side_by_side([Table(attributes, values), text])


def _expressions(rows: int, genes: int) -> Table:
    levels = np.random.default_rng(7).normal(5, 3, (rows, genes)).round(4)
    attributes = [
        *(Attribute(f"gene{at}") for at in range(genes)),
        Attribute.nominal("tumour", ("no", "yes")),
    ]
    return Table(attributes, np.column_stack([levels, np.arange(rows) % 2]))


def _csv_races(what: str, table: Table, path: Path) -> Iterator[Race | Figure]:
    dates = [each.name for each in table.attributes if each.type == "date"]
    saving = {} if dates else {"Weka": _weka_time("save", lambda: weka_write(table, path))}
    writing = best_time(lambda: write(table, path))
    frame = pl.read_csv(path, try_parse_dates=bool(dates))
    saving["polars"] = best_time(lambda: frame.write_csv(path.with_name("data-suite-copy.csv")))
    yield Race(f"Write {what} as CSV", writing, saving, {"polars": 0.5})
    peers = {} if dates else {"Weka": _weka_time("load", lambda: weka_row_count(path))}
    peers["pandas"] = best_time(lambda: pd.read_csv(path, parse_dates=dates))
    peers["polars"] = best_time(lambda: pl.read_csv(path, try_parse_dates=bool(dates)))
    yield Race(f"Read {what} as CSV", best_time(lambda: read(path)), peers, {"pandas": 1.5, "polars": 0.5})
    ours, theirs = (
        process_cost(sys.executable, "-W", "ignore", "-c", code).peak_megabytes
        for code in (
            f"import arfftools; arfftools.read({str(path)!r})",
            f"import pandas; pandas.read_csv({str(path)!r}, parse_dates={dates})",
        )
    )
    yield Figure(f"Read {what} as CSV: peak memory", ours / theirs, "times pandas'", at_most=1.5)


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


def _start_up(what: str, iris: Path) -> Figure:
    floor = min(process_cost(sys.executable, "-c", "import numpy, typer").seconds for _ in range(5))
    ours = min(cli_cost("info", iris).seconds for _ in range(5))
    return Figure(
        f"`info` on {what}, whole process", ours / floor, "times importing numpy and typer", at_most=2
    )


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
