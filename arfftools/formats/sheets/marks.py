"""What a cell shows about its column. A column's evidence is the union of its cells' marks."""

import numpy as np
from numpy.typing import NDArray

from arfftools_native.arrays import Flags

Marks = NDArray[np.uint32]

VALUE = 1 << 0  # Neither empty nor a spelling of missing.
MAYBE_MISSING = 1 << 1  # Missing among numbers, a label among words.
NOT_NUMBER = 1 << 2
NOT_DATE = 1 << 3

CODE = 1 << 4  # 007, +4930123456: the spelling matters.
LONG = 1 << 5  # A whole number that a float may not hold.
FRACTION = 1 << 6
ONLY_POINT = 1 << 7  # 1.5 or 1,234.5
ONLY_COMMA = 1 << 8  # 1,5 or 1.234,5
DOUBTFUL_POINT = 1 << 9  # 1.234
DOUBTFUL_COMMA = 1 << 10  # 1,234
HAS_COMMA = 1 << 11
ACCOUNTING = 1 << 12  # (5) or 5-
NO_UNIT = 1 << 13
PERCENT = 1 << 14
CURRENCIES = {symbol: 1 << bit for bit, symbol in enumerate("$€£¥₹", start=15)}
CURRENCY = sum(CURRENCIES.values())

ONLY_DAY_FIRST = 1 << 20
ONLY_MONTH_FIRST = 1 << 21
DOUBTFUL_DATE = 1 << 22  # 01/02/2024
TIME = 1 << 23
MILLISECONDS = 1 << 24
FINER_THAN_MILLISECONDS = 1 << 25
SHORT_YEAR = 1 << 26

MEASURE = 1 << 27  # 1.5 kg
WORD = 1 << 28  # Neither a number nor a measure.


def marked(conditions: dict[int, Flags]) -> Marks:
    """Each cell's marks, from where each mark applies."""
    first, *others = (condition * np.uint32(mark) for mark, condition in conditions.items())
    for marks in others:
        first |= marks
    return first
