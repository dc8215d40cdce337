"""Opening one or more inputs of any format as batches under one header."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from arfftools.core.atomic import PathLike
from arfftools.core.errors import note
from arfftools.core.joining import concatenate, under_one_header
from arfftools.core.matching import conform, source_columns, with_extras
from arfftools.core.misfits import Misfits
from arfftools.core.overwriting import protect
from arfftools.core.table import Table
from arfftools.formats.names import note_unmatched_columns
from arfftools.formats.options import SHEET_OPTIONS, ReadOptions, checked_reading
from arfftools.formats.registry import LIBSVM, Format, input_format
from arfftools.formats.respelling import admitting, relabelled, with_missing
from arfftools.formats.text import input_name


def open_inputs(
    paths: Sequence[PathLike], options: ReadOptions, *, like: Table | PathLike | None = None, streaming: bool
) -> list[Iterator[Table]]:
    """Each input's batches, with the header of `like`, or else one that is wide enough for them all."""
    options = checked_reading(options)
    protect(*paths)  # Some are opened only after the first has been written.
    formats = [input_format(path, options.get("format")) for path in paths]
    if like is not None:
        header = like if isinstance(like, Table) else _header_of(like, options)
        return [_conformed(*each, header, options, streaming) for each in zip(paths, formats, strict=True)]
    if all(kind.is_sheet for kind in formats):
        sheets = _sheets(paths, formats, options, like=None, streaming=streaming)
        return [_relabelled(batches, options) for batches in sheets]
    may_retype_class = options.get("class_attribute") is not None and not formats[0].declares_labels
    if len(paths) == 1 and not may_retype_class and not options.get("types"):
        batches = _relabelled(_typed(paths[0], formats[0], options, streaming), options)
        return [(_with_class(table, options) for table in batches)]
    return [_relabelled([table], options) for table in _whole_tables(paths, formats, options)]


def read_separately(paths: Sequence[PathLike], options: ReadOptions) -> list[Table]:
    """Each input with its own columns. What is text in any of them keeps its spelling in the sheets."""
    options = checked_reading(options)
    return list(_relabelled(_separately(paths, options), options))


def _header_of(path: PathLike, options: ReadOptions) -> Table:
    """A sheet is taken to be laid out as the input is."""
    kept = options | {"format": None, "repair": False, "encoding": None, "relabel": None, "first_index": None}
    return next(open_inputs([path], kept, streaming=True)[0]).header()


def _conformed(
    path: PathLike, kind: Format, header: Table, options: ReadOptions, streaming: bool
) -> Iterator[Table]:
    if kind is LIBSVM:  # Its columns have no names to be matched by.
        return iter(_typed(path, kind, options, streaming, like=header))
    wider = admitting(header, mapping) if (mapping := options.get("relabel")) else header
    if kind.is_sheet:
        batches = _sheets([path], [kind], options, like=wider, streaming=streaming)[0]
    else:
        batches = _matched(_typed(path, kind, options, streaming), wider, input_name(path), options)
    return _relabelled(batches, options, like=header)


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


def _relabelled(batches: Iterable[Table], options: ReadOptions, like: Table | None = None) -> Iterator[Table]:
    mapping = options.get("relabel")
    return (relabelled(table, mapping, like) for table in batches) if mapping else iter(batches)


def _whole_tables(paths: Sequence[PathLike], formats: list[Format], options: ReadOptions) -> list[Table]:
    from arfftools.formats.guessed_types import with_settled_class

    tables = _separately(paths, options)
    tables[0] = _with_class(tables[0], options)
    for path, table in zip(paths[1:], tables[1:], strict=True):
        source_columns(table.names, tables[0], where=input_name(path))
        note_unmatched_columns(table.names, tables[0], input_name(path))
    tables = under_one_header(tables)
    if options.get("class_attribute") is None or formats[0].declares_labels:
        return tables
    return with_settled_class(tables, options.get("needs"))


def _separately(paths: Sequence[PathLike], options: ReadOptions) -> list[Table]:
    from arfftools.formats.retyping import retyped

    formats = [input_format(path, options.get("format")) for path in paths]
    if set(formats) == {LIBSVM}:
        from arfftools.formats.libsvm.read import read_libsvm_together

        return [
            retyped(_with_missing(table, options), options) for table in read_libsvm_together(paths, options)
        ]
    inputs = list(enumerate(zip(paths, formats, strict=True)))
    tables = {
        at: retyped(concatenate(_typed(path, kind, options, False)), options, where=input_name(path))
        for at, (path, kind) in inputs
        if not kind.is_sheet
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


def _with_missing(table: Table, options: ReadOptions) -> Table:
    return with_missing(table, spellings) if (spellings := options.get("missing")) else table


def _typed(
    path: PathLike, kind: Format, options: ReadOptions, streaming: bool, like: Table | None = None
) -> Iterable[Table]:
    """The batches of a format whose columns have types."""
    if idle := [f"--{name.replace('_', '-')}" for name in SHEET_OPTIONS if options.get(name) is not None]:
        note(f"{input_name(path)} is {kind.title}, so it is read without {', '.join(idle)}")
    found = kind.call(kind.reader, path, **options, options=options, streaming=streaming, like=like)
    return (_with_missing(table, options) for table in ([found] if isinstance(found, Table) else found))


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


def _source(path: PathLike, kind: Format, options: ReadOptions) -> Any:
    return kind.call(kind.reader, path, options=options)
