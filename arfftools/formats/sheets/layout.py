"""Where the table starts in a sheet: titles above it, the row of names, and a row of units below that."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from arfftools.formats.sheets import missing
from arfftools.formats.sheets.rows import LITERAL, Rows

Row = list[str]

_MOST_TITLE_ROWS = 100
# Loosely, a number or a date: enough to tell data from a name.
_FIGURE = re.compile(
    r"[-+(\N{MINUS SIGN}$€£¥₹ ]*[.,]?\d[-+\d.,:/'\sTZ]*([eE][+-]?\d+)?[ %$€£¥₹)]*( ?[AP]M)?"
    r"|[+-]?[Ii]nf(inity)?|\d\d?[- ][A-Za-z]{3,9}[- ]\d{2,4}|[A-Za-z]{3,9} \d\d?, \d{4}"
)
_UNIT = re.compile(r"\S{1,4}|.*[/%°²³].*|[(\[].*|(?i:(year|day|hour|minute|second|met(er|re)|degree)s)")
_DATED = re.compile(r"\x01?([0-9]{4}-[0-9]|[0-9]+/[0-9]+/|[0-9]+\.[0-9]+\.[0-9]{4})")
_BRACKETED = re.compile(r"\(\D.*\)|\[\D.*\]")


@dataclass(frozen=True)
class Layout:
    """`names` is None without a header. The data has `width` cells to a row and comes after `last_place`."""

    titles: list[str]
    names: Row | None
    width: int
    units: Row | None
    last_place: int


def find_layout(sample: Rows, *, header: bool | None, titles: bool, known_names: set[str]) -> Layout:
    """Judge by the first rows. With `titles` off, the table starts at the first filled row."""
    rows = [sample.cells(row) for row in range(len(sample))]
    filled = [index for index, row in enumerate(rows) if any(row)]
    lengths = Counter(len(rows[index]) for index in filled if not is_comment(rows[index]))
    width = max(lengths, key=lambda length: (lengths[length], length), default=len(rows[filled[0]]))
    start = _table_start(rows, filled, width) if titles else filled[0]
    later = [index for index in filled if index > start]
    if titles and _names_groups(rows[start], [rows[index] for index in later]):
        start = later[0]
    above = [" ".join(filter(None, map(bare, rows[index]))) for index in filled if index < start]
    first, below = rows[start], [rows[index] for index in filled if index > start]
    if header is None:
        header = _has_names(first, known_names) or _is_header(first, below)
    if not header:
        return Layout(above, None, width, None, int(sample.places[start]) - 1)
    units = below[0] if titles and below and _is_units(below[0], below[1:]) else None
    last = filled[filled.index(start) + 1] if units else start
    names = [first[0].removeprefix("# "), *first[1:]]  # As NumPy writes a header.
    return Layout(above, *_squared(names, below, width), units, int(sample.places[last]))


def bare(cell: str) -> str:
    return cell.removeprefix(LITERAL)


def is_comment(row: Row) -> bool:
    return len(row) > 0 and row[0].startswith(("#", "```", "%", "//")) and not _spells_missing(row[0])


@lru_cache(maxsize=4096)  # The same first rows are judged several times.
def is_figure(cell: str) -> bool:
    return len(cell) < 60 and _FIGURE.fullmatch(bare(cell).strip()) is not None


def _squared(names: Row, below: list[Row], width: int) -> tuple[Row, int]:
    """The names and the rows' width, where the two differ for a known reason."""
    if len(names) > width and not any(names[width:]):
        return names[:width], width
    numbered = len(below) > 2 and all(bare(row[0]) == str(at) and row[-1] for at, row in enumerate(below, 1))
    if len(names) == width - 1 and numbered:  # R numbers its rows, and gives that column no name.
        return ["", *names], width
    return names, len(names)


def _table_start(rows: list[Row], filled: list[int], width: int) -> int:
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
    while start > 0 and any(rows[start - 1]) and not is_comment(rows[start - 1]):
        start -= 1
    return start


def _is_thin(row: Row, usual: int) -> bool:
    count = _count_filled(row)
    return 2 * count <= usual or (count == 2 and next(filter(None, row)).endswith(":"))


