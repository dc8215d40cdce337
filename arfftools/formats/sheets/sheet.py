"""The data rows of a sheet, without what surrounds or interrupts them."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from arfftools.core.errors import DataError
from arfftools.core.progress import track
from arfftools.formats.column_types import MOST_INFERRED_LABELS
from arfftools.formats.names import WEIGHT_COLUMN, distinct_names
from arfftools.formats.options import ReadOptions
from arfftools.formats.sheets import totals, traits
from arfftools.formats.sheets.cells import Row, is_blank
from arfftools.formats.sheets.columns import Block, Conventions
from arfftools.formats.sheets.layout import Layout, find_layout, is_comment, is_figure
from arfftools.formats.sheets.spelling import find_proofs
from arfftools.formats.sheets.survey import Evidence, Survey

_CELLS_PER_BLOCK = 1 << 18
_MOST_REMARKS, _PLACES_SHOWN = 30, 20
_REMARK = (
    r"(?i)(sources?|notes?|quelle|stand):.*|(generated|exported|created|printed|downloaded) (on|by|at)\b.*"
    r"|(copyright|©|\*+) .*|\(?[0-9,]+ (rows?|records?)\b.*|(total|end of) (rows|records|report|data)\b.*"
)
_BLANK = "left out as blank; a row of missing values needs a ? in one cell"
_SUBHEADING = "left out as units or other headings under the names; --skip-rows 0 keeps it"
_RAGGED = (
    "quote cells that hold the separator. --skip-rows and --skip-footer leave out text around the table, "
    "--separator names the separator, and --repair pads short rows and drops long ones"
)
_PADDED, _DROPPED = "too few cells; padded with missing values", "too many cells; dropped"


class Source(NamedTuple):
    """A file's first rows, and all its rows as often as asked for. A run of rows may come as a block."""

    where: str
    name: str
    sample: list[Row]
    rows: Callable[[Layout, Collection[int]], Iterator[Row | Block]]  # Takes the columns to keep as text.
    separator: str | None  # None for a workbook.
    comments: tuple[str, ...] = ()


