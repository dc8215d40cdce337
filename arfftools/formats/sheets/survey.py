"""What the cells of each column of one file have in common."""

import math
import shlex
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np

from arfftools.core.errors import DataError, note
from arfftools.formats.column_types import MOST_INFERRED_LABELS
from arfftools.formats.options import ReadOptions
from arfftools.formats.sheets import traits
from arfftools.formats.sheets.columns import Numbers, Words
from arfftools.formats.sheets.numbers import number_traits
from arfftools.formats.sheets.rows import Quoted
from arfftools.formats.sheets.traits import Example, Traits
from arfftools.formats.sheets.written_dates import SERIALS
from arfftools_native.arrays import Floats, Indices

NUMBER = "number"


@dataclass(eq=False)
class Evidence:
    """One column, over all the blocks that were added.

    `extremes` holds the least and greatest value as a `NUMBER` and in each order of dates. `labels` are the
    texts in order of appearance: all of them if `every_label`, and else as long as they are few.
    """

    every_label: bool = False
    traits: Traits = field(default_factory=dict)
    extremes: dict[str, tuple[float, float]] = field(default_factory=dict)
    labels: dict[str, None] = field(default_factory=dict)
    quoted: set[str] = field(default_factory=set)  # Spellings of missing that stand in quotes.
    bare: Traits = field(default_factory=dict)  # Those that do not.
    values: int = 0
    numbers: int = 0
    dates: int = 0
    lost_spelling: bool = False  # Some cells came as clean numbers.
    lacks_labels: bool = False

    def has(self, *wanted: str) -> bool:
        return any(trait in self.traits for trait in wanted)

    def may_hide_thousands(self, beside_commas: bool) -> bool:
        """Whether cells that came as clean numbers may be like 1.234, and have a decimal comma after all."""
        is_open = self.has(traits.UNSEEN, traits.DOUBTFUL_POINT) and not self.has(traits.POINT)
        return is_open and (beside_commas or self.has(traits.HAS_COMMA))

    def add(self, part: Numbers | Words) -> None:
        if isinstance(part, Numbers):
            self.traits = part.traits | self.traits
            self.values, self.numbers = self.values + part.count, self.numbers + part.count
            self.lost_spelling = self.lacks_labels = True
            self._widen(NUMBER, *part.extremes)
            is_serial = SERIALS[0] <= part.extremes[0] and part.extremes[1] <= SERIALS[1]
            for trait in (traits.VALUE, traits.SERIAL if is_serial else traits.NOT_DATE):
                self.traits.setdefault(trait, next(iter(part.traits.values()), Example(0, "0")))
            return
        counts = np.bincount(part.codes, minlength=len(part.texts)) * part.is_value
        self.values += int(counts.sum())
        self.quoted |= part.quoted
        for at in part.gaps:
            if type(text := part.texts[at]) is not Quoted and text not in self.bare:
                self.bare[text] = part.example(at)
            if not part.is_absent(text):
                self._note(traits.MISSING_WORD, part, at)
        if part.probe:
            self._note(traits.VALUE, part, next(iter(part.probe)))
            self._add_numbers(part, counts)
            self._add_dates(part, counts)
        is_dated = self.has(traits.DATE) and not self.has(traits.NOT_DATE)
        if self.every_label or not (is_dated or len(self.labels) > MOST_INFERRED_LABELS):
            self.labels.update(dict.fromkeys(part.texts))
        else:
            self.lacks_labels = True

    def _add_numbers(self, part: Words, counts: Indices) -> None:
        texts = dict(enumerate(part.trimmed)) if part.has_numbers else part.probe
        firsts: dict[frozenset[str], int] = {}
        for at, text in texts.items():
            if counts[at]:
                firsts.setdefault(found := number_traits(text), at)
                self.numbers += 0 if traits.NOT_NUMBER in found else int(counts[at])
        for found, at in firsts.items():
            for trait in found:
                self._note(trait, part, at)
        if not self.has(traits.NOT_NUMBER):
            self._widen_to(NUMBER, part.numbers("," if self.has(traits.COMMA) else "."))

    def _add_dates(self, part: Words, counts: Indices) -> None:
        if not part.has_dates:
            self._note(traits.NOT_DATE, part, next(iter(part.probe)))
            return
        for trait, applies in part.dates.traits.items():
            if (applies := applies & part.is_value).any():
                self._note(trait, part, int(applies.argmax()))
        self.dates += int(counts[part.dates.traits.get(traits.DATE, False) & part.is_value].sum())
        for order, times in part.dates.values.items():
            self._widen_to(order, times)

    def _note(self, trait: str, part: Words, position: int) -> None:
        if trait not in self.traits:
            self.traits[trait] = part.example(position)

    def _widen_to(self, reading: str, values: Floats) -> None:
        self._widen(
            reading, np.fmin.reduce(values, initial=math.inf), np.fmax.reduce(values, initial=-math.inf)
        )

    def _widen(self, reading: str, low: float, high: float) -> None:
        least, greatest = self.extremes.get(reading, (low, high))
        self.extremes[reading] = min(low, least), max(high, greatest)


@dataclass(eq=False)
class Survey:
    """A file's columns by name. `separator` is None for a workbook."""

    where: object
    options: ReadOptions
    separator: str | None
    columns: dict[str, Evidence] = field(default_factory=dict)
    # For each decimal mark and order of dates, the first column that proves it.
    proofs: dict[str, str] = field(default_factory=dict)
    twins: dict[str, str] = field(default_factory=dict)
    _remarks: dict[str, dict[str, Example]] = field(default_factory=dict)

    @property
    def unit(self) -> str:
        return "row" if self.separator is None else "line"

    def doubt(self, name: str, trait: str, problem: str, hint: str) -> DataError:
        """An error about the first cell of a column that has a trait."""
        place, text = self.columns[name].traits[trait]
        where = self.where and f"{self.where}:{place}"
        return DataError(f"{text!r} in column {name!r} {problem}", where=where, hint=hint)

    def remark(self, name: str, example: Example, remark: str) -> None:
        """Keep something to say about a column. NAME in it stands for the column's."""
        self._remarks.setdefault(remark, {})[name] = example

    def tell(self, message: str) -> None:
        note(f"{self.where}: {message}" if self.where else message)

    def tell_remarks(self) -> None:
        """One note for each kind of remark, which counts all the columns that it concerns."""
        for remark, examples in self._remarks.items():
            name, (place, text) = next(iter(examples.items()))
            remark = remark.replace("NAME", shlex.quote(name))
            self.tell(f"{self.unit} {place}: {text[:60]!r} in column {name!r} {remark}{_all_of(examples)}")
        if self.twins:
            why = "which differ only in letter case, width or a full stop, and are kept as two labels"
            self.tell(f"{next(iter(self.twins.values()))}, {why}{_all_of(self.twins)}")


def _all_of(names: Collection[str]) -> str:
    listing = ", ".join(map(repr, list(names)[:20])) + ", ..." * (len(names) > 20)
    return f". The same goes for {len(names):,} columns in all: {listing}" if len(names) > 1 else ""
