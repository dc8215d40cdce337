"""Reading and writing any format, chosen by the file's ending."""

from collections.abc import Iterable, Iterator
from typing import Any

from arfftools.core.atomic import PathLike
from arfftools.core.matching import match_header
from arfftools.core.table import Table


def read(path: PathLike, *, like: Table | None = None, **options: Any) -> Table:
    """Read a data file. With `like`, the result has that table's header."""
    from arfftools.formats.arff.read import read_arff

    table = read_arff(path, **options)
    return table if like is None else match_header(table, like)


def read_together(paths: Iterable[PathLike], **options: Any) -> list[Table]:
    """Read several files, such as a training and a test file, against one shared header."""
    first, *others = paths
    train = read(first, **options)
    return [train, *(read(path, like=train, **options) for path in others)]


def read_batches(path: PathLike, **options: Any) -> Iterator[Table]:
    """Read a file that may be larger than memory, as tables that share one header."""
    from arfftools.formats.arff.read import read_arff_batches

    return read_arff_batches(path, **options)


def write(table: Table, path: PathLike, *, sparse: bool | None = None) -> None:
    """Write a table, whole or not at all."""
    from arfftools.formats.arff.write import write_arff

    write_arff(table, path, sparse=sparse)


def write_batches(batches: Iterable[Table], path: PathLike, *, sparse: bool | None = None) -> None:
    """Write tables that share one header as one file, whole or not at all."""
    from arfftools.formats.arff.write import write_arff_batches

    write_arff_batches(batches, path, sparse=sparse)
