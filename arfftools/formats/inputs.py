"""Opening one or more inputs of any format as batches under one header."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from arfftools.core.atomic import PathLike
from arfftools.core.joining import concatenate, under_one_header
from arfftools.core.matching import conform, source_columns, with_extras
from arfftools.core.misfits import Misfits
from arfftools.core.overwriting import protect
from arfftools.core.table import Table
from arfftools.formats.endings import Format, input_format
from arfftools.formats.names import note_unmatched_columns
from arfftools.formats.options import ReadOptions, check_options, given_options
from arfftools.formats.text import input_name

if TYPE_CHECKING:
    from arfftools.formats.sheets.sheet import Source

DECLARE_LABELS = ("arff", "xrff")
_SHEETS = ("csv", "tsv", "excel")


def open_inputs(
    paths: Sequence[PathLike], options: ReadOptions, *, like: Table | PathLike | None = None, streaming: bool
) -> list[Iterator[Table]]:
    """Each input's batches, with the header of `like`, or else one that is wide enough for them all."""
    check_options(options, ReadOptions)
    protect(*paths)  # Some are opened only after the first has been written.
    formats = [input_format(path, options.get("format")) for path in paths]
    if like is not None:
        header = like if isinstance(like, Table) else _header_of(like, options)
        return [_conformed(*each, header, options, streaming) for each in zip(paths, formats, strict=True)]
    if all(kind in _SHEETS for kind in formats):
        return _sheets(paths, formats, options, like=None, streaming=streaming)
    may_retype_class = options.get("class_attribute") is not None and formats[0] not in DECLARE_LABELS
    if len(paths) == 1 and not may_retype_class and not options.get("types"):
        return [(_with_class(table, options) for table in _typed(paths[0], formats[0], options, streaming))]
    return [iter([table]) for table in _whole_tables(paths, formats, options)]


def _header_of(path: PathLike, options: ReadOptions) -> Table:
    """A sheet is taken to be laid out as the input is."""
    kept: ReadOptions = {**options, "format": None, "repair": False, "encoding": None}
    return next(open_inputs([path], kept, streaming=True)[0]).header()


def _conformed(
    path: PathLike, kind: Format, header: Table, options: ReadOptions, streaming: bool
) -> Iterator[Table]:
    if kind in _SHEETS:
        return _sheets([path], [kind], options, like=header, streaming=streaming)[0]
    if kind == "libsvm":
        from arfftools.formats.libsvm import read_libsvm

        return iter(read_libsvm([path], options, like=header))
    return _matched(_typed(path, kind, options, streaming), header, input_name(path), options)


def _matched(batches: Iterable[Table], header: Table, where: str, options: ReadOptions) -> Iterator[Table]:
    misfits, first_row = Misfits(where), 1
    for number, table in enumerate(batches):
        if number == 0:
            source_columns(table.names, header, where=where)
            header = with_extras(header, table.attributes) if options.get("keep_extra") else header
            note_unmatched_columns(table.names, header, where)
        yield conform(table, header, misfits, first_row=first_row)
        first_row += len(table)
    misfits.settle(repair=bool(options.get("repair")))


def _whole_tables(paths: Sequence[PathLike], formats: list[Format], options: ReadOptions) -> list[Table]:
    from arfftools.formats.retyping import with_nominal_class

    tables = read_separately(paths, options)
    tables[0] = _with_class(tables[0], options)
    for path, table in zip(paths[1:], tables[1:], strict=True):
        source_columns(table.names, tables[0], where=input_name(path))
        note_unmatched_columns(table.names, tables[0], input_name(path))
    tables = under_one_header(tables)
    if options.get("class_attribute") is None or formats[0] in DECLARE_LABELS:
        return tables
    return with_nominal_class(tables, unless_in=options.get("types"))


def read_separately(paths: Sequence[PathLike], options: ReadOptions) -> list[Table]:
    """Each input with its own columns. What is text in any of them keeps its spelling in the sheets."""
    from arfftools.formats.retyping import retyped

    formats = [input_format(path, options.get("format")) for path in paths]
    if set(formats) == {"libsvm"}:
        from arfftools.formats.libsvm import read_libsvm

        return [retyped(table, options) for table in read_libsvm(paths, options)]
    inputs = list(enumerate(zip(paths, formats, strict=True)))
    tables = {
        at: retyped(concatenate(_typed(path, kind, options, False)), options, where=input_name(path))
        for at, (path, kind) in inputs
        if kind not in _SHEETS
    }
    if sheets := [at for at, _ in inputs if at not in tables]:
        from arfftools.formats.sheets.read import read_sheets_separately

        texts = {
            each.name: each.type for table in tables.values() for each in table.attributes if each.labels
        }
        sources = [_source(paths[at], formats[at], options) for at in sheets]
        tables.update(
            zip(sheets, map(concatenate, read_sheets_separately(sources, options, texts)), strict=True)
        )
    return [tables[at] for at, _ in inputs]


def _with_class(table: Table, options: ReadOptions) -> Table:
    return table.with_class(options["class_attribute"]) if "class_attribute" in options else table


def _typed(path: PathLike, kind: Format, options: ReadOptions, streaming: bool) -> Iterable[Table]:
    """The batches of a format whose columns have types."""
    if kind == "arff":
        from arfftools.formats.arff.read import read_arff, read_arff_batches

        given = given_options(options, "encoding", "repair", "century", "zone")
        return read_arff_batches(path, **given) if streaming else [read_arff(path, **given)]
    if kind == "xrff":
        from arfftools.formats.xrff import read_xrff

        return [read_xrff(path, **given_options(options, "repair", "century", "zone"))]
    if kind == "parquet":
        from arfftools.formats.parquet import read_parquet_batches

        return read_parquet_batches(path)
    from arfftools.formats.libsvm import read_libsvm

    return read_libsvm([path], options)


def _sheets(
    paths: Sequence[PathLike],
    formats: list[Format],
    options: ReadOptions,
    *,
    like: Table | None,
    streaming: bool,
) -> list[Iterator[Table]]:
    from arfftools.formats.sheets.read import read_sheets

    sources = [_source(path, kind, options) for path, kind in zip(paths, formats, strict=True)]
    return read_sheets(sources, options, like=like, streaming=streaming)


def _source(path: PathLike, kind: Format, options: ReadOptions) -> "Source":
    if kind == "excel":
        from arfftools.formats.excel.read import open_excel

        return open_excel(path, options)
    from arfftools.formats.csv.read import open_csv

    return open_csv(path, options, default_separator="\t" if kind == "tsv" else ",")
