"""Where the table starts in a sheet: titles above it, the row of names, and further headings below that."""

import re
from collections import Counter
from collections.abc import Collection
from functools import lru_cache
from itertools import pairwise, takewhile
from typing import NamedTuple

from arfftools.formats.options import ReadOptions
from arfftools.formats.sheets.cells import MISSING_AMONG_NUMBERS, Cells, Quoted, Row, is_blank
from arfftools.formats.sheets.numbers import is_number
from arfftools.formats.sheets.written_dates import looks_like_date

_UNIT = (
    r"(?i)[kcmnµμ]?[mgls]|[kmgh]?(w|wh|j|pa|hz|cal)|mmhg|m[23av]|ha|ft|in|lbs?|oz|mph|[rbp]pm|db|[-hdtkv$€£¥‰]"
    r"|mins?|secs?|yrs?|pcs|eur|usd|gbp|(year|month|week|day|hour|minute|second|met(er|re)|degree|piece)s"
    r"|(?!n/)[a-zµ]{1,4}/[a-z]{1,3}[23]?|\D{0,5}[%°²³]\D{0,5}"
)
RULED = r":?---|\+--"  # How a line under the names starts, as databases print it.
_MOST_SUBHEADINGS = 3
_JUDGED_COLUMNS = 200  # At each end of a wide table.


class Layout(NamedTuple):
    titles: list[str]
    names: Cells | None
    width: int
    subheadings: list[int]  # The lines or rows between the names and the data.
    last_place: int  # The data starts after this line or row.


def find_layout(sample: list[Row], options: ReadOptions, names: Collection[str], *, commas: bool) -> Layout:
    """Judge by the first rows, and by the `names` of other data. `commas` if they separate the cells."""
    header, titles = options.get("header"), options.get("skip_rows") is None
    sample = [row for row in sample if not is_blank(row.cells)]
    rows: list[Cells] = [row.trimmed() for row in sample]
    lengths = Counter(len(row) for row in rows if not is_comment(row))
    width = max(lengths, key=lambda length: (lengths[length], length), default=len(rows[0]))
    start = _table_start(rows, [row.place for row in sample], width) if titles else 0
    above = [" ".join(filter(None, row)) for row in rows[:start]]
    first, *below = rows[start:]
    has_row_names = _has_row_names(first, [row.cells for row in sample[start + 1 :]], commas=commas)
    is_known = 2 * len(set(names).intersection(first)) > min(len(names), len(first)) > 0
    if not (is_known or has_row_names or _is_header(first, below) if header is None else header):
        return Layout(above, None, width, [], sample[start].place - 1)
    if first[0] == "#" and len(first) == width + 1:  # NumPy writes its header as a comment.
        first = first[1:]
    elif below and re.fullmatch(r"-?\d\.\d{18}e[+-]\d\d", below[0][0]):
        first = [first[0].removeprefix("# "), *first[1:]]
    first = ["", *first] if has_row_names else first if any(first[width:]) else first[:width]
    last = start + (_count_subheadings(first, below) if titles else 0)
    if last > start + 1 and _names_index(first, sample[last].cells):
        levels = zip(first, *(row.cells for row in sample[start + 1 : last + 1]), strict=True)
        first = [index or " ".join(filter(None, names)) for *names, index in levels]
    subheadings = [row.place for row in sample[start + 1 : last + 1]]
    return Layout(above, first, len(first), subheadings, sample[last].place)


def is_comment(row: Cells) -> bool:
    is_marked = row[0].startswith(("#", "```", "%", "//", "----", "+--")) and not isinstance(row[0], Quoted)
    return is_marked and row[0] not in MISSING_AMONG_NUMBERS


@lru_cache(maxsize=4096)  # The same first rows are judged several times.
def is_figure(cell: str) -> bool:
    """A number, a date or a time, which is seldom a name."""
    return is_number(text := cell.strip()) or looks_like_date(text) or bool(re.match(r"\d\d?:\d\d\b", text))


