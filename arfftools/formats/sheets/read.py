"""Sheets as tables, under an inferred header or a given one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from arfftools.core.attribute import Attribute
from arfftools.core.errors import DataError
from arfftools.core.matching import label_finder, source_columns
from arfftools.core.misfits import Misfit, Misfits
from arfftools.core.table import Table
from arfftools.formats.dates import parse_dates
from arfftools.formats.names import WEIGHT_COLUMN, note_extra_columns
from arfftools.formats.options import ReadOptions
from arfftools.formats.sheets import marks
from arfftools.formats.sheets.cells import Cells
from arfftools.formats.sheets.explanations import explain_values
from arfftools.formats.sheets.inference import infer_header
from arfftools.formats.sheets.readings import Column, Readings
from arfftools.formats.sheets.rows import Source
from arfftools.formats.sheets.sheet import Sheet
from arfftools.formats.sheets.survey import Survey
from arfftools_native.arrays import Flags, Floats


def read_sheets(
    sources: Sequence[Source], options: ReadOptions, *, like: Table | None, streaming: bool
) -> list[Iterator[Table]]:
    """Each source's batches, all with the header of `like`, or else with one inferred from them all."""
    sheets = _surveyed(sources, options, like, streaming=streaming)
    header = infer_header(sheets, list(sheets[0].survey.columns), options) if like is None else like
    return [
        _batches(sheet, header, _column_readers(sheet, header), is_like=like is not None) for sheet in sheets
    ]


def read_sheets_separately(
    sources: Sequence[Source], options: ReadOptions, types: Mapping[str, str]
) -> list[Iterator[Table]]:
    """Each source's batches with its own columns, typed along with their namesakes or as `types` says."""
    sheets, results = _surveyed(sources, options, None, streaming=False), []
    for sheet in sheets:
        wanted = {**types, **(options.get("types") or {})}
        own = {name: kind for name, kind in wanted.items() if name in sheet.survey.columns or name == "*"}
        header = infer_header(sheets, list(sheet.survey.columns), {"types": own})
        results.append(_batches(sheet, header, _column_readers(sheet, header), is_like=False))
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


class _ColumnReader:
    """Gives a column's values block by block, with the cells that do not fit."""

    def __init__(self, column: Column, attribute: Attribute) -> None:
        self.column, self.attribute = column, attribute
        readings, index, name = column.readings, column.index, attribute.name
        if attribute.type == "relational":
            raise DataError(
                f"attribute {name!r} is relational, which a sheet cannot hold", hint="use ARFF or XRFF"
            )
        self._decimal_comma = attribute.type == "numeric" and readings.has_decimal_comma(index, name)
        self._month_first = attribute.type == "date" and readings.has_month_first(
            index, name, default=_month_leads(attribute.date_format)
        )
        if not attribute.is_numeric:
            self._absent = readings.survey.absent(index, attribute)
            self._find_label = label_finder(attribute)

    def read(self, cells: Cells) -> tuple[Attribute, Floats, Flags]:
        index = self.column.index
        if not self.attribute.is_numeric:
            return self._texts(cells)
        values = (
            self._dates(cells)
            if self.attribute.type == "date"
            else cells.numbers(index, decimal_comma=self._decimal_comma)
        )
        return self.attribute, values, np.isnan(values) & (cells.marks[index] & marks.VALUE > 0)

    def _dates(self, cells: Cells) -> Floats:
        """The usual spellings, then the attribute's own pattern for any others."""
        index = self.column.index
        values = cells.times(index, month_first=self._month_first)
        others = np.isnan(values) & (cells.marks[index] & marks.VALUE > 0)
        if others.any():
            words, calendar = cells.words(index), self.column.readings.survey.sheet.spellings.calendar
            parsed = parse_dates(words.texts.to_list(), self.attribute.date_format, **vars(calendar))
            values[others] = words.spread(parsed)[others]
        return values

    def _texts(self, cells: Cells) -> tuple[Attribute, Floats, Flags]:
        words, attribute = cells.words(self.column.index), self.attribute
        present = words.literal | ~words.texts.is_in(list(self._absent)).to_numpy()
        texts = words.texts.gather(np.flatnonzero(present)).to_list()
        codes = np.full(len(present), np.nan)
        if attribute.is_nominal:
            codes[present] = [self._find_label(text) for text in texts]
        else:
            attribute, codes[present] = replace(attribute, labels=tuple(texts)), np.arange(len(texts))
        values = words.spread(codes)
        unfit = values < 0
        values[unfit] = np.nan
        return attribute, values, unfit


def _month_leads(pattern: str) -> bool | None:
    """The order of a pattern such as MM/dd/yyyy. One that starts with the year says nothing of it."""
    return {"M": True, "d": False}.get(pattern[:1])


def _name_by_position(survey: Survey, names: list[str], class_index: int | None) -> None:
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


def _column_readers(sheet: Readings, header: Table) -> list[_ColumnReader | None]:
    survey = sheet.survey
    indices = list(survey.columns.values())
    positions = source_columns(list(survey.columns), header, where=survey.sheet.source.where)
    readers = [
        None if position is None else _ColumnReader(Column(sheet, indices[position]), attribute)
        for position, attribute in zip(positions, header.attributes, strict=True)
    ]
    note_extra_columns(survey.columns, header, survey.sheet.source.where)
    explain_values([(reader.attribute, reader.column) for reader in readers if reader])
    return readers


def _batches(
    sheet: Readings, header: Table, readers: list[_ColumnReader | None], *, is_like: bool
) -> Iterator[Table]:
    survey, source = sheet.survey, sheet.survey.sheet.source
    misfits = Misfits(source.where, source.unit)
    relation = header.relation if is_like else source.name
    template = header.header().replace(
        values=np.empty((0, len(readers))), relation=relation, comments=survey.sheet.comments
    )
    weigher = (
        None
        if survey.weight_column is None
        else _ColumnReader(Column(sheet, survey.weight_column), Attribute(WEIGHT_COLUMN))
    )
    for cells in survey.sheet:
        attributes, values = list(header.attributes), np.full((len(readers), len(cells)), np.nan)
        for position, reader in enumerate(readers):
            if reader is not None:
                attributes[position], values[position] = _read(reader, cells, misfits)
        weights = (
            None
            if weigher is None
            else np.where(np.isnan(found := _read(weigher, cells, misfits)[1]), 1, found)
        )
        yield template.replace(attributes=attributes, values=values.T, weights=weights)
    misfits.settle(repair=bool(survey.sheet.options.get("repair")))
    if not survey.rows:
        yield template


def _read(reader: _ColumnReader, cells: Cells, misfits: Misfits) -> tuple[Attribute, Floats]:
    attribute, values, unfit = reader.read(cells)
    if unfit.any():
        rows, index = np.flatnonzero(unfit).tolist(), reader.column.index
        misfits.add(
            (Misfit(int(cells.places[row]), attribute, cells.text(index, row)) for row in rows), len(rows)
        )
    return attribute, values
