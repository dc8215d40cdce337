"""Totals and subtotals. A row is one only if it adds up in every column in which it has a number."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from arfftools.formats.sheets.cells import Quoted
from arfftools.formats.sheets.columns import Block, Numbers, Words
from arfftools.formats.sheets.traits import DATE
from arfftools_native.arrays import Floats

PROVEN = "left out as a total of the rows above; --skip-footer 0 keeps it"
LABELLED = "kept as data, though labelled like a total; --skip-footer 1 leaves out a last row"
DOUBTFUL = "is labelled as a total, but adds up in only some columns or has other rows just below it"

_SUMS = "(grand |sub-? ?)?totals?|totale|(eind)?totaal|(gesamt|zwischen)?(summe|ergebnis)|gesamt|suma?|somme"
_MEANS = "average|mean|avg|mittelwert|durchschnitt|moyenne|promedio"
LABEL = re.compile(rf"(?i)({_SUMS}|{_MEANS})\b.{{0,40}}|.{{1,40}} ({_SUMS})")
_BARE_LABEL = re.compile(rf"(?i)(?!sub|zwischen)({_SUMS}|{_MEANS}):?")
_MEAN = re.compile(rf"(?i)({_MEANS})\b")
_MOST_OPEN_GROUPS = 50
_NUMBERS, _FILLED, _ROWS = 2, 3, 4  # What a tally counts in each column, after its sums under either mark.


class _Candidate(NamedTuple):
    place: int
    label: str
    rows_after: int
    adds_up: bool
    matched: int  # How many of its numbers add up.
    stands_out: bool  # It lacks what all the rows above have, or has its label where they have numbers.


def labelled_rows(block: Block, columns: Iterable[int]) -> dict[int, str]:
    """The rows that have a label like "Total" or "North Total" in one of these columns."""
    found = {}
    for column in (each for at in columns if isinstance(each := block.columns[at], Words)):
        is_prose = len(column.texts) == len(column.codes) > 5000  # The pattern would take too long there.
        if is_prose and "otal" not in "".join(column.texts):
            continue
        for at, text in enumerate(column.texts):
            if (not is_prose or "otal" in text) and LABEL.fullmatch(text) and not isinstance(text, Quoted):
                found.update(dict.fromkeys(np.flatnonzero(column.codes == at).tolist(), text))
    return found


def find_totals(blocks: Iterable[Block], columns: list[int], rows: int) -> dict[str, list[int]]:
    """The places of the last of `rows` and of those labelled in `columns`, by what they turn out to be."""
    candidates = [each for each in _candidates(blocks, columns, rows) if each.label or each.adds_up]
    places = defaultdict(list)
    uses, adding = Counter(each.label for each in candidates), sum(each.adds_up for each in candidates)
    of_real_rows = {each.label for each in candidates if not each.adds_up}
    for later, each in zip(range(len(candidates))[::-1], candidates, strict=True):
        is_bare, is_sum = _BARE_LABEL.fullmatch(each.label), not _MEAN.match(each.label)
        # One number may add up by chance, and "average" may be a grade between 1 and 3.
        is_sure = each.stands_out or adding > 1 or (is_sum and (each.rows_after == later or each.matched > 1))
        if each.adds_up and is_sure and not (is_bare and each.label in of_real_rows):
            is_followed = is_bare and uses[each.label] == 1 and 0 < each.rows_after - later < 5
            places[DOUBTFUL if is_followed else PROVEN].append(each.place)
        elif is_bare and uses[each.label] == 1:
            is_doubtful = is_sum and each.matched and each.rows_after == later
            places[DOUBTFUL if is_doubtful else LABELLED].append(each.place)
        elif each.matched:
            places[LABELLED].append(each.place)
    return places


def _candidates(blocks: Iterable[Block], columns: list[int], rows: int) -> Iterator[_Candidate]:
    """`tally` runs over the rows that do not add up. A subtotal may start after any earlier labelled row."""
    starts: deque[Floats] = deque(maxlen=_MOST_OPEN_GROUPS)
    tally = np.zeros((5, 1))
    for block in blocks:
        cells = np.stack([_tallied(each) for each in block.columns], axis=1)
        labels, done = labelled_rows(block, columns), 0
        if not (rows := rows - len(block.places)):
            labels.setdefault(len(block.places) - 1, "")
        for row, label in sorted(labels.items()):
            tally = tally + cells[..., done:row].sum(axis=2)
            is_number, is_filled = cells[_NUMBERS, :, row] > 0, cells[_FILLED, :, row] > 0
            above, words = tally[_ROWS, 0], is_filled & ~is_number
            odd = (tally[_FILLED] == above) & ~is_filled | (tally[_NUMBERS] == above) & words
            stands_out = above > 1 and odd.any()
            is_subtotal = bool(label) and not _BARE_LABEL.fullmatch(label)
            spans = tally - np.array([0 * tally, *starts])
            spans = spans[spans[:, _ROWS, 0] > (not is_subtotal)]
            adds_up, matched = _matches(cells[..., row], spans, label)
            if words.sum() > bool(label) and not is_subtotal:  # Its other words are those of a real row.
                adds_up, matched = False, 0
            adds_up &= bool(label) or (stands_out and matched > 1 and above > 2)
            after = rows + len(block.places) - row - 1
            yield _Candidate(int(block.places[row]), label, after, adds_up, matched, stands_out)
            starts.append(tally if adds_up else tally + cells[..., row])
            done = row + adds_up
        tally = tally + cells[..., done:].sum(axis=2)


def _tallied(column: Numbers | Words) -> Floats:
    if isinstance(column, Numbers):
        is_filled, values = (
            ~np.isnan(column.values),
            [column.values * (np.nan if DATE in column.traits else 1)] * 2,
        )
    else:
        is_filled = column.is_value[column.codes]
        values = [column.numbers(mark) if column.has_numbers else is_filled * np.nan for mark in ".,"]
    is_number = np.isfinite(values)
    return np.array([*np.where(is_number, values, 0), is_number.any(axis=0), is_filled, is_filled | True])


def _matches(row: Floats, spans: Floats, label: str) -> tuple[bool, int]:
    """Whether all of a row's numbers add up over one of the spans, and how many do. Some may be means."""
    cells, size, sums, counts = row[:2], np.abs(row[:2]), spans[:, :2], spans[:, [_NUMBERS]]
    with np.errstate(all="ignore"):  # The last decimal shown may be rounded, in the parts too.
        unit = np.max([10.0**-n * (abs(cells.round(n) - cells) < 1e-10) for n in range(1, 11)], axis=0)
        is_sum = abs(cells - sums) <= np.minimum(2e-3 * size, unit * counts.clip(1, 25) ** 0.5 + size / 1e12)
        is_mean = abs(cells - sums / counts) <= np.minimum(2e-2 * size, 0.51 * unit)
    telling = is_mean if _MEAN.match(label) else is_sum
    matched = (telling & (size > 0)).any(axis=1).sum(axis=1)
    fits = ((telling | is_mean) & ((size > 0) | ~size.any(axis=0))).any(axis=1) | (row[_NUMBERS] == 0)
    adds_up = fits.all(axis=1) & (matched > 0)
    return max(zip(adds_up.tolist(), matched.tolist(), strict=True), default=(False, 0))
