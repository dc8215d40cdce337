"""Cells as the readers of CSV and of workbooks deliver them, and the ways to spell a missing value."""

from collections.abc import Sequence
from typing import NamedTuple

SAMPLE_ROWS = 200

# These are missing in any column, but may be labels: NA is also "no alley", Namibia and sodium.
ABBREVIATIONS = frozenset(["NA", "N/A", "n/a", "NULL", "null"])
MISSING = ABBREVIATIONS | {"", "?", "#N/A", "<NA>", "NaN", "nan", "NaT", "\\N"}
_WORDS = "na n/a n.a. nan null nil none missing unknown - -- --- \N{EN DASH} \N{EM DASH} . .."
# Excel's errors, also as it saves them in German, French, Spanish, Italian and Dutch.
_ERRORS = """#DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL! #SPILL! #CALC! #NV #WERT! #BEZUG! #ZAHL! #VALEUR! #NOM?
#NOMBRE! #N/D #¡VALOR! #¡DIV/0! #¡REF! #VALORE! #RIF! #WAARDE! #DEEL/0! #N/B #GETTING_DATA #BLOCKED! #UNKNOWN!
#FIELD! #CONNECT! #BUSY! #PYTHON! #ERROR!"""
ERRORS = frozenset(_ERRORS.split())
# These are missing among numbers or dates, but among words they are labels like any other.
MISSING_AMONG_NUMBERS = MISSING.union(f"{_WORDS} {_WORDS.upper()} {_WORDS.title()} {_ERRORS}".split())

Cells = Sequence[str]


class Quoted(str):
    """A cell that its file marks as exact text, which is never trimmed or taken for a missing value."""


class Stored(str):
    """A workbook's own number or date, as Python spells it. Nobody typed it, so it proves no spelling."""


class Row(NamedTuple):
    place: int  # The line or row, from 1.
    cells: Cells

    def trimmed(self) -> list[str]:
        return [cell.strip(" \t\xa0\ufeff") if type(cell) is str else cell for cell in self.cells]


def is_blank(cells: Cells) -> bool:
    return not any(cell.strip() or isinstance(cell, Quoted) for cell in cells)
