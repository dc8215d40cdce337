"""Reading and writing ARFF, and reading Parquet.

The files are generated from a seed. Every reader gets the same file, from the page cache, and builds its own
in-memory form; every writer gets that form and writes to the same folder. Weka's times are taken inside its
JVM, warm. polars reads the same rows without the header, as CSV. Weka writes six decimals and arfftools every
digit, so the values that are written have six. SciPy has no strings, sparse rows or writer.
arfftools keeps a string column in one array until it is asked for Python's strings, which has its own row.
"""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import arff
import numpy as np
import polars as pl
import scipy.io.arff

from arfftools.bridge import worker
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Attribute, Table
from arfftools.formats.arff.read import read_arff
from arfftools.formats.arff.write import write_arff
from arfftools.formats.files import read, write
from benchmarks.harness import Bench, Figure, Race, best_time, cli_cost, process_cost
from tests.oracles.weka_files import weka_row_count, weka_write

_READ = "from arfftools.formats.arff.read import read_arff, read_arff_batches; import sys;"


def run(bench: Bench) -> Iterator[Race | Figure]:
    path = bench.scratch / "arff-suite.arff"
    yield from _races("1,000,000 x 11 pixels", pixels(1_000_000), path, weka_targets=(20, 15))
    yield _memory_growth("1,000,000 x 11 pixels", path, bench.scratch)
    yield Figure("`validate` on them, whole process", cli_cost("validate", path).seconds, "s")
    yield from _streaming(path, bench.scratch)
    write_arff(pixels(500_000, decimals=None), path)
    peers = {"Weka": _weka_time("load", lambda: weka_row_count(path)), "polars": _polars_time(path)}
    ours = best_time(lambda: read_arff(path))
    yield Race("Read 500,000 x 11 pixels, 17 digits", ours, peers, {"Weka": 10, "polars": 1})
    yield from _races("100,000 x 40 nominal", nominal(100_000), path)
    yield from _races("200,000 rows of quoted text", quoted_text(200_000), path)
    as_strings = best_time(lambda: read_arff(path).attributes[1].labels)
    yield Figure("Reading that text, and making Python's strings of it", as_strings, "s")
    yield from _races("300 x 10,000 numeric", wide(300, 10_000), path)
    yield from _races("100,000 x 50,000 sparse", sparse(100_000, 50_000), path)
    yield _memory_growth("100,000 x 50,000 sparse", path, bench.scratch)
    yield from _parquet_races(bench.scratch / "arff-suite.parquet")
    for what, make in {
        "rows": lambda size: pixels(50_000 * size),
        "columns": lambda size: wide(100, 10_000 * size),
        "labels": lambda size: many_labels(20_000 * size),
    }.items():
        small, large = (_round_trip_time(make(size), path) for size in (1, 10))
        yield Figure(f"Writing and reading ten times the {what}", large / small, "times as long", at_most=15)


def pixels(rows: int, *, decimals: int | None = 6) -> Table:
    rng = np.random.default_rng(1)
    rgb, shares = rng.integers(0, 256, (rows, 3)), rng.random((rows, 6))
    shares = shares if decimals is None else shares.round(decimals)
    values = np.column_stack([rgb, shares, rng.integers(0, 26, rows), rng.integers(0, 2, rows)])
    return Table([*map(Attribute, "RGBrgbHSVT"), Attribute.nominal("C", "01")], values)


def nominal(rows: int) -> Table:
    rng = np.random.default_rng(2)
    attributes = [Attribute.nominal(f"a{index}", _words(rng, rng.integers(2, 20))) for index in range(40)]
    return Table(attributes, rng.integers(0, [len(a.labels) for a in attributes], (rows, len(attributes))))


def quoted_text(rows: int) -> Table:
    rng = np.random.default_rng(3)
    words = np.array([*_words(rng, 2000), *["it's", "well,", '"so"', "50%"] * 10], dtype=object)
    texts = tuple(" ".join(row[: 4 + index % 16]) for index, row in enumerate(rng.choice(words, (rows, 20))))
    attributes = [
        Attribute("id"),
        Attribute("text", "string", texts),
        Attribute.nominal("class", ["pos", "neg"]),
    ]
    return Table(attributes, np.column_stack([np.arange(rows), np.arange(rows), rng.integers(0, 2, rows)]))


def wide(rows: int, columns: int) -> Table:
    values = np.random.default_rng(4).normal(size=(rows, columns)).round(6)
    return Table([Attribute(f"gene{index}") for index in range(columns)], values)


