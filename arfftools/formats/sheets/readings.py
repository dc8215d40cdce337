"""Which decimal mark and which order of day and month a column has. Doubt is an error, never a guess."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_

from arfftools.core.errors import DataError
from arfftools.formats.sheets import marks
from arfftools.formats.sheets.survey import Survey

_DECIMAL_MARKS = marks.ONLY_POINT | marks.ONLY_COMMA
_ORNAMENTS = marks.HAS_COMMA | marks.ONLY_COMMA | marks.PERCENT | marks.CURRENCY | marks.MAYBE_MISSING
_DATE_ORDERS = marks.ONLY_DAY_FIRST | marks.ONLY_MONTH_FIRST


class Readings:
    """A column's own cells decide; failing that its sheet's other columns, and then the `peers` sheets."""

    def __init__(self, survey: Survey, peers: Sequence[Survey]) -> None:
        self.survey = survey
        self._options = survey.sheet.options
        self._separator = survey.sheet.source.separator
        self._marks = [self._settled(int(found)) for found in survey.marks]
        self._shared = [_habits([survey]), _habits(peers)]

    def has(self, column: int, mark: int) -> bool:
        return bool(self._marks[column] & mark)

    def is_numeric(self, column: int) -> bool:
        found = self._marks[column]
        if found & marks.MAYBE_MISSING and not found & marks.VALUE:
            return False
        if not _are_numbers(found) or self._against_the_option(found):
            return False
        if found & marks.ONLY_COMMA and self._options.get("decimal") is None and self._separator != ";":
            # Without a comma, 10.100.200.100 is an address. Beside decimal points, "1,2" is a list.
            habit = self._shared[0] & _DECIMAL_MARKS
            return bool(found & marks.HAS_COMMA) and (self._separator != "," or habit == marks.ONLY_COMMA)
        return True

    def is_plain(self, column: int) -> bool:
        """Whether the column is numbers that lose nothing of their spelling but trailing zeros."""
        found = self._marks[column]
        doubt = found & marks.DOUBTFUL_POINT and not found & marks.ONLY_POINT
        return self.is_numeric(column) and not doubt and not found & _ORNAMENTS

    def is_date(self, column: int) -> bool:
        found = self._marks[column]
        is_blank = found & marks.MAYBE_MISSING and not found & marks.VALUE
        return not is_blank and not found & marks.NOT_DATE and found & _DATE_ORDERS != _DATE_ORDERS

    def has_decimal_comma(self, column: int, name: str) -> bool:
        if (given := self._options.get("decimal")) is not None:
            return given == ","
        found = self._marks[column]
        doubt = found & (marks.DOUBTFUL_POINT | marks.DOUBTFUL_COMMA)
        for evidence in (found, *(self._shared if doubt else ())):
            if evidence & _DECIMAL_MARKS in (marks.ONLY_POINT, marks.ONLY_COMMA):
                return bool(evidence & marks.ONLY_COMMA)
        if doubt & marks.DOUBTFUL_COMMA or (doubt and self._separator in (";", None)):
            raise self._doubt(
                column,
                name,
                doubt,
                "may have a decimal mark or a thousands mark",
                "--decimal . or --decimal ,",
            )
        return False

    def has_month_first(self, column: int, name: str, *, stated: bool | None) -> bool:
        """`stated` is what the attribute's pattern says, if it says anything."""
        if (day_first := self._options.get("day_first")) is not None:
            return not day_first
        if stated is not None:
            return stated
        found = self._marks[column]
        for evidence in (found, *self._shared):
            if evidence & _DATE_ORDERS in (marks.ONLY_DAY_FIRST, marks.ONLY_MONTH_FIRST):
                return bool(evidence & marks.ONLY_MONTH_FIRST)
        if found & marks.DOUBTFUL_DATE:
            problem = "may have the day or the month first"
            raise self._doubt(column, name, marks.DOUBTFUL_DATE, problem, "--day-first or --month-first")
        return False

    def _settled(self, found: int) -> int:
        plain = found & marks.DOUBTFUL_POINT and self.survey.sheet.source.points_are_decimal
        return found | marks.ONLY_POINT if plain and self._options.get("decimal") != "," else found

    def _against_the_option(self, found: int) -> bool:
        other = {".": marks.ONLY_COMMA, ",": marks.ONLY_POINT, None: 0}[self._options.get("decimal")]
        return bool(found & other)

    def _doubt(self, column: int, name: str, mark: int, problem: str, options: str) -> DataError:
        example = self.survey.example(column, mark)
        return DataError(
            f"{example.text!r} in column {name!r} {problem}, and no other cell tells which",
            where=f"{self.survey.sheet.source.where}:{example.place}",
            hint=f"say which with {options}",
        )


@dataclass(frozen=True)
class Column:
    """A column of one sheet."""

    readings: Readings
    index: int


def any_has(columns: Sequence[Column], mark: int) -> bool:
    return any(column.readings.has(column.index, mark) for column in columns)


def count_values(columns: Sequence[Column]) -> int:
    return sum(int(column.readings.survey.values[column.index]) for column in columns)


def _are_numbers(found: int) -> bool:
    units = found & (marks.CURRENCY | marks.PERCENT)
    return not (
        found & (marks.NOT_NUMBER | marks.CODE)
        or found & _DECIMAL_MARKS == _DECIMAL_MARKS
        or units.bit_count() > 1
        or (found & marks.PERCENT and found & marks.NO_UNIT)
        or (found & marks.LONG and not found & marks.FRACTION)
        or (found & marks.ACCOUNTING and not found & (marks.FRACTION | marks.CURRENCY))
    )


def _habits(surveys: Sequence[Survey]) -> int:
    """The decimal marks of the columns of numbers, and the orders of the columns of dates."""
    columns = [int(found) for survey in surveys for found in survey.marks]
    numbers = [
        int(found) & (_DECIMAL_MARKS if found & marks.HAS_COMMA else marks.ONLY_POINT)
        for survey in surveys
        for found in survey.marks
        # A workbook's own numbers have no spelling, and so say nothing about those typed as text.
        if _are_numbers(int(found)) and (survey.sheet.source.separator or found & marks.HAS_COMMA)
    ]
    return reduce(
        or_, [*numbers, *(found & _DATE_ORDERS for found in columns if not found & marks.NOT_DATE)], 0
    )