def _table_start(rows: list[Cells], places: list[int], width: int) -> int:
    """Rows are left above the table only if names follow them, or they are set apart as no data could be."""
    counts = [len(row) - row.count("") for row in rows]
    usual, start = sorted(counts)[len(rows) * 3 // 4], 0
    for at, row in enumerate(rows[:-1]):
        is_thin = 2 * counts[at] <= usual or (counts[at] == 2 and next(filter(None, row)).endswith(":"))
        is_marked = is_comment(row) and len(row) != width + (row[0] == "#")
        is_apart = places[min(at + 4, len(rows) - 1)] - places[at] > min(4, len(rows) - 1 - at)
        if not (is_thin or is_marked or _stands_above(row, rows[at + 1 :], is_apart=is_apart)):
            break
        start = at + 1
    start = _end_of_settings(rows, places, start) or start
    if start and not _is_header(rows[start], rows[start + 1 :], evidently=counts[start - 1] > 1):
        while start and places[start - 1] == places[start] - 1 and not is_comment(rows[start - 1]):
            start -= 1  # No names follow, so the thin rows just above are a header with gaps, or data.
    return start


def _end_of_settings(rows: list[Cells], places: list[int], start: int) -> int | None:
    """Instruments list settings by name, and then, set apart, a table of nothing but figures."""
    for at in range(start + 2, len(rows) - 2):
        if is_figure(rows[at - 2][0]) or is_figure(rows[at - 1][0]):
            break
        is_apart = places[at] > places[at - 1] + 1 or not any(rows[at - 1][1:])
        if is_apart and all(map(is_word, rows[at])) and len(rows[at]) > 1:
            columns = _columns(rows[at], rows[at + 1 :])
            if all(column and all(map(is_figure, column)) for _, column in columns):
                return at
    return None


def _stands_above(row: Cells, following: list[Cells], *, is_apart: bool) -> bool:
    """Whether a title with commas, or the names of groups of columns, come before a row of true names."""
    names, *below = [other for other in following if not is_comment(other)] or [[]]
    is_unlike_names = not all(row[1:]) or len(set(row)) < len(names) or row[0].startswith("# ")
    if not (is_unlike_names or len(row) > len(names)) or is_figure(row[0]) or not below or names == row:
        return False
    if below and _names_index(row, below[0]):
        return False
    over_figures = [name for name, column in _columns(names, below) if _are_figures(column)]
    is_full = all(names) and len(set(names)) == len(names) and len(over_figures) > 1
    return {*map(is_word, over_figures)} == {True} and (is_full or is_apart or is_comment(row))


def _has_row_names(row: Cells, below: list[Cells], *, commas: bool) -> bool:
    """R starts each row with a name or a number of its own, and gives that column no name."""
    firsts = [other[0] for other in below if len(other) == len(row) + 1]
    are_distinct = len(set(firsts)) == len(below) > 1
    if not are_distinct or any(map(is_figure, row)) or not any(each[-1] for each in below):
        return False
    # The spare cell may also come from "Lee, Ann" or "1,5" without its quotes.
    is_split = commas and all(re.search(r", |^(?!.*\d\.\d).*\d,\d", ",".join(each)) for each in below)
    is_counted = len(firsts) > 2 and _numbers(firsts) == list(range(1, len(firsts) + 1))
    return is_counted or not is_split


def _is_header(row: Cells, below: list[Cells], *, evidently: bool = False) -> bool:
    """A header has words over columns of figures. Among words alone, it has words that do not recur."""
    columns = _columns(row, [other for other in below if other != row] or below)
    over_figures = [cell for cell, column in columns if _are_figures(column)]
    if words := sum(map(is_word, over_figures)):  # One stray word does not make names of measurements.
        numbers = _numbers([cell for cell in over_figures if not isinstance(cell, Quoted)])
        return words >= len(numbers) or _rise(numbers) or _rise(numbers[::-1])
    if any(looks_like_date(cell) and each and not any(map(looks_like_date, each)) for cell, each in columns):
        return bool(over_figures)  # Dates over amounts, as in a time series laid out sideways.
    if evidently or not below:
        return not evidently and not any(is_figure(cell) and type(cell) is not Quoted for cell in row)
    if over_figures:
        return _are_numbered_names(row, below)
    repeating = [(cell, column) for cell, column in columns if len(set(column)) < len(column)]
    recurring = sum(cell in column and not isinstance(cell, Quoted) for cell, column in repeating)
    return not (2 * recurring > len(repeating) and 2 * recurring >= len(columns))


def _are_numbered_names(row: Cells, below: list[Cells]) -> bool:
    """Years, wavelengths or 0, 1, 2...: a run of rising numbers that the rows below do not share."""
    figures = ([cell for cell in each if isinstance(cell, Quoted)] for each in (row, *below))
    quotes = [any(is_figure(cell) and "," not in cell for cell in each) for each in figures]
    is_indexed = not row[0] and all(row[1:]) and [each[0] for each in below[:2]] in (["0", "1"], ["1", "2"])
    if is_indexed or (quotes[0] and not any(quotes[1:])):
        return True
    numbers, others = _numbers(row), [_numbers(other) for other in below]
    has_fractions = any(number % 1 for other in others for number in other)
    if _are_years(numbers):
        return not any(map(_are_years, others))
    if len(numbers) > 1 and numbers == list(range(len(numbers))):
        return has_fractions or not row[0]
    if len(numbers) > 2 and numbers == list(range(1, len(numbers) + 1)) and has_fractions:
        return len(below) > 4
    return len(numbers) >= 8 and _rise(numbers) and not any(map(_rise, others))


def _count_subheadings(names: Cells, rows: list[Cells]) -> int:
    """How many rows under the names hold units, a ruled line, or more about the columns."""
    heads = list(takewhile(lambda row: not any(map(is_figure, row)), rows[: _MOST_SUBHEADINGS + 1]))
    if 0 < len(heads) <= _MOST_SUBHEADINGS and _describe_columns(names, heads, rows[len(heads) :]):
        return len(heads)
    return int(bool(heads) and (_is_ruled(rows[0]) or _is_units(rows[0], rows[1:])))


def _describe_columns(names: Cells, heads: list[Cells], below: list[Cells]) -> bool:
    """Different words over all the columns of figures. "absent" in a cell or two is no heading."""
    if any(len(row) != len(names) for row in heads):
        return False
    has_index = len(heads) > 1 and _names_index(names, heads[-1])
    columns = [_columns(row, below) for row in heads[: len(heads) - has_index]]
    figures = [at for at, (_, column) in enumerate(columns[0]) if column and all(map(is_figure, column))]
    words = [[cell for at in figures if is_word(cell := each[at][0])] for each in columns]
    if not all(words):
        return False
    if has_index or (not heads[0][0] and len(set(names) - {""}) < len(names) - (not names[0])):
        return len(figures) > 1  # Names that repeat or have gaps need more to tell them apart.
    recur = any(cell in column for each in columns for cell, column in each)
    is_full = len(words[0]) == len(figures) and len(below) > 2
    return is_full and not recur and len(set(words[0])) > (1 if len(heads) > 1 else 2)


def _names_index(names: Cells, row: Cells) -> bool:
    """Under several rows of names, pandas writes one that fills only the gaps of the first."""
    return not names[0] and [not name for name in names] == list(map(bool, row))


def _is_ruled(row: Cells) -> bool:
    is_line = all(type(cell) is str and re.fullmatch(r"([:+]?-[-+]*:?)?", cell) for cell in row)
    return is_line and any(re.match(RULED, cell) for cell in row)


def _is_units(row: Cells, below: list[Cells]) -> bool:
    """Known units over the columns of figures, and nothing over the others."""
    columns = _columns(row, below)
    units = [cell for cell, column in columns if cell and _are_figures(column)]
    others = {cell for cell, _ in columns} - {*units, "", "-"}
    if others or any(type(cell) is not str for cell in units):
        return False
    known = [cell for cell in units if re.fullmatch(_UNIT, cell.strip("()[]"))]
    return 2 * len(known) > len(units) and (set(known) != {"-"} or "" in row)


def _columns(row: Cells, below: list[Cells]) -> list[tuple[str, list[str]]]:
    """Each cell of `row` with the values under it, leaving out the middle of a wide table."""
    rows, width = below[: max(5, 1000 // len(row))], len(row)
    judged = [*range(width)[:_JUDGED_COLUMNS], *range(_JUDGED_COLUMNS, width)[-_JUDGED_COLUMNS:]]
    under = ((row[at], [other[at] for other in rows if at < len(other)]) for at in judged)
    return [(cell, [each for each in column if each not in MISSING_AMONG_NUMBERS]) for cell, column in under]


def is_word(cell: str) -> bool:
    """Neither a figure nor, unless quotes keep it exact, a spelling of missing."""
    is_missing = cell in MISSING_AMONG_NUMBERS and not (cell and isinstance(cell, Quoted))
    return not is_missing and not is_figure(cell)


def _are_figures(column: list[str]) -> bool:
    return 2 * sum(map(is_figure, column)) > len(column)


def _numbers(row: Cells) -> list[float]:
    return [float(cell) for cell in row if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", cell)]


def _are_years(numbers: list[float]) -> bool:
    in_order = _rise(numbers) or _rise(numbers[::-1])
    return len(numbers) > 1 and in_order and all(1800 <= year <= 2100 and year % 1 == 0 for year in numbers)


def _rise(numbers: list[float]) -> bool:
    return all(earlier < later for earlier, later in pairwise(numbers))
