"""Reading and writing any format, chosen by the file's ending. Each format's code loads only when needed."""

from collections.abc import Iterable, Iterator
from typing import Unpack

from arfftools.core.atomic import PathLike
from arfftools.core.joining import concatenate
from arfftools.core.table import Data, Table
from arfftools.formats.frames import as_table
from arfftools.formats.inputs import open_inputs
from arfftools.formats.options import ReadOptions, WriteOptions, check_options
from arfftools.formats.registry import ARFF, LIBSVM, input_format, output_format


def read(path: PathLike, *, like: Table | PathLike | None = None, **options: Unpack[ReadOptions]) -> Table:
    """Read ARFF, XRFF, CSV, TSV, Excel, Parquet or LIBSVM; gzipped or not; "-" for standard input.

    With `like`, a table or a file, the result has that header: columns and labels are matched by name, the
    class may be absent, and cells that cannot fit are named in one error. `ReadOptions` lists the rest.
    """
    return concatenate(open_inputs([path], options, like=like, streaming=False)[0])


def read_batches(
    path: PathLike, *, like: Table | PathLike | None = None, **options: Unpack[ReadOptions]
) -> Iterator[Table]:
    """`read` as one or more tables that share a header. ARFF, CSV and Parquet may be larger than memory."""
    return open_inputs([path], options, like=like, streaming=True)[0]


def read_together(paths: Iterable[PathLike], **options: Unpack[ReadOptions]) -> list[Table]:
    """Read a training file and its test files against one header.

    The header of an ARFF or XRFF training file is kept as it is. Otherwise types and labels come from all.
    """
    first, *others = paths
    own, *theirs = (input_format(path, options.get("format")) for path in (first, *others))
    if not own.declares_labels and (own is LIBSVM or LIBSVM not in theirs):
        return [concatenate(batches) for batches in open_inputs([first, *others], options, streaming=False)]
    train = read(first, **options)
    return [train, *(read(path, like=train, **options) for path in others)]


def write(table: Data, path: PathLike, **options: Unpack[WriteOptions]) -> None:
    """Write a table, whole or not at all, in the format of the path's ending. "-" is standard output."""
    table = as_table(table)
    if output_format(path, options.get("format")) is ARFF:
        from arfftools.formats.arff.write import write_arff

        check_options(options, WriteOptions)
        write_arff(table, path, sparse=options.get("sparse"))
    else:
        write_batches([table], path, **options)


def write_batches(batches: Iterable[Data], path: PathLike, **options: Unpack[WriteOptions]) -> None:
    """Write tables that share a header as one file. ARFF, CSV, Parquet and LIBSVM hold one at a time."""
    check_options(options, WriteOptions)
    kind = output_format(path, options.get("format"))
    kind.call(kind.writer, map(as_table, batches), path, **options)
