"""Where the table starts in a sheet: titles above it, the row of names, and a row of units below that."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from arfftools.formats.sheets.missing import AMONG_NUMBERS
from arfftools.formats.sheets.numbers import is_number
from arfftools.formats.sheets.rows import Cells, Quoted, Row, is_blank
from arfftools.formats.sheets.written_dates import looks_like_date

_MOST_TITLE_ROWS = 100
_TIME = re.compile(r"\d\d?:\d\d(:\d\d)?( ?[AP]M)?")
_NUMPY_NUMBER = re.compile(r"-?\d\.\d{18}e[+-]\d\d")
_UNIT = re.compile(
    r"(?i)[kcmnµμ]?[mgls]|k?(w|wh|j|pa|hz|cal)|[mh]pa|[mg]w|mmhg|m[23av]|ha|ft|in|lbs?|oz|mph|rpm|bpm|ppm|db|[hdtkv]"
    r"|mins?|secs?|yrs?|pcs|eur|usd|gbp|[$€£¥‰]|(year|month|week|day|hour|minute|second|met(er|re)|degree|piece)s"
    r"|(?!n/)[a-zµ]{1,4}/[a-z]{1,3}[23]?|\S{0,5}[%°²³]\S{0,5}"
)


@dataclass(frozen=True)
class Layout:
    """`names` is None without a header. The data has `width` cells to a row and comes after `last_place`."""

    titles: list[str]
    names: Cells | None
    width: int
    has_units: bool
    last_place: int


def find_layout(
    sample: list[Row], *, header: bool | None, titles: bool, known_names: Collection[str]
) -> Layout:
    """Judge by the first rows. With `titles` off, the table starts at the first filled row."""
    rows: list[Cells] = [[] if is_blank(row.cells) else row.trimmed() for row in sample]
    filled = [index for index, row in enumerate(rows) if row]
    lengths = Counter(len(rows[index]) for index in filled if not is_comment(rows[index]))
    width = max(lengths, key=lambda length: (lengths[length], length), default=len(rows[filled[0]]))
    start = _table_start(rows, filled, width) if titles else filled[0]
    later = [index for index in filled if index > start]
    if titles and _names_groups(rows[start], [rows[index] for index in later]):
        start = later.pop(0)
    above = [" ".join(filter(None, rows[index])) for index in filled if index < start]
    first, below = rows[start], [rows[index] for index in later]
    if header is None:
        has_names = 2 * len(set(known_names).intersection(first)) > min(len(known_names), len(first)) > 0
        header = has_names or _has_row_names(first, below) or _is_header(first, below)
    if not header:
        return Layout(above, None, width, False, sample[start].place - 1)
    has_units = titles and bool(below) and _is_units(below[0], below[1:])
    names = _names(first, below, width)
    return Layout(above, names, len(names), has_units, sample[later[0] if has_units else start].place)


def is_comment(row: Cells) -> bool:
    first = row[0] if row else ""
    return first.startswith(("#", "```", "%", "//")) and first not in AMONG_NUMBERS and type(first) is str


@lru_cache(maxsize=4096)  # The same first rows are judged several times.
def is_figure(cell: str) -> bool:
    """A number, a date or a time, which is seldom a name."""
    text = str(cell).strip()
    return len(text) < 60 and (is_number(text) or looks_like_date(text) or bool(_TIME.fullmatch(text)))


def _names(row: Cells, below: list[Cells], width: int) -> Cells:
    """The names, made as many as the rows' cells where the two differ for a known reason."""
    if row[0] == "#" and len(row) == width + 1:  # NumPy writes its header as a comment.
        return row[1:]
    if below and _NUMPY_NUMBER.fullmatch(below[0][0]):
        return [row[0].removeprefix("# "), *row[1:]]
    if len(row) > width and not any(row[width:]):
        return row[:width]
    return ["", *row] if _has_row_names(row, below) else row


def _has_row_names(row: Cells, below: list[Cells]) -> bool:
    """R starts each row with a name or a number of its own, and gives that column no name."""
    if len(below) < 2 or any(len(other) != len(row) + 1 for other in below) or any(map(is_figure, row)):
        return False
    firsts = [other[0] for other in below]
    if len(set(firsts)) < len(firsts) or not any(other[-1] for other in below):
        return False
    # Unless they count the rows, numbers are more likely the start of 1,5 that lacks its quotes.
    counts = len(firsts) > 2 and all(map(str.isdecimal, firsts)) and _rise(list(map(float, firsts)))
    return counts or not any(map(is_figure, firsts))