class Sheet:
    """Iterating gives the data in blocks. Unless `streaming`, they are parsed once and `kept`.

    `known` has the names of other data, and whether each is a column of text, which keeps its spelling.
    """

    def __init__(self, source: Source, options: ReadOptions, known: dict[str, bool], streaming: bool) -> None:
        self.source, self.options, self.streaming = source, options, streaming
        self.survey, self._conventions = Survey(source.where, options, source.separator), Conventions(options)
        if all(is_blank(row.cells) for row in source.sample):
            hint = "check that it was saved in full; --skip-rows passes over a long empty stretch"
            raise DataError("the file holds no data", where=source.where, hint=hint)
        self.layout = find_layout(source.sample, options, known, commas=source.separator == ",")
        types = options.get("types") or {}
        texts = {name for name, kind in types.items() if kind != "numeric"}
        texts.update(name for name, is_text in known.items() if is_text)
        self._as_text = {at for at, name in enumerate(self.layout.names or ()) if name in texts}
        strings = {name for name, kind in types.items() if kind == "string" and known.get(name, True)}
        self._verbatim = {at for at, name in enumerate(self.layout.names or ()) if name in strings}
        self._every_label, self._totals = set[int](), dict[str, list[int]]()
        self.kept: list[Block] | None = None
        if self._survey() and options.get("skip_footer") is None:
            self._totals = totals.find_totals(self, self._label_columns(), self.rows)
        for place in self._totals.get(totals.DOUBTFUL, ()):
            raise self._footer_or_data(place, totals.DOUBTFUL)
        if totals.PROVEN in self._totals:
            self._survey()
        self._report()
        self.name_columns(self._found_names())

    def __iter__(self) -> Iterator[Block]:
        blocks = []
        for block in track(self._blocks(), "Reading") if self.kept is None else self.kept:
            block = block.without(self._totals.get(totals.PROVEN, []), self._conventions)
            if len(block.places):
                blocks += [block] * (not self.streaming)
                yield block
        self.kept = None if self.streaming else blocks

    def name_columns(self, positions: dict[str, int]) -> None:
        self.positions = positions
        self.names = [name for name in positions if name != WEIGHT_COLUMN] or [WEIGHT_COLUMN]
        self.survey.columns = {name: self._evidence[at] for name, at in positions.items()}
        find_proofs(self.survey)

    def examine(self, types: Mapping[str, str]) -> None:
        """Look again, if need be, at columns that came as other types, and for all nominal ones' labels."""
        wanted = {at: types[name] for name, at in self.positions.items() if name in types}
        every = {at for at, kind in wanted.items() if kind == "nominal"}
        if lost := {at for at, kind in wanted.items() if self._evidence[at].typed - {kind}}:
            self._as_text, self.kept = self._as_text | lost, None
        self._every_label |= every
        if lost or any(len(self._evidence[at].labels) > MOST_INFERRED_LABELS for at in every):
            self._survey()
            self.name_columns(self.positions)

    def _survey(self) -> bool:
        """Gather the evidence, and tell whether any row may be a total."""
        self._evidence = [
            Evidence(every_label=at in self._every_label, is_verbatim=at in self._verbatim)
            for at in range(self.layout.width)
        ]
        self.rows, is_labelled = 0, False
        for block in self:
            self.rows += len(block.places)
            for evidence, part in zip(self._evidence, block.columns, strict=True):
                evidence.add(part)
            is_labelled = is_labelled or bool(totals.labelled_rows(block, self._label_columns()))
        # A total without a label leaves a gap in a column that has no other.
        return is_labelled or any(each.values == self.rows - 1 > 2 for each in self._evidence)

    def _label_columns(self) -> list[int]:
        wanted = {traits.WORD, traits.NOT_DATE}
        return [at for at, each in enumerate(self._evidence) if wanted <= each.traits.keys()][:2]

    def _blocks(self) -> Iterator[Block]:
        self._changes: dict[str, list[int]] = defaultdict(list)
        names, footer = [*(self.layout.names or ())], self.options.get("skip_footer")
        size, rows, empty = max(128, _CELLS_PER_BLOCK // self.layout.width), list[Row](), list[int]()
        for item in self.source.rows(self.layout, self._as_text):
            if isinstance(item, Block):
                yield from [*self._squared(rows), item]
                rows = []
            elif item.place <= (start := self.layout.last_place) or is_blank(item.cells):
                empty += [item.place] * (item.place > start and len(item.cells) >= self.layout.width)
            elif len(names) > 1 and _repeats(item, names):
                self._changes["left out as a repeat of the header"].append(item.place)
            else:  # Within the data, a row of empty cells may have been meant as one of missing values.
                self._changes[_BLANK] += empty
                empty.clear()
                rows.append(item)
            if len(rows) > size + (footer or _MOST_REMARKS):
                yield from self._squared(rows[:size])
                del rows[:size]
        end = self._start_of_remarks(rows) if footer is None else max(0, len(rows) - footer)
        yield from self._squared(rows[:end])

    def _start_of_remarks(self, rows: list[Row]) -> int:
        """Prose is a remark below a blank row or a column of figures, or if too short to be a row."""
        end, width = len(rows), self.layout.width
        pairs = pairwise(rows[-_MOST_REMARKS:])
        apart = [row.place - above.place > 1 + "".join(above.cells).count("\n") for above, row in pairs]
        for at in range(len(rows) - 1, len(rows) - 1 - len(apart), -1) if width > 1 else ():
            cells, is_apart = rows[at].trimmed(), apart.pop() and not (apart and all(apart))
            is_lone = not any(cells[1:]) or (cells[0].endswith(":") and not any(cells[2:]) and width > 2)
            if (not is_lone and len(cells) >= width) or is_figure(cells[0]):
                break
            is_known = is_comment(cells) or bool(re.fullmatch(_REMARK, text := ",".join(filter(None, cells))))
            is_prose = is_known or (is_lone and bool(re.search("[ :]", text)))
            under_figures = at > 1 and all(is_figure(row.cells[0]) for row in rows[: min(at, 3)])
            if (is_prose and (is_apart or under_figures)) or (len(cells) < width and (is_known or is_apart)):
                end = at
        for place, (first, *others) in rows[1:end][-1:] if width > 2 else ():
            if is_blank(others) and type(first) is str and re.fullmatch(_REMARK, first):
                raise self._footer_or_data(place, "reads like a remark, but no blank row sets it apart")
        below = "left out as a remark below the table; --skip-footer 0 keeps it"
        self._changes[below] = [row.place for row in rows[end:]]
        return end

    def _footer_or_data(self, place: int, problem: str) -> DataError:
        hint = "--skip-footer 0 keeps all rows, and --skip-footer 1 leaves out the last (2 the last two...)"
        return DataError(f"this row {problem}", where=f"{self.source.where}:{place}", hint=hint)

    def _squared(self, rows: list[Row]) -> list[Block]:
        """The rows as one block, or as none if no row is left."""
        width, kept = self.layout.width, list[Row]()
        for row in rows:
            if len(cells := row.cells) >= width and is_blank(cells[width:]):
                kept.append(row if len(cells) == width else Row(row.place, cells[:width]))
            elif len(cells) < width and is_comment(cells) and (len(cells) == 1 or cells[0].startswith("# ")):
                self._changes["left out as a comment"].append(row.place)
            elif self.options.get("repair"):
                self._changes[_PADDED if len(cells) < width else _DROPPED].append(row.place)
                kept += [Row(row.place, [*cells, *[""] * (width - len(cells))])] * (len(cells) < width)
            else:
                count = f"{len(cells):,} {'of' if len(cells) < width else 'cells, more than'} the table's"
                where = f"{self.source.where}:{row.place}"
                raise DataError(f"this row has {count} {width:,} cells", where=where, hint=_RAGGED)
        return [Block.of(kept, self._as_text, self._conventions)] if kept else []

    def _found_names(self) -> dict[str, int]:
        used = [at for at, each in enumerate(self._evidence) if each.traits or each.bare.keys() - {""}]
        if (names := self.layout.names) is None:
            span = range(used[0], used[-1] + 1) if used else range(self.layout.width)
            return {f"att{number}": column for number, column in enumerate(span, 1)}
        kept = sorted({*used, *(column for column, name in enumerate(names) if name)}) or [0]
        tidy = distinct_names([str(names[at]) for at in kept], self.source.where)
        return dict(zip(tidy, kept, strict=True))

    def _report(self) -> None:
        layout, tell = self.layout, self.survey.tell
        for title in layout.titles[:1]:
            tell(f"the text above the table ({title[:60]!r}) is kept as a comment; --skip-rows 0 reads it")
        if layout.names is None and self.options.get("header") is None:
            tell("the first row is read as data, not as names; --header says otherwise")
        for what, places in ({_SUBHEADING: layout.subheadings} | self._changes | self._totals).items():
            listing = ", ".join(map(str, places[:_PLACES_SHOWN]))
            more = f" and {len(places) - _PLACES_SHOWN:,} more" * (len(places) > _PLACES_SHOWN)
            if places:
                tell(f"{self.survey.unit}{'s' * (len(places) > 1)} {listing}{more}: {what}")


def _repeats(row: Row, names: list[str]) -> bool:
    """Our writer quotes a name that is also a label, and so tells the header from a row that equals it."""
    cells = row.trimmed()[: len(names)] if names[1] in "".join(row.cells[1:2]) else []
    return cells == names and all(type(a) is type(b) for a, b in zip(cells, names, strict=True))
