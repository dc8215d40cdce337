"""What a cell shows about its column. A column is judged by the traits of all its cells together."""

from typing import NamedTuple

VALUE = "value"  # Neither empty nor a spelling of missing.
MISSING_WORD = "missing word"  # None or a dash: missing among numbers, a label among words.

NOT_NUMBER = "not a number"
MEASURE = "measure"  # 1.5 kg
WORD = "word"  # Neither a number nor a measure.
CODE = "code"  # 007, +4930123456: the spelling matters.
LONG = "long"  # A whole number that a float may not hold.
FRACTION = "fraction"
POINT = "point"  # 1.5 or 1,234.5
COMMA = "comma"  # 1,5 or 1.234,5 or 1.234.567
DOUBTFUL_POINT = "doubtful point"  # 1.234
DOUBTFUL_COMMA = "doubtful comma"  # 1,234
HAS_COMMA = "has a comma"
NO_LIST = "no list"  # 0,5 or 1.234,5 or 1,5 €, unlike 1,5, cannot be several answers to one question.
UNSEEN = "unseen"  # Parsed by the CSV library with a decimal point, so perhaps 1.234.
ACCOUNTING = "accounting"  # (5) or 5-
NO_UNIT = "no unit"
UNITS = frozenset("%$€£¥₹")  # Each is a trait.

DATE = "date"
NOT_DATE = "not a date"
SERIAL = "serial"  # 45322, as spreadsheets count days.
DAY_FIRST, MONTH_FIRST, YEAR_FIRST = ORDERS = ("day-first", "month-first", "year-first")
NOT_IN_ORDER = {order: f"not {order}" for order in ORDERS}
DOUBTFUL_DATE = "doubtful date"  # 01/02/2024
SHORT_YEAR = "short year"
NO_SEASON = "no season"  # Any date but one like 2001-02, which may be February or a school year.
TIME = "time"
MILLISECONDS = "milliseconds"
FINER_THAN_MILLISECONDS = "finer than milliseconds"
STORED_SWAPPABLE = "stored, swappable"  # A workbook's own date, with a day up to 12 that is not its month.
STORED_LATE = "stored, late"  # One with a later day.
TYPED_LATE = "typed, late"  # 13/02/2024 as text.


class Example(NamedTuple):
    """The first cell that has a trait, with its line or row."""

    place: int
    text: str


Traits = dict[str, Example]