def _table_start(rows: list[Cells], filled: list[int], width: int) -> int:
    usual = sorted(_count_filled(rows[index]) for index in filled)[len(filled) * 3 // 4]
    starts = (
        index
        for index in filled[:_MOST_TITLE_ROWS]
        if not (_is_thin(rows[index], usual) or _is_remark(rows[index], rows[index + 1 :], width))
    )
    start = next(starts, filled[0])
    below = [rows[index] for index in filled if index > start]
    if start == filled[0] or _is_header(rows[start], below, evidently=_count_filled(rows[start - 1]) > 1):
        return start
    # No names follow, so the thin rows just above are a header with gaps, or data.
    while start > 0 and rows[start - 1] and not is_comment(rows[start - 1]):
        start -= 1
    return start


def _is_thin(row: Cells, usual: int) -> bool:
    count = _count_filled(row)
    return 2 * count <= usual or (count == 2 and next(filter(None, row)).endswith(":"))


def _is_remark(row: Cells, following: list[Cells], width: int) -> bool:
    """Whether a row that is not thin is still no part of the table: a comment, or a title with commas."""
    if is_comment(row) and len(row) != width + (row[0] == "#"):
        return True
    below = [other for other in following if other and not is_comment(other)]
    if not below or not _is_header(below[0], below[1:], evidently=True):
        return False
    narrower = _count_filled(row) < _count_filled(below[0]) or len(row) != width
    is_set_apart = narrower and not is_figure(row[0]) and not all(following[:5])
    return is_set_apart or (is_comment(row) and not any(map(is_figure, below[0])) and row[0].startswith("# "))


def _is_header(row: Cells, below: list[Cells], *, evidently: bool = False) -> bool:
    """A header has words over columns of figures. Among words alone, it has words that do not recur."""
    columns = list(zip(row, _columns(row, [other for other in below if other != row] or below), strict=True))
    over_figures = [cell for cell, column in columns if _are_figures(column)]
    figures = [cell for cell in over_figures if is_figure(cell) and not isinstance(cell, Quoted)]
    if words := sum(cell not in AMONG_NUMBERS and not is_figure(cell) for cell in over_figures):
        # One stray word does not make names of a row of measurements.
        numbers = _plain_numbers(figures)
        return words >= len(numbers) or _rise(numbers) or _rise(numbers[::-1])
    if any(looks_like_date(cell) and col and not any(map(looks_like_date, col)) for cell, col in columns):
        return bool(over_figures)  # Dates over amounts, as in a time series laid out sideways.
    if evidently:
        return False
    if not below:
        return not any(is_figure(cell) and not isinstance(cell, Quoted) for cell in row)
    if over_figures:
        is_indexed = (
            not row[0] and all(row[1:]) and [each[0] for each in below[:2]] in (["0", "1"], ["1", "2"])
        )
        return is_indexed or _are_numbered_names(row, below)
    repeating = [(cell, column) for cell, column in columns if len(set(column)) < len(column)]
    recurring = sum(cell in column and not isinstance(cell, Quoted) for cell, column in repeating)
    return not (2 * recurring > len(repeating) and 2 * recurring >= len(row))


def _are_numbered_names(row: Cells, below: list[Cells]) -> bool:
    """Years, wavelengths or 0, 1, 2...: a run of rising numbers that the rows below do not share."""
    if _has_quoted_figure(row) and not any(map(_has_quoted_figure, below)):
        return True
    numbers, others = _plain_numbers(row), [_plain_numbers(other) for other in below]
    if _are_years(numbers):
        return not any(map(_are_years, others))
    has_fractions = any(number % 1 for other in others for number in other)
    if len(numbers) > 1 and numbers == list(range(len(numbers))):
        return has_fractions or not row[0]
    if len(numbers) > 2 and numbers == list(range(1, len(numbers) + 1)) and has_fractions:
        return len(below) > 4
    return len(numbers) >= 8 and _rise(numbers) and not any(map(_rise, others))


def _is_units(row: Cells, below: list[Cells]) -> bool:
    """Known units over the columns of figures, and nothing over the others."""
    cells = [
        (cell, column) for cell, column in zip(row, _columns(row, below), strict=True) if cell.strip("-")
    ]
    if not cells or not all(_are_figures(column) and type(cell) is str for cell, column in cells):
        return False
    known = sum(bool(_UNIT.fullmatch(cell.strip("()[]"))) for cell, _ in cells)
    return 2 * known > len(cells) and not any(is_figure(cell) or cell in AMONG_NUMBERS for cell, _ in cells)


def _names_groups(row: Cells, below: list[Cells]) -> bool:
    """Whether a row with gaps or repeats stands above the true names, a full row of distinct words."""
    if len(below) < 2 or not all(names := below[0]) or len(set(names)) < len(row) or names == row:
        return False
    if (all(row[1:]) and len(set(row)) == len(row)) or any(map(is_figure, row)):
        return False
    columns = _columns(names, below[1:])
    over_figures = [name for name, column in zip(names, columns, strict=True) if _are_figures(column)]
    return len(over_figures) > 1 and not any(
        is_figure(name) or name in AMONG_NUMBERS for name in over_figures
    )


def _columns(row: Cells, below: list[Cells]) -> list[list[str]]:
    """The values under each cell of `row`."""
    rows = below[: max(5, 2000 // len(row))]
    return [
        [other[column] for other in rows if column < len(other) and other[column] not in AMONG_NUMBERS]
        for column in range(len(row))
    ]


def _are_figures(column: list[str]) -> bool:
    return 2 * sum(map(is_figure, column)) > len(column)


def _has_quoted_figure(row: Cells) -> bool:
    return any(isinstance(cell, Quoted) and is_figure(cell) and "," not in cell for cell in row)


def _count_filled(row: Cells) -> int:
    return len(row) - row.count("")


def _plain_numbers(row: Cells) -> list[float]:
    return [float(cell) for cell in row if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", cell)]


def _are_years(numbers: list[float]) -> bool:
    in_order = _rise(numbers) or _rise(numbers[::-1])
    return len(numbers) > 1 and in_order and all(1800 <= year <= 2100 and year % 1 == 0 for year in numbers)


def _rise(numbers: list[float]) -> bool:
    return all(earlier < later for earlier, later in pairwise(numbers))
