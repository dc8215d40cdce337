"""Where the table ends in a sheet: remarks and totals below the data."""

import math
import re
from collections.abc import Iterator

import numpy as np
import polars as pl

from arfftools.formats.sheets.layout import Row, is_comment, is_figure
from arfftools.formats.sheets.numbers import read_numbers
from arfftools.formats.sheets.rows import LITERAL, Rows
from arfftools_native.arrays import Flags

MOST_FOOTER_ROWS = 30

_SUMS = "(grand |sub-?)?totals?|totale|(eind)?totaal|(gesamt)?(summe|ergebnis)|gesamt"
_OTHER_SUMMARIES = "sum|somme|suma|average|mean|avg|count|mittelwert|durchschnitt|moyenne|promedio"
TOTAL = re.compile(rf"(?i)({_SUMS}|{_OTHER_SUMMARIES}):?")
_SUBTOTAL = rf"(?i)^[\s\x01]*({_SUMS})\b|\b({_SUMS})\s*$"
_STARTS_A_TOTAL = re.compile(rf"{TOTAL.pattern}(\W|$)")
_REMARK = re.compile(
    r"(?i)(sources?|notes?|generated|exported|created|printed|downloaded|copyright|total|end of)\b.* .*"
    r"|[*©].* .*|\(?[0-9,]+ (rows?|records?)\b.*"
)


def footer_length(rows: Rows, width: int) -> int:
    """How many of the last rows are not data. `rows` has no blank rows: a gap in its places shows one."""
    length = 0
    for row in range(len(rows) - 1, max(0, len(rows) - 1 - MOST_FOOTER_ROWS), -1):
        cells = rows.cells(row)
        if _is_total(rows, row) or (width > 1 and _is_remark(rows, row)):
            length = len(rows) - row
        elif sum(map(bool, cells)) > 1 or width == 1:
            break
    return length


def labelled_as_sums(frame: pl.DataFrame) -> Flags:
    """Rows whose first cell reads like "Total" or "North Total"."""
    return frame.to_series(0).str.contains(_SUBTOTAL).fill_null(False).to_numpy()


def _is_remark(rows: Rows, row: int) -> bool:
    cells = rows.cells(row)
    first = cells[0]
    if not first or is_figure(first):
        return False
    if any(cells[1:]):  # A remark may hold commas, but then it is not as wide as the table.
        return len(cells) != rows.lengths[0] and bool(_REMARK.fullmatch(",".join(cells)))
    if len(cells) > 1 and 2 * rows.frame.to_series(1).null_count() > len(rows) + 1 and rows.frame.width == 2:
        return False  # Texts that wait for their class.
    text = first.removeprefix(LITERAL)
    under_figures = all(is_figure(rows.cells(above)[0]) for above in range(min(row, 3)))
    set_apart = rows.places[row] - rows.places[row - 1] > 1
    is_prose = " " in text and (under_figures or set_apart)
    return is_prose or bool(_REMARK.fullmatch(text)) or (is_comment(cells) and len(cells) == 1)


def _is_total(rows: Rows, row: int) -> bool:
    """A row called Total is one if it adds up or lacks what data rows have. Less plain ones must add up."""
    cells, frame = rows.cells(row), rows.frame.head(row + 1)
    words = [column for column, cell in enumerate(cells) if cell and not is_figure(cell)]
    if len(words) > 1 or not any(map(is_figure, cells)):
        return False
    gaps = [frame.to_series(column).null_count() for column, cell in enumerate(cells) if not cell]
    if not words:
        return 1 in gaps and row > 2 and sum(map(is_figure, cells)) > 1 and all(_adds_up(frame, cells))
    label, column = cells[words[0]], frame.to_series(words[0])
    if not _STARTS_A_TOTAL.match(label) or (column.head(row) == label).any():
        return False
    under_figures = all(is_figure(cell or "") for cell in column.head(min(row, 3)))
    stands_out = under_figures or any(2 * count < row + 1 for count in gaps)
    is_plain = bool(TOTAL.fullmatch(label))
    return (is_plain and stands_out) or any(_adds_up(frame, cells, or_averages=is_plain))


def _adds_up(frame: pl.DataFrame, cells: Row, *, or_averages: bool = False) -> Iterator[bool]:
    """For each figure of the last row, whether it is the sum of those above, give or take their rounding."""
    frame = frame.filter(pl.Series(np.append(~labelled_as_sums(frame)[:-1], True)))
    for column in (column for column, cell in enumerate(cells) if is_figure(cell)):
        numbers = read_numbers(frame.to_series(column).fill_null("").str.strip_chars(f" {LITERAL}"))
        yield any(
            math.isclose(values[-1], whole, rel_tol=2e-3)
            for values in (numbers.with_point, numbers.with_comma)
            if len(parts := values[:-1][np.isfinite(values[:-1])]) > 1 and parts.any()
            for whole in (parts.sum(), *[parts.mean()] * or_averages)
        )
