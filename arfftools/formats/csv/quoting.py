"""Texts as CSV cells: quoted wherever our reader, or another, would not take them back as they are."""

import re
import unicodedata
from collections.abc import Callable, Iterable

import numpy as np

from arfftools.formats.csv.dialect import FORMULA
from arfftools.formats.sheets.cells import MISSING
from arfftools.formats.sheets.layout import RULED
from arfftools.formats.sheets.totals import LABEL

# Any separator, since the reader has to find which one is used. Weka ends a row at a bare apostrophe.
_SPECIAL_LETTERS = ",;|\t\"'\r\n\xa0"
# What the reader would trim, or take for a comment, a ruled line or a missing value.
_SPECIAL_START = f"^(?:[\\s\x1c-\x1f#%<`\ufeff]|//|sep=|{RULED})"
_SPECIAL_END = r"[\s\x1a\x1c-\x1f]$"
_MISSING = f"^(?:{'|'.join(map(re.escape, sorted(MISSING)))})$"
_TOTAL = f"^(?:{LABEL.pattern.removeprefix('(?i)')})$"
_FEW_TEXTS = 20_000  # Searched sooner than polars is imported.


class Quoter:
    """`guarded` tells whether any text has had an apostrophe put before it."""

    def __init__(self, separator: str, *, guard_formulas: bool) -> None:
        self.guarded, self._guard_formulas = False, guard_formulas
        letters = "".join(f"\\x{ord(letter):02x}" for letter in _SPECIAL_LETTERS + separator)
        self._patterns = (f"[{letters}]", _SPECIAL_START, _SPECIAL_END, _MISSING, f"(?i){_TOTAL}")

    def cells(self, texts: Iterable[str], *, also: Iterable[int] = ()) -> list[str]:
        """The texts at the positions in `also` are quoted in any case."""
        cells = list(texts)
        matching, needed = _searcher(cells), np.zeros(len(cells), dtype=bool)
        formulas = matching(FORMULA) if self._guard_formulas else []
        for places in (*map(matching, self._patterns), formulas, list(also)):
            needed[places] = True
        for at in np.flatnonzero(~np.fromiter(map(str.isascii, cells), bool, len(cells))).tolist():
            needed[at] |= not unicodedata.is_normalized("NFC", cells[at])
        for at in formulas:
            cells[at], self.guarded = f"'{cells[at]}", True
        for at in np.flatnonzero(needed).tolist():
            cells[at] = '"' + cells[at].replace('"', '""') + '"'
        return cells


def _searcher(texts: list[str]) -> Callable[[str], list[int]]:
    """Gives the positions of the texts in which a pattern is found."""
    if len(texts) <= _FEW_TEXTS and sum(map(len, texts)) // 50 + len(texts) <= _FEW_TEXTS:
        return lambda pattern: [
            at for at, found in enumerate(map(re.compile(pattern).search, texts)) if found
        ]
    import polars as pl

    column = pl.Series(texts, dtype=pl.String)
    return lambda pattern: column.str.contains(pattern).arg_true().to_list()
