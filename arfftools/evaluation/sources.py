"""From what a caller has in hand, such as paths, tables or data frames, to a protocol."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

from arfftools.core.arguments import as_texts
from arfftools.core.atomic import PathLike
from arfftools.core.errors import UsageError
from arfftools.core.matching import AbsentAttributeError, match_header, with_extras
from arfftools.core.table import Attribute, Data, Table
from arfftools.evaluation.protocols import Groups, Protocol, cross_validation, holdout, percentage_split
from arfftools.formats.endings import stem
from arfftools.formats.files import read, read_together
from arfftools.formats.frames import as_table
from arfftools.formats.guessed_types import with_prose, with_settled_class
from arfftools.formats.meka import refuse_unchosen_label
from arfftools.formats.options import ReadOptions, check_options
from arfftools.formats.registry import LIBSVM, PARQUET, Format, input_format
from arfftools.formats.text import is_path as is_path
from arfftools.formats.text import is_standard_stream

Source: TypeAlias = PathLike | Data

DEFAULT_FOLDS = 10


def data_name(source: Source, table: Table) -> str:
    """A file's name without its endings, or else the table's relation."""
    return stem(source) if is_path(source) and not is_standard_stream(source) else table.relation


def load(
    source: Source,
    *,
    class_attribute: int | str | None = None,
    ignore: Sequence[str] = (),
    **reading: Any,
) -> Table:
    """A table without the columns to `ignore`. Its class is by default the data's own, or else the last."""
    return _load_labelled([source], class_attribute, ignore, reading)[0]


def load_together(
    sources: Sequence[Source],
    class_attribute: int | str | None,
    ignore: Sequence[str],
    reading: dict[str, Any],
) -> list[Table]:
    """Training data and any test data under one header. The class, if given, is chosen after `ignore`."""
    check_options(reading, ReadOptions)
    ignore, (first, *tests) = as_texts(ignore), sources
    paths = list(filter(is_path, sources))
    if not ignore and len(paths) == len(sources):
        chosen: dict[str, Any] = {} if class_attribute is None else {"class_attribute": class_attribute}
        return read_together(paths, **(reading | chosen))
    kind = input_format(first, reading.get("format")) if is_path(first) else None
    tables = _leading_tables(sources, kind, class_attribute, ignore, reading)
    whole, tables = tables[0].header(), [table.without(ignore) for table in tables]
    if not tables[0].attributes:
        raise UsageError("the data has no columns, or all are ignored")
    lost_class = tables[0].class_index is None and whole.class_index is not None
    if class_attribute is not None or lost_class:
        tables = [
            table.with_class("last" if class_attribute is None else class_attribute) for table in tables
        ]
    needs = reading.get("needs")
    if (class_attribute is not None or needs) and tables[0].class_index is not None:
        tables = with_settled_class(tables, needs)
    if needs and needs.reads_prose:
        tables = list(map(with_prose, tables))
    train = tables[0]
    for test in tests[len(tables) - 1 :]:
        rows = load_like(test, with_extras(train, whole.attributes), ignore, reading)
        tables.append(match_header(rows, train, repair=bool(reading.get("repair"))))
    return tables


def load_like(source: Source, header: Table, unneeded: Sequence[str], reading: dict[str, Any]) -> Table:
    """New rows, typed by `header`. Its `unneeded` columns may be absent, or hold anything."""
    if not is_path(source):
        return as_table(source, like=header.without(unneeded))
    if unneeded and Path(source).is_file():
        # First with all the columns, since a file without names is matched by position.
        kind = input_format(source, reading.get("format"))
        texts = [Attribute(a.name, "string") if a.name in unneeded else a for a in header.attributes]
        with suppress(AbsentAttributeError):
            if kind.is_sheet or kind is LIBSVM:
                return read(
                    source, like=header.replace(attributes=texts) if kind.is_sheet else header, **reading
                )
    return read(source, like=header.without(unneeded), **reading)


def _leading_tables(
    sources: Sequence[Source],
    kind: Format | None,
    class_attribute: int | str | None,
    ignore: Sequence[str],
    reading: dict[str, Any],
) -> list[Table]:
    """The training data, and with it the test files if their labels have a say in its header."""
    if not is_path(first := sources[0]) or kind is None:
        return [as_table(first)]
    if kind.is_sheet:  # As text, an ignored column can raise no doubt about its dates or numbers.
        reading = reading | {"types": {**(reading.get("types") or {}), **dict.fromkeys(ignore, "string")}}
    files = [
        each for each in sources if is_path(each) and Path(each).is_file()
    ]  # Pipes can be read only once.
    if not kind.declares_labels and len(files) == len(sources):
        with suppress(AbsentAttributeError):
            try:
                return read_together(files, **reading)
            except AbsentAttributeError as absent:
                if absent.name == class_attribute:  # A test file may lack the class.
                    chosen: dict[str, Any] = {"class_attribute": absent.name}
                    return read_together(files, **(reading | chosen))
    return [read(first, **reading)]


def choose_protocol(
    train: Source,
    test: Source | None = None,
    *,
    folds: int | None = None,
    split: float | None = None,
    preserve_order: bool = False,
    seed: int = 1,
    groups: Groups | None = None,
    class_attribute: int | str | None = None,
    ignore: Sequence[str] = (),
    **reading: Any,
) -> Protocol:
    """Test data, `folds` or a percentage `split`, whichever is given; 10 folds if none is."""
    if sum(choice is not None for choice in (test, folds, split)) > 1:
        raise UsageError("there is more than one way to test", hint="give only one of -T, -x and --split")
    if preserve_order and split is None:
        raise UsageError("only a percentage split can preserve the order", hint="add --split 66")
    sources = [train] if test is None else [train, test]
    table, *tests = _load_labelled(sources, class_attribute, ignore, reading)
    if tests:
        return holdout(table, tests[0])
    if split is not None:
        return percentage_split(table, split, seed=seed, preserve_order=preserve_order, group=groups)
    return cross_validation(table, DEFAULT_FOLDS if folds is None else folds, seed=seed, group=groups)


def _load_labelled(
    sources: Sequence[Source],
    class_attribute: int | str | None,
    ignore: Sequence[str],
    reading: dict[str, Any],
) -> list[Table]:
    first = sources[0]
    is_unchosen = class_attribute is None and not isinstance(first, Table)
    kind = input_format(first, reading.get("format")) if is_unchosen and is_path(first) else None
    if is_unchosen and not (kind and (kind.declares_labels or kind is PARQUET)):
        class_attribute = "last"
    tables = load_together(sources, class_attribute, ignore, reading)
    if is_unchosen:
        refuse_unchosen_label(tables[0])
    return tables if tables[0].class_index is None else with_settled_class(tables, reading.get("needs"))
