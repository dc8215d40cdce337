"""Running liac-arff beside our reader, to see whether it gives the same values."""

import gzip
import io
import itertools
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from arfftools.core.atomic import PathLike
from arfftools.core.table import Attribute, Table
from arfftools.formats.arff.findings import shown

# liac-arff is slow, so a large file is compared only this far.
MOST_CELLS = 500_000


def liac_difference(
    path: PathLike, batches: Iterator[Table], encoding: str | None
) -> tuple[Literal["same", "refuses", "differs"], str]:
    """The outcome, and its first cause or how far the comparison went."""
    import arff

    first = next(batches)
    with _opened(Path(path), encoding or "utf-8") as stream:
        try:
            theirs = arff.load(stream, return_type=arff.DENSE_GEN)
            if difference := _header_difference(first, theirs["attributes"]):
                return "differs", difference
            return _compare_rows(itertools.chain([first], batches), theirs["data"], len(first.attributes))
        except (arff.ArffException, ValueError, IndexError, OverflowError, StopIteration) as error:
            return "refuses", _reason(error)


def _opened(path: Path, encoding: str) -> io.TextIOWrapper:
    with path.open("rb") as stream:
        compressed = stream.read(2) == b"\x1f\x8b"
    return gzip.open(path, "rt", encoding=encoding) if compressed else path.open(encoding=encoding)


def _reason(error: Exception) -> str:
    try:
        return str(error)[:200]
    except (TypeError, ValueError):  # Its messages are formatted twice, which a % in the data breaks.
        return type(error).__name__


def _header_difference(table: Table, theirs: list[tuple[str, Any]]) -> str:
    if len(theirs) != len(table.attributes):
        return f"it finds {len(theirs)} attributes"
    for attribute, (name, kind) in zip(table.attributes, theirs, strict=True):
        if name != attribute.name:
            return f"it reads the name {shown(attribute.name)} as {shown(name)}"
        if attribute.is_nominal and kind != list(attribute.labels):
            return f"it reads other labels for {shown(name)}"
    return ""


def _compare_rows(
    batches: Iterator[Table], theirs: Iterator[list[Any]], width: int
) -> tuple[Literal["same", "differs"], str]:
    most_rows, done = MOST_CELLS // width + 1, 0
    for table in batches:
        if done == most_rows:
            return "same", f"in the first {done:,} rows"
        part = table.take(range(min(len(table), most_rows - done)))
        columns = [_cells(*each) for each in zip(part.attributes, part.to_numpy().T.tolist(), strict=True)]
        for row, weight in zip(zip(*columns, strict=True), part.weights.tolist(), strict=True):
            done += 1
            if difference := _row_difference(part, row, weight, next(theirs, None)):
                return "differs", f"in row {done:,} {difference}"
        if len(part) < len(table):
            return "same", f"in the first {done:,} rows"
    return ("same", "") if next(theirs, None) is None else ("differs", "it finds more rows")


def _cells(attribute: Attribute, column: list[float]) -> list[float | str | None]:
    labels = attribute.labels
    return [None if math.isnan(value) else labels[int(value)] if labels else value for value in column]


def _row_difference(table: Table, ours: tuple[object, ...], weight: float, theirs: list[Any] | None) -> str:
    if theirs is None or weight != 1:
        return "it finds nothing" if theirs is None else "it loses the weight"
    if list(ours) == theirs:
        return ""
    for name, mine, other in zip(table.names, ours, theirs, strict=True):
        if mine != other and not (mine is None and other != other):
            return f"it reads {name!r} as {str(other)[:40]!r}, not {str(mine)[:40]!r}"
    return ""
