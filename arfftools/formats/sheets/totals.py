"""Totals and subtotals. A row is one only if it adds up in every column in which it has a number."""

import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from arfftools.formats.sheets.columns import Block, Numbers, Words
from arfftools.formats.sheets.rows import Quoted
from arfftools_native.arrays import Flags, Floats

_SUMS = (
    "(grand |sub-? ?)?totals?|totale|(eind)?totaal|(gesamt|zwischen)?(summe|ergebnis)|gesamt|sum|somme|suma"
)
_MEANS = "average|mean|avg|mittelwert|durchschnitt|moyenne|promedio"
LABEL = re.compile(rf"(?i)({_SUMS}|{_MEANS})\b.{{0,40}}|.{{1,40}} ({_SUMS})")
_BARE_LABEL = re.compile(rf"(?i)(?!sub|zwischen)({_SUMS}|{_MEANS}):?")
_MEAN = re.compile(rf"(?i)({_MEANS})\b")
# Looking for these in all of a column at once spares most columns the pattern.
_STEMS = ("tota", "sum", "somme", "ergebnis", "gesamt", *_MEANS.split("|"))
_LABELLED_COLUMNS = 2
_MOST_OPEN_GROUPS = 50


@dataclass
class Totals:
    """The places of the rows that are totals, that only bear such a label, and that may be either."""

    proven: list[int] = field(default_factory=list)
    labelled: list[int] = field(default_factory=list)
    doubtful: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class _Candidate:
    place: int
    label: str
    rows_before: int
    matched: int  # How many of its numbers add up.
    adds_up: bool
    has_words: bool
    stands_out: bool  # It lacks what all the rows above have, or has its label where they have numbers.


def labelled_rows(block: Block) -> dict[int, str]:
    """The rows with a label like "Total" or "North Total" in one of the first columns of words."""
    found = {}
    columns = (each for each in block.columns if isinstance(each, Words) and each.probe)
    for column in islice(columns, _LABELLED_COLUMNS):
        joined = "\n".join(column.texts).lower()
        for at, text in enumerate(column.texts) if any(stem in joined for stem in _STEMS) else ():
            if len(text) < 60 and LABEL.fullmatch(text) and not isinstance(text, Quoted):
                found.update(dict.fromkeys(np.flatnonzero(column.codes == at).tolist(), text))
    return found


def find_totals(blocks: Iterable[Block], rows: int) -> Totals:
    """Judge the labelled rows and the last one, in a sheet of this many rows."""
    candidates, totals = list(_candidates(blocks, rows)), Totals()
    uses = Counter(each.label for each in candidates)
    of_real_rows = {each.label for each in candidates if not each.adds_up}
    adding = sum(each.adds_up for each in candidates)
    for number, each in enumerate(candidates):
        is_last, is_bare = (
            each.rows_before + len(candidates) - number == rows,
            _BARE_LABEL.fullmatch(each.label),
        )
        # One number may add up by chance, and "average" may be a grade between 1 and 3.
        is_sure = (
            each.stands_out or adding > 1 or (not _MEAN.match(each.label) and (is_last or each.matched > 1))
        )
        if each.adds_up and is_sure and not (is_bare and each.label in of_real_rows):
            totals.proven.append(each.place)
        elif is_bare and is_last and uses[each.label] == 1 and each.matched and not each.has_words:
            totals.doubtful.append(each.place)
        elif (is_bare and uses[each.label] == 1) or (each.label and each.matched):
            totals.labelled.append(each.place)
    return totals


def _candidates(blocks: Iterable[Block], rows: int) -> Iterator[_Candidate]:
    """Sums run over the rows that do not add up. A subtotal may start after any earlier labelled row."""
    seen, starts = 0, deque[tuple[Floats, int]](maxlen=_MOST_OPEN_GROUPS)
    for block in blocks:
        if not seen:
            sums, counts, filled, kept = np.zeros((2, len(block.columns))), 0, 0, 0
        values = np.array([[_values(each, mark) for each in block.columns] for mark in ".,"])
        is_number = ~np.isnan(values).all(axis=0)
        is_filled = np.array([_is_filled(each) for each in block.columns])
        labels, done = labelled_rows(block), 0
        if (seen := seen + len(block.places)) == rows:
            labels.setdefault(len(block.places) - 1, "")
        for row in [*sorted(labels), len(block.places)]:
            sums, kept = sums + np.nansum(values[..., done:row], axis=2), kept + row - done
            counts, filled = counts + is_number[:, done:row].sum(1), filled + is_filled[:, done:row].sum(1)
            if (label := labels.get(row)) is None:
                break
            numbers, words = is_number[:, row], is_filled[:, row] & ~is_number[:, row]
            stands_out = kept > 1 and bool(
                ((filled == kept) & ~is_filled[:, row] | (counts == kept) & words).any()
            )
            is_subtotal, has_words = label and not _BARE_LABEL.fullmatch(label), words.sum() > bool(label)
            earlier, since = map(np.array, zip((0 * sums, 0), *starts, strict=True))
            wide = kept - since > (0 if is_subtotal else 1)
            best = _matches(values[..., row], sums - earlier[wide], kept - since[wide], counts, label)
            adds_up = best[0] and (bool(is_subtotal) or not has_words) and numbers.any()
            if not label:
                adds_up = adds_up and stands_out and best[1] > 1 and kept > 2
            place, before = int(block.places[row]), seen - len(block.places) + row
            yield _Candidate(place, label, before, best[1], bool(adds_up), bool(has_words), stands_out)
            done = row + bool(adds_up)
            starts.append((sums, kept) if adds_up else (sums + np.nan_to_num(values[..., row]), kept + 1))


def _matches(cells: Floats, sums: Floats, rows: Floats, counts: Floats, label: str) -> tuple[bool, int]:
    """Whether all of a row's numbers add up over one of the spans, and how many do.

    `cells` is (marks, columns) and `sums` (spans, marks, columns). A row of sums may also hold some means.
    """
    rows, size, unit = rows[:, None, None], np.abs(cells), np.full(cells.shape, 1e-9)
    with np.errstate(all="ignore"):
        for decimals in range(8, 0, -1):  # The last decimal shown may be rounded, in the parts too.
            unit[np.abs(cells.round(decimals) - cells) < 1e-10] = 10.0**-decimals
        is_sum = (
            np.abs(cells - sums) <= np.minimum(2e-3 * size, unit * np.sqrt(rows.clip(max=25))) + 1e-12 * size
        )
        is_mean = np.abs(cells - sums / np.minimum(counts, rows)) <= np.minimum(2e-2 * size, 0.51 * unit)
    own = is_mean if _MEAN.match(label) else is_sum
    matched = (own & (size > 0)).any(axis=1).sum(axis=1)
    fits = ((own | is_mean).any(axis=1) | np.isnan(cells).all(axis=0)).all(axis=1) & (matched > 0)
    return max(zip(fits.tolist(), matched.tolist(), strict=True), default=(False, 0))


def _values(column: Numbers | Words, mark: str) -> Floats:
    is_read = isinstance(column, Numbers) or column.has_numbers
    return column.numbers(mark) if is_read else np.full(len(column.codes), np.nan)  # type: ignore[union-attr]


def _is_filled(column: Numbers | Words) -> Flags:
    return ~np.isnan(column.values) if isinstance(column, Numbers) else column.is_value[column.codes]
