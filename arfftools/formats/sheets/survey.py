"""One pass over a whole sheet, for what each column's cells have in common."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from arfftools.core.table import Attribute
from arfftools.formats.column_types import MOST_INFERRED_LABELS
from arfftools.formats.names import WEIGHT_COLUMN, distinct_names
from arfftools.formats.sheets import marks
from arfftools.formats.sheets.cells import Cells
from arfftools.formats.sheets.layout import bare
from arfftools.formats.sheets.missing import na_is_a_place
from arfftools.formats.sheets.sheet import Sheet

_TEXT = marks.NOT_NUMBER | marks.NOT_DATE

# Each text, and whether the file marks it as exact.
Vocabulary = dict[tuple[str, bool], None]


@dataclass(frozen=True)
class Example:
    place: int
    text: str


class Survey:
    """For each column its marks and counts of cells. `columns` maps the names to those that are kept."""

    def __init__(self, sheet: Sheet) -> None:
        width = sheet.layout.width
        self.sheet = sheet
        self.rows = 0
        self.marks = np.zeros(width, dtype=np.uint32)
        self.values, self.numbers, self.dates = np.zeros((3, width), dtype=np.int64)
        self._vocabularies: dict[int, Vocabulary] = {}
        self._incomplete = np.zeros(width, dtype=bool)
        self._filled = np.zeros(width, dtype=bool)
        for cells in sheet:
            self._add(cells)
        self.columns = self._named_columns()
        self.weight_column = self.columns.pop(WEIGHT_COLUMN, None) if len(self.columns) > 1 else None

    def complete_vocabularies(self, columns: dict[int, bool]) -> None:
        """Read again, if need be, for these columns' texts: all of them where the flag is true."""
        wanted = {
            column: in_full
            for column, in_full in columns.items()
            if self._incomplete[column] and (in_full or len(self.vocabulary(column)) <= MOST_INFERRED_LABELS)
        }
        self._vocabularies.update({column: {} for column in wanted})
        for cells in self.sheet if wanted else ():
            for column, in_full in wanted.items():
                self._gather(cells, column, in_full=in_full)

    def vocabulary(self, column: int) -> Vocabulary:
        return self._vocabularies.setdefault(column, {})

    def absent(self, column: int, attribute: Attribute | None = None) -> frozenset[str]:
        """The unquoted texts that mean a missing value in this column, read as text or as `attribute`."""
        spellings, texts = self.sheet.spellings.missing | {""}, self.vocabulary(column)
        if self.sheet.options.get("missing") is not None:
            return spellings
        if attribute is not None and attribute.is_nominal:
            kept = {text for text in spellings - {"?", ""} if text in attribute.label_index}
        else:
            kept = {"NA"} if ("NA", False) in texts and na_is_a_place(text for text, _ in texts) else set()
        # A file that quotes the label NA leaves only its missing values bare.
        return spellings - {text for text in kept if (text, True) not in texts}

    def labels(self, column: int) -> list[str]:
        absent = self.absent(column)
        return [text for text, literal in self.vocabulary(column) if literal or text not in absent]

    def example(self, column: int, mark: int) -> Example:
        """The first cell with a mark that the column is known to have."""
        return next(self._examples(column, mark))

    def _examples(self, column: int, mark: int) -> Iterator[Example]:
        for cells in self.sheet:
            for row in np.flatnonzero(cells.marks[column] & mark):
                yield Example(int(cells.places[row]), cells.text(column, int(row)))

    def _add(self, cells: Cells) -> None:
        self.rows += len(cells)
        self._filled |= cells.filled_columns()
        self.marks |= np.bitwise_or.reduce(cells.marks, axis=1)
        for counts, mark in (
            (self.values, 0),
            (self.numbers, marks.NOT_NUMBER),
            (self.dates, marks.NOT_DATE),
        ):
            counts += np.count_nonzero(cells.marks & (marks.VALUE | mark) == marks.VALUE, axis=1)
        is_text = (self.marks & _TEXT == _TEXT) & ~self._incomplete
        self._incomplete |= ~is_text
        for column in np.flatnonzero(is_text).tolist():
            self._gather(cells, column, in_full=False)

    def _gather(self, cells: Cells, column: int, *, in_full: bool) -> None:
        vocabulary = self.vocabulary(column)
        if len(vocabulary) > MOST_INFERRED_LABELS and not in_full:
            self._incomplete[column] = True
        else:
            words = cells.words(column)
            vocabulary.update(dict.fromkeys(zip(words.texts.to_list(), words.literal.tolist(), strict=True)))

    def _named_columns(self) -> dict[str, int]:
        names, used = self.sheet.layout.names, np.flatnonzero(self._filled).tolist()
        if names is None:
            span = range(used[0], used[-1] + 1) if used else range(len(self.marks))
            return {f"att{number}": column for number, column in enumerate(span, 1)}
        kept = sorted({*used, *(column for column, name in enumerate(names) if name)})
        tidy = distinct_names([bare(names[column]) for column in kept], self.sheet.source.where)
        return dict(zip(tidy, kept, strict=True))
