"""Reading and writing any format, chosen by the file's ending. Each format's code loads only when needed."""

from collections.abc import Iterable, Iterator
from typing import Unpack

from arfftools.core.atomic import PathLike
from arfftools.core.joining import concatenate
from arfftools.core.table import Data, Table
from arfftools.formats.endings import input_format, output_format
from arfftools.formats.frames import as_table
from arfftools.formats.inputs import DECLARE_LABELS, open_inputs
from arfftools.formats.options import ReadOptions, WriteOptions, check_options, given_options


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
    if input_format(first, options.get("format")) not in DECLARE_LABELS:
        return [concatenate(batches) for batches in open_inputs([first, *others], options, streaming=False)]
    train = read(first, **options)
    return [train, *(read(path, like=train, **options) for path in others)]


def write(table: Data, path: PathLike, **options: Unpack[WriteOptions]) -> None:
    """Write a table, whole or not at all, in the format of the path's ending. "-" is standard output."""
    table = as_table(table)
    if output_format(path, options.get("format")) == "arff":
        from arfftools.formats.arff.write import write_arff

        check_options(options, WriteOptions)
        write_arff(table, path, sparse=options.get("sparse"))
    else:
        write_batches([table], path, **options)


def write_batches(batches: Iterable[Data], path: PathLike, **options: Unpack[WriteOptions]) -> None:
    """Write tables that share a header as one file. ARFF, CSV, Parquet and LIBSVM hold one at a time."""
    check_options(options, WriteOptions)
    batches = map(as_table, batches)
    match kind := output_format(path, options.get("format")):
        case "arff":
            from arfftools.formats.arff.write import write_arff_batches

            write_arff_batches(batches, path, sparse=options.get("sparse"))
        case "xrff":
            from arfftools.formats.xrff import write_xrff

            write_xrff(concatenate(batches), path, sparse=options.get("sparse"))
        case "csv" | "tsv":
            from arfftools.formats.csv.write import write_csv

            chosen = given_options(options, "separator", "weights", "guard_formulas")
            write_csv(batches, path, **{"separator": "," if kind == "csv" else "\t", **chosen})
        case "excel":
            from arfftools.formats.excel.write import write_excel

            write_excel(batches, path, weights=options.get("weights"))
        case "parquet":
            from arfftools.formats.parquet import write_parquet

            write_parquet(batches, path, weights=options.get("weights"))
        case "libsvm":
            from arfftools.formats.libsvm import write_libsvm

            write_libsvm(batches, path)
