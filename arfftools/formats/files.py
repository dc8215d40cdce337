"""Reading and writing any format, chosen by the file's ending. Each format's code loads only when needed."""

from collections.abc import Iterable, Iterator
from typing import Unpack

from arfftools.core.arguments import one_or_many
from arfftools.core.atomic import PathLike
from arfftools.core.joining import concatenate
from arfftools.core.table import Data, Table
from arfftools.formats.frames import as_table
from arfftools.formats.inputs import open_inputs
from arfftools.formats.options import ReadOptions, WriteOptions, check_options
from arfftools.formats.registry import ARFF, LIBSVM, input_format, output_format
from arfftools_native.runtime.collector import collector_paused


@collector_paused()
def read(path: PathLike, *, like: Table | PathLike | None = None, **options: Unpack[ReadOptions]) -> Table:
    """Read a data file of any format, or a folder of texts with a subfolder for each class.

    Most files need no options. Where one can be read in two ways, the error names the option to give.

    Parameters
    ----------
    path
        ARFF, XRFF, CSV, TSV, Excel, Parquet, LIBSVM, C4.5 or Weka's JSON, gzipped or not. "-" is standard
        input.
    like
        A table or file whose header the result gets. Columns and labels are matched by name, the class may be
        absent, and cells that cannot fit are named in one error.
    **options
        Any of the keywords that follow.
    class_attribute
        The attribute to predict: a name, a position from 0, "first" or "last".
    types
        Types by column name, such as `{"zip": "nominal"}`: numeric, nominal, string, date or "date PATTERN".
    missing
        Spellings of a missing value, such as `["-999"]`. In a sheet they replace the usual ones.
    relabel
        New labels for old, such as `{"yes.": "yes"}`. A key of the form COLUMN:LABEL changes one column
        alone.
    repair
        Mend what would otherwise be an error, and list each change.
    keep_extra
        With `like`, keep the file's other columns too, and its order of columns.
    format, encoding
        Such as "csv" and "cp1251", if the file's name and first bytes do not tell.
    century, zone
        The first of the hundred years in which two-digit years fall, and the zone of times that name none.
    sheet
        A workbook's sheet, by name or by position from 1.
    header, skip_rows, skip_footer
        Whether a sheet's first row holds the names, and how many lines above and rows below are no data.
    separator, quotes
        What parts a CSV file's cells, and False if quotation marks are ordinary characters.
    decimal, day_first
        A sheet's decimal mark, "." or ",", and whether 01/02/2024 is the first of February.
    first_index, class_as
        Whether a LIBSVM file's indices start at 0 or 1, and whether its class is a "label" or a "position".

    Returns
    -------
    Table
        Its class is the one that the file declares, or else the last attribute.

    Examples
    --------
    >>> arfftools.read("iris.arff")
    <Table 'iris': 150 rows, 5 attributes>
    >>> arfftools.read("houses.csv", types={"rooms": "nominal"}).attributes[1].type
    'nominal'
    """
    return concatenate(open_inputs([path], options, like=like, streaming=False)[0])


def read_batches(
    path: PathLike, *, like: Table | PathLike | None = None, **options: Unpack[ReadOptions]
) -> Iterator[Table]:
    """Read a file a part at a time. ARFF, CSV and Parquet may then be larger than memory.

    Parameters
    ----------
    path, like, **options
        As for `read`.

    Returns
    -------
    iterator of Table
        One or more tables that share a header. Each has its own strings and bags.
    """
    return open_inputs([path], options, like=like, streaming=True)[0]


def read_together(paths: Iterable[PathLike], **options: Unpack[ReadOptions]) -> list[Table]:
    """Read a training file and its test files against one header.

    Parameters
    ----------
    paths
        The training file first. If its format declares labels, as ARFF does, its header is kept as it is.
        Otherwise types and labels come from all the files.
    **options
        The options of `read`.

    Returns
    -------
    list of Table
        One for each path.
    """
    first, *others = one_or_many(paths)
    own, *theirs = (input_format(path, options.get("format")) for path in (first, *others))
    if not own.declares_labels and (own is LIBSVM or LIBSVM not in theirs):
        return [concatenate(batches) for batches in open_inputs([first, *others], options, streaming=False)]
    train = read(first, **options)
    return [train, *(read(path, like=train, **options) for path in others)]


def write(table: Data, path: PathLike, **options: Unpack[WriteOptions]) -> None:
    """Write a table, whole or not at all.

    Parameters
    ----------
    table
        A table, or a pandas or polars data frame.
    path
        Its ending chooses ARFF, XRFF, CSV, TSV, Excel, Parquet or LIBSVM, and a further .gz compresses it.
        "-" is standard output.
    **options
        Any of the keywords that follow.
    format
        Such as "csv", if the ending does not tell.
    sparse
        Whether ARFF and XRFF rows list only the cells that are not 0. By default they are as in the table.
    separator
        What parts the cells of a CSV file.
    guard_formulas
        In CSV, text that a spreadsheet would run gets an apostrophe before it, unless this is False.
    weights
        Add a column of row weights even if they are all 1.

    Examples
    --------
    >>> arfftools.write(iris, "iris.arff.gz", sparse=True)
    """
    table = as_table(table)
    if output_format(path, options.get("format")) is ARFF:
        from arfftools.formats.arff.write import write_arff

        check_options(options, WriteOptions)
        write_arff(table, path, sparse=options.get("sparse"))
    else:
        write_batches([table], path, **options)


def write_batches(batches: Iterable[Data], path: PathLike, **options: Unpack[WriteOptions]) -> None:
    """Write tables as one file. For ARFF, CSV, Parquet and LIBSVM only one is in memory at a time.

    Parameters
    ----------
    batches
        Tables or data frames that share a header.
    path, **options
        As for `write`.
    """
    check_options(options, WriteOptions)
    kind = output_format(path, options.get("format"))
    parts = batches if isinstance(batches, Iterator) else one_or_many(batches)
    kind.call(kind.writer, map(as_table, parts), path, **options)