def sparse(rows: int, columns: int, per_row: int = 30) -> Table:
    rng = np.random.default_rng(5)
    indices = rng.integers(1, columns // per_row, (rows, per_row)).cumsum(axis=1).ravel().astype(np.int32)
    data = rng.uniform(0.1, 9, len(indices)).round(4)
    values = SparseRows(data, indices, np.arange(rows + 1) * per_row, columns)
    return Table([Attribute(f"word{index}") for index in range(columns)], values)


def many_labels(count: int) -> Table:
    attribute = Attribute.nominal("id", (f"item{index}" for index in range(count)))
    return Table([attribute], np.random.default_rng(6).permutation(count)[:, None])


def _words(rng: np.random.Generator, count: int) -> list[str]:
    words = ("".join(map(chr, rng.integers(97, 123, rng.integers(2, 11)))) for _ in range(count))
    return list(dict.fromkeys(words))


def _races(name: str, table: Table, path: Path, weka_targets: tuple[int, int] = (10, 10)) -> Iterator[Race]:
    copy, loaded = path.with_name("arff-suite-copy.arff"), {}
    write_arff(table, path)
    own_form = read_arff(path)
    writing = best_time(lambda: write_arff(own_form, path))

    def liac_read() -> None:
        with path.open(encoding="utf-8") as stream:
            loaded.update(arff.load(stream, return_type=arff.LOD if table.is_sparse else arff.DENSE))

    def liac_write() -> None:
        with copy.open("w", encoding="utf-8") as stream:
            arff.dump(loaded, stream)

    reading = best_time(lambda: read_arff(path))
    readers = {
        "Weka": _weka_time("load", lambda: weka_row_count(path)),
        "liac-arff": best_time(liac_read, runs=1),
    }
    if not table.is_sparse and all(attribute.type != "string" for attribute in table.attributes):
        readers["SciPy"] = best_time(lambda: scipy.io.arff.loadarff(path), runs=1)
    targets = {**dict.fromkeys(readers, 10), "Weka": weka_targets[0]}
    if "pixels" in name:
        readers["polars"], targets["polars"] = _polars_time(path), 1
    yield Race(f"Read {name}", reading, readers, targets)
    writers = {
        "Weka": _weka_time("save", lambda: weka_write(table, copy)),
        "liac-arff": best_time(liac_write, runs=1),
    }
    yield Race(f"Write {name}", writing, writers, {"Weka": weka_targets[1], "liac-arff": 10})


def _parquet_races(path: Path) -> Iterator[Race]:
    """arfftools also checks the file's checksum, and turns its columns into rows."""
    tables = {
        "1,000,000 x 11 pixels": pixels(1_000_000),
        "100,000 x 40 nominal": nominal(100_000),
        "200,000 rows of text": quoted_text(200_000),
    }
    for name, table in tables.items():
        write(table, path)
        peers = {"polars": best_time(lambda: pl.read_parquet(path))}
        yield Race(f"Read Parquet, {name}", best_time(lambda: read(path)), peers, {"polars": 0.5})


def _weka_time(stage: str, work: Callable[[], object]) -> float:
    times: list[float] = []
    while len(times) < 2 and sum(times) < 3:  # A long run warms itself up.
        with worker.stopwatch() as seconds:
            work()
        times.append(seconds[stage])
    return min(times)


def _polars_time(path: Path) -> float:
    rows = path.with_suffix(".csv")
    rows.write_bytes(path.read_bytes().partition(b"@data\n")[2])
    return best_time(lambda: pl.read_csv(rows, has_header=False))


def _round_trip_time(table: Table, path: Path) -> float:
    return best_time(lambda: (write_arff(table, path), read_arff(path)), runs=3)


def _memory_growth(name: str, path: Path, scratch: Path) -> Figure:
    """Peak memory beyond that of a process which reads a small file with the same compiled kernels.

    A first process fills the kernels' cache, since compiling takes more memory than the arrays do.
    """
    small = scratch / "arff-suite-small.arff"
    write_arff(pixels(10), small)
    _, before, after = (
        process_cost(
            sys.executable, "-c", f"{_READ} read_arff(sys.argv[1])", file, env={"ARFFTOOLS_JIT": "always"}
        )
        for file in (small, small, path)
    )
    values = read_arff(path).values
    size = values.data.nbytes + values.indices.nbytes if isinstance(values, SparseRows) else values.nbytes
    growth = (after.peak_megabytes - before.peak_megabytes) / (size / 1e6)
    most = None if isinstance(values, SparseRows) else 2
    return Figure(f"Peak memory growth, reading {name}", growth, "times the arrays", at_most=most)


def _streaming(path: Path, scratch: Path) -> Iterator[Figure]:
    header, keyword, rows = path.read_bytes().partition(b"@data\n")
    large = scratch / "arff-suite-large.arff"
    with large.open("wb") as stream:
        stream.writelines([header, keyword, *[rows] * (2_000_000_000 // len(rows) + 1)])
    batches = process_cost(
        sys.executable, "-c", f"{_READ} sum(map(len, read_arff_batches(sys.argv[1])))", large
    )
    validation = cli_cost("validate", large)
    large.unlink()
    yield Figure("Reading a 2 GB file in batches, whole process", batches.seconds, "s")
    yield Figure("Its peak memory", batches.peak_megabytes, "MB", at_most=500)
    yield Figure("Peak memory of `validate` on that file", validation.peak_megabytes, "MB", at_most=500)
