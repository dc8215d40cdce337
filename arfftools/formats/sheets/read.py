"""Sheets as tables, under an inferred header or a given one."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from arfftools.core.errors import DataError
from arfftools.core.matching import source_columns, with_extras
from arfftools.core.misfits import Misfits
from arfftools.core.table import Attribute, Table
from arfftools.formats.names import WEIGHT_COLUMN, note_unmatched_columns
from arfftools.formats.options import ReadOptions
from arfftools.formats.sheets.cells import Cells
from arfftools.formats.sheets.column_reader import ColumnReader
from arfftools.formats.sheets.explanations import explain_values
from arfftools.formats.sheets.inference import infer_header
from arfftools.formats.sheets.readings import Column, Readings
from arfftools.formats.sheets.rows import Source
from arfftools.formats.sheets.sheet import Sheet
from arfftools.formats.sheets.survey import Survey
from arfftools_native.arrays import Floats


def read_sheets(
    sources: Sequence[Source], options: ReadOptions, *, like: Table | None, streaming: bool
) -> list[Iterator[Table]]:
    """Each source's batches, all with the header of `like`, or else with one inferred from them all."""
    sheets = _surveyed(sources, options, like, streaming=streaming)
    if like is None:
        header = infer_header(sheets, list(sheets[0].survey.columns), options)
        return [_read(sheet, header) for sheet in sheets]
    headers = [
        with_extras(like, _as_spelled(sheet)) if options.get("keep_extra") else like for sheet in sheets
    ]
    return [_read(*pair, relation=like.relation) for pair in zip(sheets, headers, strict=True)]


def read_sheets_separately(
    sources: Sequence[Source], options: ReadOptions, types: Mapping[str, str]
) -> list[Iterator[Table]]:
    """Each source's batches with its own columns, typed along with their namesakes or as `types` says."""
    sheets, results = _surveyed(sources, options, None, streaming=False), []
    for sheet in sheets:
        wanted = {**types, **(options.get("types") or {})}
        own = {name: kind for name, kind in wanted.items() if name in sheet.survey.columns or name == "*"}
        header = infer_header(sheets, list(sheet.survey.columns), {"types": own})
        results.append(_read(sheet, header))
    return results


def _surveyed(
    sources: Sequence[Source], options: ReadOptions, like: Table | None, *, streaming: bool
) -> list[Readings]:
    names = [] if like is None else like.names
    surveys: list[Survey] = []
    for source in sources:
        surveys.append(survey := Survey(Sheet(source, options, set(names), streaming=streaming)))
        if survey.sheet.layout.names is None and names:
            _name_by_position(survey, names, len(names) - 1 if like is None else like.class_index)
        names = names or list(survey.columns)
    return [Readings(survey, surveys) for survey in surveys]


def _name_by_position(survey: Survey, names: list[str], class_index: int | None) -> None:
    if class_index is None and len(survey.columns) == len(names) + 1 and survey.columns.keys() > set(names):
        return  # Training data without names was numbered the same way, so the spare column is its class.
    indices = list(survey.columns.values())
    if survey.sheet.layout.width == len(names):
        indices = list(range(len(names)))
    elif len(indices) == len(names) - 1 and class_index is not None:
        names = [name for index, name in enumerate(names) if index != class_index]
    if len(indices) != len(names):
        raise DataError(
            f"the file has no names and {len(indices)} columns, but the training data has {len(names)}",
            where=survey.sheet.source.where,
            hint="add a row of names; if the first row is one, say so with --header",
        )
    survey.columns = dict(zip(names, indices, strict=True))


def _as_spelled(sheet: Readings) -> list[Attribute]:
    """Types for columns that are only passed on: plain numbers, or else text."""
    columns = sheet.survey.columns.items()
    return [Attribute(name, "numeric" if sheet.is_plain(index) else "string") for name, index in columns]


def _read(sheet: Readings, header: Table, *, relation: str | None = None) -> Iterator[Table]:
    """Doubts are raised now, and misfits after the last batch."""
    survey, where = sheet.survey, sheet.survey.sheet.source.where
    source_columns(list(survey.columns), header, where=where)
    note_unmatched_columns(survey.columns, header, where)
    readers = {
        position: ColumnReader(Column(sheet, survey.columns[attribute.name]), attribute)
        for position, attribute in enumerate(header.attributes)
        if attribute.name in survey.columns
    }
    explain_values([(reader.attribute, reader.column) for reader in readers.values()])
    empty = header.header().replace(
        values=np.empty((0, len(header.attributes))),
        relation=survey.sheet.source.name if relation is None else relation,
        comments=survey.sheet.comments,
    )
    return _batches(sheet, empty, readers) if survey.rows else iter([empty])


def _batches(sheet: Readings, empty: Table, readers: dict[int, ColumnReader]) -> Iterator[Table]:
    survey, source = sheet.survey, sheet.survey.sheet.source
    misfits = Misfits(source.where, source.unit)
    for cells in survey.sheet:
        attributes, values = list(empty.attributes), np.full((len(empty.attributes), len(cells)), np.nan)
        for position, reader in readers.items():
            attributes[position], values[position] = reader.read(cells, misfits)
        yield empty.replace(attributes=attributes, values=values.T, weights=_weights(sheet, cells, misfits))
    misfits.settle(repair=bool(survey.sheet.options.get("repair")))


def _weights(sheet: Readings, cells: Cells, misfits: Misfits) -> Floats | None:
    if (index := sheet.survey.weight_column) is None:
        return None
    _, weights = ColumnReader(Column(sheet, index), Attribute(WEIGHT_COLUMN)).read(cells, misfits)
    return np.where(np.isnan(weights), 1, weights)
