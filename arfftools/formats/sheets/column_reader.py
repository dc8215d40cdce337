"""A column's cells as the values of an attribute."""

import re
from dataclasses import replace
from itertools import compress

import numpy as np

from arfftools.core.errors import DataError
from arfftools.core.matching import label_finder
from arfftools.core.misfits import Misfit, Misfits
from arfftools.core.table import Attribute
from arfftools.formats.dates import parse_dates
from arfftools.formats.sheets import marks
from arfftools.formats.sheets.cells import Cells
from arfftools.formats.sheets.readings import Column
from arfftools_native.arrays import Flags, Floats

# Patterns that order the day as the usual spellings do, and so need no reading of their own.
_USUAL_ORDER = re.compile("yyyy.?M|d|M")


class ColumnReader:
    """Settles the column's doubts when made, and then reads it block by block."""

    def __init__(self, column: Column, attribute: Attribute) -> None:
        self.column, self.attribute = column, attribute
        readings, index, name = column.readings, column.index, attribute.name
        if attribute.type == "numeric":
            self._decimal_comma = readings.has_decimal_comma(index, name)
        elif attribute.type == "date":
            self._is_usual = bool(_USUAL_ORDER.match(attribute.date_format))
            stated = {"M": True, "d": False}.get(attribute.date_format[:1])
            self._month_first = self._is_usual and readings.has_month_first(index, name, stated=stated)
        elif attribute.type == "relational":
            raise DataError(f"attribute {name!r} is relational, which a sheet cannot hold", hint="use ARFF")
        else:
            self._absent = readings.survey.absent(index, attribute)
            self._find_label = label_finder(attribute)

    def read(self, cells: Cells, misfits: Misfits) -> tuple[Attribute, Floats]:
        """The attribute, with this block's texts if it is a string, and the values."""
        attribute, index = self.attribute, self.column.index
        if attribute.is_numeric:
            values = self._dates(cells) if attribute.type == "date" else self._numbers(cells)
            unfit = self._unread(cells, values)
        else:
            attribute, values = self._texts(cells)
            values[unfit := values < 0] = np.nan
        rows = np.flatnonzero(unfit).tolist()
        misfits.add(
            (Misfit(int(cells.places[at]), attribute, cells.text(index, at)) for at in rows), len(rows)
        )
        return attribute, values

    def _numbers(self, cells: Cells) -> Floats:
        return cells.numbers(self.column.index, decimal_comma=self._decimal_comma)

    def _dates(self, cells: Cells) -> Floats:
        """The usual spellings and the attribute's own pattern, which comes first if it is like yy/MM/dd."""
        index = self.column.index
        usual = cells.times(index, month_first=self._month_first)
        if self._is_usual and not self._unread(cells, usual).any():
            return usual
        words, calendar = cells.words(index), self.column.readings.survey.sheet.spellings.calendar
        own = words.spread(parse_dates(words.texts.to_list(), self.attribute.date_format, **vars(calendar)))
        if self._is_usual:
            return np.where(cells.marks[index] & marks.NOT_DATE, own, usual)
        return np.where(np.isnan(own) & (cells.marks[index] & marks.DOUBTFUL_DATE == 0), usual, own)

    def _texts(self, cells: Cells) -> tuple[Attribute, Floats]:
        """A text that is not a label gets -1."""
        words, attribute = cells.words(self.column.index), self.attribute
        texts = words.texts.to_list()
        present = words.literal | np.array([text not in self._absent for text in texts], dtype=bool)
        texts = list(compress(texts, present))
        codes = np.full(len(present), np.nan)
        if attribute.is_nominal:
            codes[present] = [self._find_label(text) for text in texts]
        else:
            attribute, codes[present] = replace(attribute, labels=tuple(texts)), np.arange(len(texts))
        return attribute, words.spread(codes)

    def _unread(self, cells: Cells, values: Floats) -> Flags:
        unread: Flags = np.isnan(values) & (cells.marks[self.column.index] & marks.VALUE > 0)
        return unread
