"""The data rows of a sheet, without what surrounds or interrupts them."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from arfftools.core.errors import DataError
from arfftools.core.progress import track
from arfftools.formats.names import WEIGHT_COLUMN, distinct_names
from arfftools.formats.options import ReadOptions
from arfftools.formats.sheets.columns import Block, Conventions
from arfftools.formats.sheets.layout import Layout, find_layout, is_comment, is_figure
from arfftools.formats.sheets.rows import Cells, Quoted, Row, is_blank
from arfftools.formats.sheets.spelling import find_proofs
from arfftools.formats.sheets.survey import Evidence, Survey
from arfftools.formats.sheets.totals import Totals, find_totals, labelled_rows

_CELLS_PER_BLOCK = 1 << 18
_MOST_REMARKS = 30
_PLACES_SHOWN = 20
_REMARK = re.compile(
    r"(?i)(sources?|notes?|quelle|stand):.*|(generated|exported|created|printed|downloaded) (on|by|at)\b.*"
    r"|(copyright|©|end of|\*+) .*|\(?[0-9,]+ (rows?|records?)\b.*|total (rows|records)\b.*"
)

_BLANK = "left out as blank; a row of missing values needs a ? in one cell"
_COMMENT = "left out as a comment"
_REPEATED_HEADER = "left out as a repeat of the header"
_BELOW = "left out as a remark below the table; --skip-footer 0 keeps it"
_TOTAL = "left out as a total of the rows above; --skip-footer 0 keeps it"
_LABELLED = "kept as data, though labelled like a total; --skip-footer leaves out the last rows"
_PADDED = "too few cells; padded with missing values"
_DROPPED = "too many cells; dropped"


@dataclass(frozen=True)
class Source:
    """A file's first rows, and all its rows as often as they are asked for.

    `rows(layout, as_text)` may give a run of ordinary rows as a ready block, in which the columns `as_text`
    are words. `separator` is None for a workbook.
    """

    where: str
    name: str
    sample: list[Row]
    rows: Callable[[Layout, Collection[int]], Iterator[Row | Block]]
    separator: str | None
    comments: tuple[str, ...] = ()


class Sheet:
    """Iterating gives the data in blocks. Unless `streaming`, they are parsed once and kept.

    `positions` has the column of each name in the `survey`. Columns named in `texts` keep their spelling.
    """

    def __init__(
        self,
        source: Source,
        options: ReadOptions,
        names: Collection[str],
        texts: Collection[str],
        streaming: bool,
    ) -> None:
        self.source, self.options, self._streaming = source, options, streaming
        self.survey, self._conventions = (
            Survey(source.where, options, source.separator),
            Conventions.of(options),
        )
        if all(is_blank(row.cells) for row in source.sample):
            hint = "check that it was saved in full; --skip-rows passes over a long empty stretch"
            raise DataError("the file holds no data", where=source.where, hint=hint)
        header, titles = options.get("header"), options.get("skip_rows") is None
        self.layout = find_layout(source.sample, header=header, titles=titles, known_names=names)
        self._as_text = {at for at, name in enumerate(self.layout.names or ()) if name in texts}
        self._every_label, self._totals, self._changes = set[int](), Totals(), dict[str, list[int]]()
        self._kept: list[Block] | None = None
        if self._survey() and options.get("skip_footer") is None:
            self._leave_out_totals()
        self._report()
        self.name_columns(self._found_names())

    def __iter__(self) -> Iterator[Block]:
        blocks = self._blocks() if self._kept is None else iter(self._kept)
        if not (totals := self._totals.proven):
            return blocks
        return (block.keep(kept) for block in blocks if (kept := ~np.isin(block.places, totals)).any())

    def take_blocks(self) -> list[Block]:
        """All the blocks, which the sheet then keeps no longer."""
        blocks, self._kept = list(self), None
        return blocks

    def name_columns(self, positions: dict[str, int]) -> None:
        self.positions = positions
        self.survey.columns = {name: self._evidence[at] for name, at in positions.items()}
        find_proofs(self.survey)

    @property
    def names(self) -> list[str]:
        return [name for name in self.positions if name != WEIGHT_COLUMN or len(self.positions) == 1]

    @property
    def comments(self) -> list[str]:
        titles = [title.lstrip("#%/").rstrip() for title in self.layout.titles if not title.startswith("```")]
        return [
            *self.source.comments,
            *(f" {line.strip()}" for title in titles for line in title.splitlines()),
        ]

    def examine(self, *, spelled: Iterable[str] = (), labelled: Iterable[str] = ()) -> None:
        """Look again, if need be, for the spelling of some columns, and for every label of others."""
        every = {self.positions[name] for name in labelled if self.survey.columns[name].lacks_labels}
        wanted = every.union(self.positions[name] for name in spelled)
        lost = {at for at in wanted if self._evidence[at].lost_spelling}
        self._as_text, self._every_label = self._as_text | lost, self._every_label | every
        self._kept = None if lost else self._kept
        if lost or every:
            self._survey()
            self.name_columns(self.positions)

    def _survey(self) -> bool:
        """Gather the evidence, and tell whether any row may be a total."""
        self._evidence = [Evidence(at in self._every_label) for at in range(self.layout.width)]
        self.rows, is_labelled = 0, False
        for block in self:
            self.rows += len(block.places)
            is_labelled = is_labelled or bool(labelled_rows(block))
            for evidence, part in zip(self._evidence, block.columns, strict=True):
                evidence.add(part)
        # A total without a label leaves a gap in a column that has no other.
        return is_labelled or any(each.values == self.rows - 1 > 2 for each in self._evidence)

    def _leave_out_totals(self) -> None:
        self._totals = find_totals(self, self.rows)
        if doubtful := self._totals.doubtful:
            raise self._total_or_data(doubtful[0], "is labelled as a total, but adds up in only some columns")
        if self._totals.proven:
            self._survey()

    def _total_or_data(self, place: int, problem: str) -> DataError:
        hint = "--skip-footer 0 keeps all rows, and --skip-footer 1 leaves out the last (2 the last two...)"
        return DataError(f"this row {problem}", where=f"{self.source.where}:{place}", hint=hint)

    def _blocks(self) -> Iterator[Block]:
        self._changes = {}
        items = self._without_footer(self._filled(self.source.rows(self.layout, self._as_text)))
        kept = []
        for block in track(self._gathered(items), "Reading"):
            kept += [block] * (not self._streaming)
            yield block
        self._kept = None if self._streaming else kept

    def _gathered(self, items: Iterator[Row | Block]) -> Iterator[Block]:
        size = max(128, _CELLS_PER_BLOCK // self.layout.width)
        rows: list[Row] = []
        for item in chain(items, [None]):
            if isinstance(item, Row):
                rows.append(item)
            if not isinstance(item, Row) or len(rows) == size:
                if squared := self._squared(rows):
                    yield Block.of(squared, self._as_text, self._conventions)
                rows = []
            if isinstance(item, Block):
                yield item

    def _filled(self, items: Iterator[Row | Block]) -> Iterator[Row | Block]:
        names, empty = [*(self.layout.names or ())], list[int]()
        for item in items:
            if isinstance(item, Row) and (item.place <= self.layout.last_place or is_blank(item.cells)):
                is_full = item.place > self.layout.last_place and len(item.cells) >= self.layout.width
                empty += [item.place] * is_full
                continue
            if empty:  # Within the data, a row of empty cells may have been meant as one of missing values.
                self._changes.setdefault(_BLANK, []).extend(empty)
                empty = []
            if isinstance(item, Row) and len(names) > 1 and _repeats(item, names):
                self._changes.setdefault(_REPEATED_HEADER, []).append(item.place)
            else:
                yield item

    def _without_footer(self, items: Iterator[Row | Block]) -> Iterator[Row | Block]:
        given, last = self.options.get("skip_footer"), list[Row]()
        held = _MOST_REMARKS if given is None else given
        for item in items:
            if isinstance(item, Block):
                yield from chain(last, [item])
                last = []
                continue
            last.append(item)
            if len(last) > 2 * held + 2:
                yield from last[: held + 1]
                del last[: held + 1]
        count = self._count_remarks(last) if given is None else given
        if given is None and count:
            self._changes[_BELOW] = [row.place for row in last[-count:]]
        yield from last[: max(0, len(last) - count)]

    def _count_remarks(self, rows: list[Row]) -> int:
        """How many of the last rows are proven remarks. A gap in the places is a blank row."""
        count, width = 0, self.layout.width
        for at in range(len(rows) - 1, 0, -1) if width > 1 else ():
            cells = rows[at].trimmed()
            text = ",".join(filter(None, cells))
            is_lone = not any(cells[1:]) or (cells[0].endswith(":") and not any(cells[2:]) and width > 2)
            if (not is_lone and len(cells) >= width) or is_figure(cells[0]):
                break
            is_known = bool(_REMARK.fullmatch(text)) or is_comment(cells)
            is_prose = is_known or (is_lone and (" " in text or ":" in text))
            is_apart = _follows_a_blank(rows, at) and not (at > 1 and len(rows) > 3 and _is_spaced(rows[:at]))
            under_figures = all(is_figure(row.cells[0]) for row in rows[: min(at, 3)])
            if (is_prose and (is_apart or (under_figures and at > 1))) or (is_known and len(cells) < width):
                count = len(rows) - at
        for row in rows[: len(rows) - count][-1:] if width > 2 and len(rows) > 1 else ():
            if is_blank(row.cells[1:]) and type(row.cells[0]) is str and _REMARK.fullmatch(row.cells[0]):
                raise self._total_or_data(row.place, "reads like a remark, but no blank row sets it apart")
        return count

    def _squared(self, rows: list[Row]) -> list[Row]:
        width, kept, faulty = self.layout.width, list[Row](), list[Row]()
        for row in rows:
            if len(cells := row.cells) == width:
                kept.append(row)
            elif len(cells) < width and is_comment(cells) and (len(cells) == 1 or cells[0].startswith("# ")):
                self._changes.setdefault(_COMMENT, []).append(row.place)
            elif len(cells) < width or not is_blank(cells[width:]):
                faulty.append(row)
                self._changes.setdefault(_PADDED if len(cells) < width else _DROPPED, []).append(row.place)
                kept += [Row(row.place, [*cells, *[""] * (width - len(cells))])] * (len(cells) < width)
            else:
                kept.append(Row(row.place, cells[:width]))
        if faulty and not self.options.get("repair"):
            raise self._ragged(faulty)
        return kept

    def _ragged(self, rows: list[Row]) -> DataError:
        found, width = len(rows[0].cells), self.layout.width
        others = f" (see also {self._listing([row.place for row in rows[1:]])})" if len(rows) > 1 else ""
        quoting = f"put quotes around cells that hold {self.source.separator!r}"
        return DataError(
            f"this row has {found:,} of the table's {width:,} cells{others}"
            if found < width
            else f"this row has {found:,} cells, more than the table's {width:,}{others}",
            where=f"{self.source.where}:{rows[0].place}",
            hint=f"{quoting if found > width else 'check whether the file was cut short'}. --skip-rows and "
            "--skip-footer leave out text around the table, --separator names the separator, and --repair "
            "pads short rows and drops long ones",
        )

    def _found_names(self) -> dict[str, int]:
        names = self.layout.names
        used = [at for at, each in enumerate(self._evidence) if each.traits or each.bare.keys() - {""}]
        if names is None:
            span = range(used[0], used[-1] + 1) if used else range(self.layout.width)
            return {f"att{number}": column for number, column in enumerate(span, 1)}
        kept = sorted({*used, *(column for column, name in enumerate(names) if name)}) or [0]
        return dict(
            zip(distinct_names([str(names[at]) for at in kept], self.source.where), kept, strict=True)
        )

    def _report(self) -> None:
        layout, tell = self.layout, self.survey.tell
        if layout.titles:
            shown = layout.titles[0][:60]
            tell(f"the text above the table ({shown!r}) is kept as a comment; --skip-rows 0 reads it as data")
        if layout.names is None and self.options.get("header") is None:
            tell("the first row is read as data, not as names; --header says otherwise")
        if layout.has_units:
            tell(f"{self._listing([layout.last_place])} holds units, and is left out; --skip-rows 0 keeps it")
        for what, places in (
            self._changes | {_TOTAL: self._totals.proven, _LABELLED: self._totals.labelled}
        ).items():
            if places:
                tell(f"{self._listing(places)}: {what}")

    def _listing(self, places: list[int]) -> str:
        more = f" and {len(places) - _PLACES_SHOWN:,} more" * (len(places) > _PLACES_SHOWN)
        return (
            f"{self.survey.unit}{'s' * (len(places) > 1)} {', '.join(map(str, places[:_PLACES_SHOWN]))}{more}"
        )


def _repeats(row: Row, names: Cells) -> bool:
    """Our writer quotes a name that is also a label, and so tells the header from a row that equals it."""
    if len(row.cells) < len(names) or row.cells[1].strip() != names[1]:
        return False
    cells = row.trimmed()[: len(names)]
    return cells == names and [type(cell) is Quoted for cell in cells] == [
        type(name) is Quoted for name in names
    ]


def _follows_a_blank(rows: list[Row], at: int) -> bool:
    lines = 1 + sum(cell.count("\n") for cell in rows[at - 1].cells)
    return rows[at].place - rows[at - 1].place > lines


def _is_spaced(rows: list[Row]) -> bool:
    """Whether all rows have blank ones between them, so that these set nothing apart."""
    return all(_follows_a_blank(rows, at) for at in range(1, len(rows)))
