"""From what a caller has in hand, such as paths, tables or data frames, to a protocol."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeAlias, TypeGuard

from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError, UsageError
from arfftools.core.table import Table
from arfftools.evaluation.protocols import Protocol, cross_validation, holdout, percentage_split
from arfftools.formats.endings import stem
from arfftools.formats.files import read, read_together
from arfftools.formats.frames import from_frame, is_frame
from arfftools.formats.text import is_standard_stream

# The last stands for a pandas or polars data frame, whose packages are not imported here.
Source: TypeAlias = PathLike | Table | Any

DEFAULT_FOLDS = 10


def is_path(source: object) -> TypeGuard[PathLike]:
    return isinstance(source, str | os.PathLike)


def data_name(source: Source, table: Table) -> str:
    """A file's name without its endings, or else the table's relation."""
    return stem(source) if is_path(source) and not is_standard_stream(source) else table.relation


def refuse_to_overwrite(output: PathLike, inputs: Iterable[Source]) -> None:
    for source in filter(is_path, inputs):
        if Path(output).is_file() and Path(source).exists() and Path(output).samefile(source):
            raise UsageError(
                "writing here would overwrite an input", where=output, hint="choose another name"
            )


def load(source: Source, *, class_attribute: int | str | None = None, encoding: str | None = None) -> Table:
    """A table with its class set: by default a table's own, or else the last attribute."""
    if is_path(source):
        return read(source, class_attribute=_or_last(class_attribute), encoding=encoding)
    if is_frame(source):
        return from_frame(source, class_attribute=_or_last(class_attribute))
    return as_table(source) if class_attribute is None else as_table(source).with_class(class_attribute)


def as_table(data: Source) -> Table:
    """A table as it is, or a data frame with no column taken for a class of labels."""
    if is_frame(data):
        return from_frame(data)
    if not isinstance(data, Table):
        raise DataError(f"data must be a path, a Table or a data frame, not {type(data).__name__}")
    return data


def choose_protocol(
    train: Source,
    test: Source | None = None,
    *,
    folds: int | None = None,
    split: float | None = None,
    preserve_order: bool = False,
    seed: int = 1,
    class_attribute: int | str | None = None,
    encoding: str | None = None,
) -> Protocol:
    """Test data, `folds` or a percentage `split`, whichever is given; 10 folds if none is."""
    if sum(choice is not None for choice in (test, folds, split)) > 1:
        raise UsageError("there is more than one way to test", hint="give only one of -T, -x and --split")
    if preserve_order and split is None:
        raise UsageError("only a percentage split can preserve the order", hint="add --split 66")
    if is_path(train) and is_path(test):
        return holdout(
            *read_together([train, test], class_attribute=_or_last(class_attribute), encoding=encoding)
        )
    table = load(train, class_attribute=class_attribute, encoding=encoding)
    if test is not None:
        return holdout(table, read(test, like=table, encoding=encoding) if is_path(test) else as_table(test))
    if split is not None:
        return percentage_split(table, split, seed=seed, preserve_order=preserve_order)
    return cross_validation(table, DEFAULT_FOLDS if folds is None else folds, seed=seed)


def _or_last(class_attribute: int | str | None) -> int | str:
    return "last" if class_attribute is None else class_attribute
