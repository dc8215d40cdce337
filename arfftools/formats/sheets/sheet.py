"""The data rows of a sheet, without what surrounds or interrupts them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from arfftools.core.errors import DataError, note
from arfftools.core.progress import track
from arfftools.formats.options import ReadOptions, given_options
from arfftools.formats.read_ahead import read_ahead
from arfftools.formats.sheets import missing
from arfftools.formats.sheets.cells import Cells, Spellings
from arfftools.formats.sheets.footer import MOST_FOOTER_ROWS, TOTAL, footer_length, labelled_as_sums
from arfftools.formats.sheets.layout import bare, find_layout, is_comment
from arfftools.formats.sheets.rows import Rows, Source
from arfftools.formats.sheets.times import Calendar
from arfftools_native.arrays import Flags

# Cells past the table's width are read only to see that they are empty.
_MOST_SPARE_CELLS = 64
_PLACES_SHOWN = 20


@dataclass
class _Changes:
    """The places of rows that one pass left out or changed, by what was done."""

    places: dict[str, list[int]] = field(default_factory=dict)
    counts: dict[str, int] = field(default_factory=dict)

    def add(self, what: str, places: Iterable[int]) -> None:
        if found := list(places):
            self.places[what] = [*self.places.get(what, ()), *found][:_PLACES_SHOWN]
            self.counts[what] = self.counts.get(what, 0) + len(found)

    def describe(self, what: str, unit: str) -> str:
        more = self.counts[what] - _PLACES_SHOWN
        listing = ", ".join(map(str, self.places[what])) + (f" and {more:,} more" if more > 0 else "")
        return f"{unit}{'s' if self.counts[what] > 1 else ''} {listing}"


class Sheet:
    """Iterating gives the data in blocks. Unless `streaming`, they are parsed once and kept."""

    def __init__(
        self, source: Source, options: ReadOptions, known_names: set[str], *, streaming: bool
    ) -> None:
        self.source = source
        self.options = options
        self.spellings = _spellings(options)
        sample = source.sample
        if not len(sample) or _blank(sample).all():
            raise DataError(
                "the file holds no data",
                where=source.where,
                hint="check that it was saved in full; --skip-rows passes over a long empty stretch",
            )
        titles = options.get("skip_rows") is None
        self.layout = find_layout(
            sample, header=options.get("header"), titles=titles, known_names=known_names
        )
        self._is_first_pass = True
        self._kept = None if streaming else list(self._blocks())

    def __iter__(self) -> Iterator[Cells]:
        return self._blocks() if self._kept is None else iter(self._kept)

    @property
    def comments(self) -> list[str]:
        titles = [title.lstrip("#%/").rstrip() for title in self.layout.titles if not title.startswith("```")]
        lines = [f" {line.strip()}" for title in titles for line in title.splitlines()]
        return [*self.source.comments, *lines]

    def tell(self, message: str) -> None:
        note(f"{self.source.where}: {message}")

    def _blocks(self) -> Iterator[Cells]:
        changes = _Changes()
        raw = self.source.blocks(self.layout.width + _MOST_SPARE_CELLS)
        body = self._without_footer((self._filled(rows, changes) for rows in raw), changes)
        data = (self._squared(self._without_interruptions(rows, changes), changes) for rows in body)
        # Each stage keeps to one thread, since polars compiles every pattern anew on each.
        for rows in track(read_ahead(filter(len, data)), "Reading"):
            yield Cells(rows, self.spellings)
        if self._is_first_pass:
            self._is_first_pass = False
            self._report(changes)

    def _filled(self, rows: Rows, changes: _Changes) -> Rows:
        rows = rows.keep(rows.places > self.layout.last_place)
        filled = ~_blank(rows)
        # Within the data, a row of empty cells may have been meant as one of missing values.
        inner = ~filled & (rows.lengths >= self.layout.width) & (np.cumsum(filled[::-1])[::-1] > 0)
        changes.add(_BLANK, rows.places[inner])
        return rows.keep(filled)

    def _without_footer(self, blocks: Iterable[Rows], changes: _Changes) -> Iterator[Rows]:
        length = self.options.get("skip_footer")
        last: Rows | None = None
        for rows in blocks:
            if last is not None and len(rows) <= (length or MOST_FOOTER_ROWS):
                rows = last.followed_by(rows)
            elif last is not None:
                yield last
            last = rows
        if last is None:
            return
        if length is None:
            length = footer_length(last, self.layout.width)
            changes.add(_FOOTER, last.places[len(last) - length :])
            if len(last) > 1 and not length and TOTAL.fullmatch(last.cells(-1)[0]):
                changes.add(_DOUBTFUL_TOTAL, last.places[-1:])
            sums, kept = labelled_as_sums(last.frame), len(last) - length
            if sums[kept:].any():
                changes.add(_SUBTOTAL, last.places[:kept][sums[:kept]])
        yield last.keep(np.arange(len(last)) < len(last) - length)

    def _without_interruptions(self, rows: Rows, changes: _Changes) -> Rows:
        wanted, names = np.ones(len(rows), dtype=bool), self.layout.names
        for row in np.flatnonzero(rows.lengths < self.layout.width):
            cells = rows.cells(int(row))
            wanted[row] = not (is_comment(cells) and (len(cells) == 1 or cells[0].startswith("# ")))
        changes.add(_COMMENT, rows.places[~wanted])
        if names is not None and len(names) > 1:
            starts_alike = rows.frame.to_series(0).fill_null("").str.strip_chars(" \ufeff") == names[0]
            repeats = [row for row in starts_alike.arg_true() if rows.cells(row)[1 : len(names)] == names[1:]]
            wanted[repeats] = False
            changes.add(_REPEATED_HEADER, rows.places[repeats])
        return rows.keep(wanted)

    def _squared(self, rows: Rows, changes: _Changes) -> Rows:
        width, frame = self.layout.width, rows.frame
        long = rows.lengths > frame.width
        if frame.width > width:
            long |= ~_blank(Rows(frame[:, width:], rows.places, rows.lengths))
        short = rows.lengths < width
        if (long | short).any() and not self.options.get("repair"):
            raise self._ragged(rows, np.flatnonzero(long | short))
        changes.add(_PADDED, rows.places[short])
        changes.add(_DROPPED, rows.places[long])
        return rows.keep(~long).to_width(width)

    def _ragged(self, rows: Rows, faulty: np.ndarray) -> DataError:
        found, width, changes = rows.lengths[faulty[0]], self.layout.width, _Changes()
        changes.add("others", rows.places[faulty[1:]])
        others = f" (see also {changes.describe('others', self.source.unit)})" if len(faulty) > 1 else ""
        cause = (
            f"put quotes around cells that hold {self.source.separator!r}"
            if found > width
            else "check whether the file was cut short"
        )
        return DataError(
            f"this row has {found:,} of the table's {width:,} cells{others}"
            if found < width
            else f"this row has {found:,} cells, more than the table's {width:,}{others}",
            where=f"{self.source.where}:{rows.places[faulty[0]]}",
            hint=f"{cause}. --skip-rows and --skip-footer leave out text around the table, --separator names "
            "the separator, and --repair pads short rows and drops long ones",
        )

    def _report(self, changes: _Changes) -> None:
        layout = self.layout
        if layout.titles:
            shown = bare(layout.titles[0])[:60]
            self.tell(
                f"the text above the table ({shown!r}) is kept as a comment; --skip-rows 0 reads it as data"
            )
        if layout.names is None and self.options.get("header") is None:
            self.tell("the first row is read as data, not as names; --header says otherwise")
        if layout.units:
            self.tell(
                f"{self.source.unit} {layout.last_place} holds units, and is left out; --skip-rows 0 keeps it"
            )
        for what in changes.places:
            self.tell(f"{changes.describe(what, self.source.unit)}: {what}")


_FOOTER = "left out as a total or remark below the table; --skip-footer 0 keeps it"
_DOUBTFUL_TOTAL = "kept, though it is labelled as a total; --skip-footer 1 leaves it out"
_SUBTOTAL = "kept, though labelled as a subtotal; remove subtotals before saving the sheet"
_BLANK = "left out as blank; a row of missing values needs a ? in one cell"
_COMMENT = "left out as a comment"
_REPEATED_HEADER = "left out as a repeat of the header"
_PADDED = "too few cells; padded with missing values"
_DROPPED = "too many cells; dropped"


def _blank(rows: Rows) -> Flags:
    """The first column rules out most rows; the rest is looked at only for the others, all at once."""
    blank = ~_has_text(rows.frame.to_series(0))
    if count := np.count_nonzero(blank):
        cells = pl.concat(rows.keep(blank).frame.get_columns())
        blank[blank] = ~_has_text(cells).reshape(-1, count).any(axis=0)
    return blank


def _has_text(cells: pl.Series) -> Flags:
    return cells.str.strip_chars_start().ne("").fill_null(False).to_numpy()


def _spellings(options: ReadOptions) -> Spellings:
    calendar = Calendar(**given_options(options, "century", "zone"))
    if (given := options.get("missing")) is None:
        return Spellings(missing.ANYWHERE, missing.AMONG_NUMBERS, calendar)
    spelled = frozenset([given] if isinstance(given, str) else given) | {"?"}
    return Spellings(spelled, spelled, calendar)
