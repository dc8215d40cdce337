"""File to file, in bounded memory where both formats allow."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Unpack

from arfftools.core.atomic import PathLike
from arfftools.core.overwriting import check_outputs
from arfftools.core.table import Table
from arfftools.formats.files import write_batches
from arfftools.formats.flattening import LateWeightsError, keeping_class, note_losses, with_class_last
from arfftools.formats.inputs import open_inputs
from arfftools.formats.options import ReadOptions, WriteOptions
from arfftools.formats.registry import output_format
from arfftools.formats.rewriting import in_place


def convert(
    source: PathLike,
    target: PathLike,
    *,
    like: Table | PathLike | None = None,
    output: WriteOptions | None = None,
    **options: Unpack[ReadOptions],
) -> int:
    """Convert one file to another format, a part at a time where both formats allow.

    Parameters
    ----------
    source, target
        The formats follow from their endings. They may be one file, if nothing in it would be lost.
    like
        A table or file whose header the result gets, as in `read`.
    output
        The options of `write`, as a dictionary.
    **options
        The options of `read`.

    Returns
    -------
    int
        The number of rows.

    Examples
    --------
    >>> arfftools.convert("iris.arff", "iris.csv")
    150
    """
    return convert_together({source: target}, like=like, output=output, **options)[0]


def convert_together(
    targets: Mapping[PathLike, PathLike],
    *,
    like: Table | PathLike | None = None,
    output: WriteOptions | None = None,
    **options: Unpack[ReadOptions],
) -> list[int]:
    """Convert several files so that all have one header, and Weka finds them compatible.

    Parameters
    ----------
    targets
        Each source, with the file to write. The first has all the columns; the others may lack the class.
    like
        A table or file whose header the result gets, as in `read`.
    output
        The options of `write`, as a dictionary.
    **options
        The options of `read`.

    Returns
    -------
    list of int
        Each file's number of rows.
    """
    output = output or {}
    for target in targets.values():
        output_format(target, output.get("format"))
    with in_place(targets.items(), options, output.get("format")):
        return _convert(targets, like, output, options)


def _convert(
    targets: Mapping[PathLike, PathLike],
    like: Table | PathLike | None,
    output: WriteOptions,
    options: ReadOptions,
) -> list[int]:
    inputs, rows = open_inputs(list(targets), options, like=like, streaming=True), []
    check_outputs(targets.values())

    def arrange(batches: Iterator[Table], target: PathLike) -> Iterator[Table]:
        if like is not None:
            return batches
        if options.get("class_attribute") is not None:
            return map(with_class_last, batches)
        return (keeping_class(table, target, output.get("format")) for table in batches)

    for index, target in enumerate(targets.values()):
        try:
            rows.append(_write_counting(arrange(inputs[index], target), target, output))
        except LateWeightsError:
            if not all(Path(source).is_file() for source in targets):
                raise
            again = open_inputs(list(targets), options, like=like, streaming=True)[index]
            rows.append(_write_counting(arrange(again, target), target, {**output, "weights": True}))
    return rows


def _write_counting(batches: Iterable[Table], target: PathLike, output: WriteOptions) -> int:
    first, rows = None, 0

    def counted() -> Iterator[Table]:
        nonlocal first, rows
        for table in batches:
            first, rows = table if first is None else first, rows + len(table)
            yield table

    write_batches(counted(), target, **output)
    if first is not None:
        note_losses(first, target, output.get("format"))
    return rows