def _is_remark(row: Row, following: list[Row], width: int) -> bool:
    """Whether a row that is not thin is still no part of the table: a comment, or a title with commas."""
    if is_comment(row) and len(row) != width:
        return True
    below = [other for other in following if any(other) and not is_comment(other)]
    if not below or not _is_header(below[0], below[1:], evidently=True):
        return False
    narrower = _count_filled(row) < _count_filled(below[0]) or len(row) != width
    return is_comment(row) or (narrower and not is_figure(row[0]) and not all(map(any, following[:5])))


def _has_names(row: Row, known_names: set[str]) -> bool:
    return 2 * len(known_names.intersection(map(bare, row))) > min(len(known_names), len(row)) > 0


def _is_header(row: Row, below: list[Row], *, evidently: bool = False) -> bool:
    """A header has words over columns of figures. Among words alone, it has words that do not recur."""
    columns = list(zip(row, _columns(row, [other for other in below if other != row] or below), strict=True))
    over_figures = [cell for cell, column in columns if _are_figures(column)]
    if any(cell and not is_figure(cell) and not _spells_missing(cell) for cell in over_figures):
        return True
    if any(_DATED.match(cell) and column and not any(map(_DATED.match, column)) for cell, column in columns):
        return bool(over_figures)  # Dates over amounts, as in a time series laid out sideways.
    if evidently:
        return False
    if not below:
        return not any(is_figure(cell) and not cell.startswith(LITERAL) for cell in row)
    if over_figures:
        names_an_index = (
            not row[0] and all(row[1:]) and [other[0] for other in below[:2]] in (["0", "1"], ["1", "2"])
        )
        return names_an_index or _are_numbered_names(row, below)
    repeating = [(cell, column) for cell, column in columns if len(set(column)) < len(column)]
    recurring = sum(cell in column for cell, column in repeating)
    return not (2 * recurring > len(repeating) and 2 * recurring >= len(row))


def _are_numbered_names(row: Row, below: list[Row]) -> bool:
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


def _is_units(row: Row, below: list[Row]) -> bool:
    cells = list(zip(row, _columns(row, below), strict=True))
    units = [cell for cell, column in cells if cell and _are_figures(column)]
    others = [cell for cell, column in cells if not _are_figures(column)]
    if any(
        is_figure(unit) or unit[0] == LITERAL or (_spells_missing(unit) and unit != "-") for unit in units
    ):
        return False
    if not units or not all(cell in ("", "-") or _BRACKETED.fullmatch(cell) for cell in others):
        return False
    # One word alone may be a slip in the data, or a dash a missing value, unless nothing else is there.
    return len(units) > 1 or bool(_BRACKETED.fullmatch(units[0])) or "" in row


def _names_groups(row: Row, below: list[Row]) -> bool:
    """Whether a full row stands above the true names: a second full row of distinct words, not units."""
    if len(below) < 2 or not all(names := below[0]) or len(set(names)) < len(row) or names == row:
        return False
    columns = _columns(names, below[1:])
    over_figures = [name for name, column in zip(names, columns, strict=True) if _are_figures(column)]
    if len(over_figures) < 2 or any(is_figure(name) or _spells_missing(name) for name in over_figures):
        return False
    return not all(map(_UNIT.fullmatch, over_figures)) and not any(map(is_figure, row))


def _columns(row: Row, below: list[Row]) -> list[list[str]]:
    """The values under each cell of `row`."""
    rows = below[: max(5, 2000 // len(row))]
    return [
        [
            other[column]
            for other in rows
            if column < len(other) and other[column] and not _spells_missing(other[column])
        ]
        for column in range(len(row))
    ]


def _are_figures(column: list[str]) -> bool:
    return 2 * sum(map(is_figure, column)) > len(column)


def _has_quoted_figure(row: Row) -> bool:
    return any(cell.startswith(LITERAL) and cell[1:].replace(".", "").isdecimal() for cell in row)


def _spells_missing(cell: str) -> bool:
    return cell in missing.AMONG_NUMBERS


def _count_filled(row: Row) -> int:
    return len(row) - row.count("")


def _plain_numbers(row: Row) -> list[float]:
    return [float(bare(cell)) for cell in row if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", bare(cell))]


def _are_years(numbers: list[float]) -> bool:
    in_order = _rise(numbers) or _rise(numbers[::-1])
    return len(numbers) > 1 and in_order and all(1800 <= year <= 2100 and year % 1 == 0 for year in numbers)


def _rise(numbers: list[float]) -> bool:
    return all(earlier < later for earlier, later in pairwise(numbers))
