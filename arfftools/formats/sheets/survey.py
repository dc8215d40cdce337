"""What the cells of each column of one file have in common."""

import shlex
from dataclasses import dataclass, field

import numpy as np

from arfftools.core.errors import DataError, note
from arfftools.formats.column_types import MOST_INFERRED_LABELS
from arfftools.formats.options import ReadOptions
from arfftools.formats.sheets import traits
from arfftools.formats.sheets.cells import Quoted
from arfftools.formats.sheets.columns import Numbers, Words, extremes
from arfftools.formats.sheets.numbers import number_traits
from arfftools.formats.sheets.written_dates import SERIALS

NUMBER = "number"
_NUMERALS = b"0123456789+-.eE"


class Evidence:
    """One column, over all the blocks that were added. Past a limit, labels are kept only on request.

    A column that `is_verbatim` stays text in any case, so its plain numbers are only counted.
    """

    def __init__(self, *, every_label: bool = False, is_verbatim: bool = False) -> None:
        self.traits: traits.Traits = {}
        self.every_label, self._is_verbatim = every_label, is_verbatim
        self.extremes: dict[str, tuple[float, float]] = {}  # As a `NUMBER`, and in each order of dates.
        self.labels: dict[str, None] = {}  # In order of appearance.
        self.quoted: set[str] = set()  # Spellings of missing in quotes,
        self.bare: traits.Traits = {}  # and without.
        self.values = self.numbers = self.dates = 0
        self.typed: set[str] = set()  # The types as which some cells came, without their spelling.

    def has(self, *wanted: str) -> bool:
        return not self.traits.keys().isdisjoint(wanted)

    def add(self, part: Numbers | Words) -> None:
        if isinstance(part, Words):
            self._add_words(part)
        elif traits.DATE in part.traits:
            self.values, self.dates = self.values + part.filled, self.dates + part.filled
            self.typed.add("date")
        else:
            self.values, self.numbers = self.values + part.filled, self.numbers + part.filled
            self.typed.add("numeric")
            low, high = part.extremes
            self._widen(NUMBER, low, high)
            are_serials = SERIALS[0] <= low and high <= SERIALS[1]
            kind = traits.SERIAL if are_serials else traits.NOT_DATE
            if part.filled and (kind not in self.traits or traits.VALUE not in self.traits):
                first = min(part.traits.values(), default=(0, "0"))
                self.traits = {traits.VALUE: first, kind: first} | self.traits
            self.traits = part.traits | self.traits

    def _add_words(self, part: Words) -> None:
        counts, firsts = np.bincount(part.codes, minlength=len(part.texts)) * part.is_value, dict[str, int]()
        self.values += int(counts.sum())
        if self.every_label or len(self.labels) <= MOST_INFERRED_LABELS:
            self.labels.update(dict.fromkeys(part.texts))
        for at, text in part.gaps.items():
            if isinstance(text, Quoted):
                self.quoted.add(text)
            elif text not in self.bare:
                self.bare[text] = part.example(at)
            if isinstance(text, Quoted) or text not in part.conventions.missing:
                firsts.setdefault(traits.MISSING_WORD, at)
        if self._is_verbatim and counts.any() and not "".join(part.texts).encode().translate(None, _NUMERALS):
            self.traits.setdefault(traits.VALUE, part.example(int(counts.argmax())))
            return
        kinds: dict[frozenset[str], list[int]] = {}
        texts = part.trimmed if part.has_numbers else part.probe
        groups = part.groups if part.has_numbers else [[at] for at in part.probe]
        is_counted = (counts > 0).tolist()
        for group in sorted(filter(None, ([at for at in each if is_counted[at]] for each in groups))):
            kinds.setdefault(number_traits(texts[group[0]]), []).extend(group)
        implied = [traits.VALUE] if part.has_dates else [traits.VALUE, traits.NOT_DATE]
        for shown, rows in kinds.items():
            firsts = dict.fromkeys([*shown, *implied], rows[0]) | firsts
            self.numbers += 0 if traits.NOT_NUMBER in shown else int(counts[rows].sum())
        if part.has_numbers and traits.NOT_NUMBER not in firsts:
            self._widen(NUMBER, *extremes(part.numbers("," if traits.COMMA in firsts else ".")))
        if part.has_dates:
            times, found = part.dates
            flags = {trait: applies & part.is_value for trait, applies in found.items()}
            firsts.update({trait: int(each.argmax()) for trait, each in flags.items() if each.any()})
            self.dates += int(counts @ (found[traits.DATE] & part.is_value))
            for order, each in times.items():
                self._widen(order, *extremes(each))
        self.traits.update({trait: part.example(at) for trait, at in firsts.items() if not self.has(trait)})

    def _widen(self, reading: str, low: float, high: float) -> None:
        least, greatest = self.extremes.get(reading, (low, high))
        self.extremes[reading] = min(low, least), max(high, greatest)


@dataclass(eq=False)
class Survey:
    """A file's columns by name, and what is to be said about them. `separator` is None for a workbook."""

    where: object
    options: ReadOptions
    separator: str | None
    columns: dict[str, Evidence] = field(default_factory=dict)
    proven: dict[str, set[str]] = field(default_factory=dict)  # What each column proves of its spelling.
    proofs: dict[str, str] = field(default_factory=dict)  # The first column that proves each spelling.
    remarks: dict[str, traits.Traits] = field(default_factory=dict)

    @property
    def unit(self) -> str:
        return "row" if self.separator is None else "line"

    def doubt(self, name: str, trait: str, problem: str, hint: str) -> DataError:
        """An error about the first cell of a column that has a trait. NAME stands for the column's."""
        place, text = self.columns[name].traits[trait]
        where, hint = self.where and f"{self.where}:{place}", hint.replace("NAME", shlex.quote(name))
        return DataError(f"{text!r} in column {name!r} {problem}", where=where, hint=hint)

    def remark(self, name: str, example: traits.Example, remark: str) -> None:
        self.remarks.setdefault(remark, {})[name] = example

    def tell(self, message: str) -> None:
        note(f"{self.where}: {message}" if self.where else message)

    def tell_remarks(self) -> None:
        """One note for each kind of remark, which counts all the columns that it concerns."""
        for remark, examples in self.remarks.items():
            name, (place, text) = next(iter(examples.items()))
            listing = ", ".join(map(repr, list(examples)[:20])) + ", ..." * (len(examples) > 20)
            more = f". The same goes for {len(examples):,} columns in all: {listing}" * (len(examples) > 1)
            remark = f"{text[:60]!r} in column {name!r} {remark.replace('NAME', shlex.quote(name))}{more}"
            self.tell(f"{self.unit} {place}: {remark}" if place else remark)
