"""Reading rows, block by block, into a table."""

from __future__ import annotations

import functools
from dataclasses import replace
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from arfftools.core.sparse import SparseRows
from arfftools.core.table import Attribute, Table
from arfftools.formats.arff.bags import distinct_bags, own_texts
from arfftools.formats.arff.blocks import Block
from arfftools.formats.arff.findings import FileError, Findings, Place
from arfftools.formats.arff.packed import Packed, PackedAttribute
from arfftools.formats.arff.scan import layout_of, scan
from arfftools.formats.arff.store import CellStore, TextStore
from arfftools.formats.arff.values import CellOptions, GrowingLabels, PlaceOf, dates_from, numbers_from
from arfftools_native.arrays import Flags, Floats, Indices
from arfftools_native.text.pool import Pool, pool_of_tokens, texts_of
from arfftools_native.text.scan_rows import NUMBER, TEXT

if TYPE_CHECKING:
    from arfftools.formats.arff.odd_rows import Mender

# Cells left as text are handled a group at a time. These span columns; any other group is one column.
_NUMBERS, _STRINGS = -1, -2
_KEEL_NULL = "<null>"
_SEARCHES_FOR_EARLIER_ERRORS = 20


class RowReader:
    """Takes blocks of rows with `feed`, and gives up all that it has as a table with `take`.

    Until then a string or relational cell holds its text's or bag's number plus 1, which sparse rows keep.
    """

    def __init__(self, header: Table, options: CellOptions, findings: Findings) -> None:
        self._header, self._options, self._findings = header, options, findings
        attributes = header.attributes
        self._absent = options.missing | {_KEEL_NULL}
        self._layout = layout_of(attributes)
        self._mender: Mender | None = None
        self._groups = np.where(self._layout.kinds == NUMBER, _NUMBERS, np.arange(len(attributes)))
        self._labels: dict[int, GrowingLabels] = {}
        self._bags: dict[int, _BagReader] = {}
        for index in np.flatnonzero(self._layout.kinds == TEXT).tolist():
            if attributes[index].type == "string":
                self._groups[index] = _STRINGS
            elif attributes[index].type == "relational":
                self._bags[index] = _BagReader(attributes[index].inner, options, findings)
        not_numbers = np.flatnonzero(self._layout.kinds != NUMBER).tolist()
        self._without_default = [
            i for i in not_numbers if not (attributes[i].labels or attributes[i].is_numeric)
        ]
        self._cells, self._strings = CellStore(len(attributes)), TextStore()

    @property
    def row_count(self) -> int:
        return self._cells.weights.size

    def feed(self, block: Block, start: int = 0, growth: float = 2.0) -> int:
        """Read the block from `start` on, and return the number of line ends there.

        `growth` is how many times the rows so far are expected in the end.
        """
        try:
            return self._read(block, start, growth)
        except FileError as error:
            if block.origin or self._findings.repair or self._findings.survey:
                raise
            raise self._earliest(error, block, start) from None

    def _earliest(self, error: FileError, block: Block, start: int) -> FileError:
        """Problems are looked for one kind at a time, so lines above the one found may have another."""
        for _ in range(_SEARCHES_FOR_EARLIER_ERRORS):
            block = block.before_line(error.line or 0)
            if block.stop <= start:
                break
            try:
                self._read(block, start, 1)
            except FileError as earlier:
                error = earlier
            else:
                break
        return error

    def _read(self, block: Block, start: int, growth: float) -> int:
        found = scan(block, start, self._layout, self._cells, growth)
        line_count = found.line_count
        if len(found.odd_lines):
            from arfftools.formats.arff.odd_rows import Mender

            self._mender = self._mender or Mender(self._header.attributes, self._findings)
            block = self._mender.mended(block, found.odd_lines)
            found = scan(block, start, self._layout, self._cells, growth)
            assert not len(found.odd_lines), "a mended row is plain"
        if len(found.texts):
            self._resolve(block, found.texts, growth)
        return line_count

    def finish(self) -> None:
        """Report anything that the end of the file leaves open."""
        if self._mender:
            self._mender.finish()

    def take(self) -> Table:
        attributes = list(self._header.attributes)
        values, weights = self._cells.rows(), self._cells.weights.filled
        omitted = self._omitted(values)
        for index, labels in self._labels.items():
            attributes[index] = labels.attribute
        if len(columns := np.flatnonzero(self._groups == _STRINGS)):
            pool, entries, positions = self._strings.distinct(columns)
            _renumber(values, columns, positions, omitted)
            for index, own in zip(columns.tolist(), entries, strict=True):
                packed = attributes[index] = PackedAttribute.of(
                    attributes[index], functools.partial(_pair, pool, own)
                )
                if omitted[index]:
                    attributes[index] = replace(packed, labels=("", *packed.labels))
        for index, reader in self._bags.items():
            attributes[index], positions = reader.take(attributes[index], empty_first=bool(omitted[index]))
            _renumber(values, np.array([index]), positions, omitted)
        self._cells, self._strings = CellStore(len(attributes)), TextStore()
        return self._header.replace(attributes=attributes, values=values, weights=weights)

    def _resolve(self, block: Block, texts: Indices, growth: float) -> None:
        groups, values = self._groups[texts[:, 4]], self._cells.values.filled
        if groups.min() == groups.max():
            parts = [texts]
        else:
            order = np.argsort(groups, kind="stable")
            parts = np.split(texts[order], np.flatnonzero(np.diff(groups[order])) + 1)
        for tokens in parts:
            if self._groups[tokens[0, 4]] == _STRINGS:
                values[tokens[:, 3]] = self._strings.add(block.array, tokens, growth) + 1
            else:
                values[tokens[:, 3]] = self._values_of(block, tokens)

    def _values_of(self, block: Block, tokens: Indices) -> Floats:
        texts = texts_of(pool_of_tokens(block.array, tokens))
        if self._absent.isdisjoint(texts):
            return self._parsed(block, tokens, texts)
        if _KEEL_NULL in texts:
            place = block.place(int(tokens[texts.index(_KEEL_NULL), 1]))
            message = f"KEEL's {_KEEL_NULL} is read as missing"
            self._findings.remark("KEEL's null", place, message, "refuses", count=texts.count(_KEEL_NULL))
        values, present = np.full(len(texts), np.nan), np.array([text not in self._absent for text in texts])
        if present.any():
            values[present] = self._parsed(block, tokens[present], list(compress(texts, present)))
        return values

    def _parsed(self, block: Block, tokens: Indices, texts: list[str]) -> Floats:
        def place_of(cell: int) -> Place:
            return block.place(int(tokens[cell, 1]), self._header.attributes[tokens[cell, 4]].name)

        index = int(tokens[0, 4])
        attribute = self._header.attributes[index]
        if attribute.type == "numeric":
            return numbers_from(texts, place_of, self._findings)
        if attribute.type == "date":
            return dates_from(texts, attribute, self._options, place_of, self._findings)
        if attribute.type == "relational":
            return self._bags[index].add(texts, place_of) + 1
        if index not in self._labels:
            self._labels[index] = GrowingLabels(attribute)
        return self._labels[index].codes_from(texts, place_of, self._findings)

    def _omitted(self, values: Floats | SparseRows) -> Flags:
        """The columns that sparse rows omit although they have no first value to stand in."""
        omitted = np.zeros(values.shape[1], dtype=bool)
        if not isinstance(values, SparseRows) or not self._without_default:
            return omitted
        counts = np.bincount(values.indices, minlength=values.width)
        omitted[self._without_default] = counts[self._without_default] < values.shape[0]
        for attribute in (self._header.attributes[index] for index in np.flatnonzero(omitted)):
            place, message = Place(attribute=attribute.name), f"sparse rows omit {attribute.name!r}"
            if attribute.is_nominal:
                raise self._findings.fatal(
                    "label", place, f"{message}, which has no labels", hint="declare some"
                )
            self._findings.remark(
                "omitted text", place, f"{message}, which is read there as empty", "misreads"
            )
        return omitted


def _pair(pool: Pool, entries: Indices) -> Packed:
    return pool, entries


def _renumber(values: Floats | SparseRows, columns: Indices, positions: Floats, omitted: Flags) -> None:
    """Give string or relational columns their final values. Where some are omitted, 0 means empty."""
    lookup = np.append(np.nan, positions)
    if isinstance(values, SparseRows):
        cells = np.flatnonzero(np.isin(values.indices, columns))
        numbers = np.fmax(values.data[cells], 0).astype(np.intp)
        values.data[cells] = lookup[numbers] + omitted[values.indices[cells]]
    else:
        for index in columns.tolist():
            values[:, index] = lookup[np.fmax(values[:, index], 0).astype(np.intp)]


class _BagReader:
    """The bags of one relational attribute. Their rows are read as one table, and parted at the end."""

    def __init__(self, inner: tuple[Attribute, ...], options: CellOptions, findings: Findings) -> None:
        self._rows = RowReader(Table(inner, np.empty((0, len(inner))), class_index=None), options, findings)
        self._edges = [0]

    def add(self, texts: list[str], place_of: PlaceOf) -> Floats:
        """Read bags, and return their numbers."""
        first = len(self._edges) - 1
        for index, text in enumerate(texts):
            self._rows.feed(Block(text.encode(), origin=functools.partial(_cell_place, place_of, index)))
            self._edges.append(self._rows.row_count)
        self._rows.finish()
        return np.arange(first, first + len(texts), dtype=np.float64)

    def take(self, attribute: Attribute, *, empty_first: bool) -> tuple[Attribute, Floats]:
        """The attribute with its distinct bags, as in Weka, and each bag's position among them."""
        rows, edges, self._edges = self._rows.take().replace(relation=attribute.name), self._edges, [0]
        bags, positions = distinct_bags(rows, edges)
        empty = own_texts(rows.header())
        inner = tuple(replace(a, labels=a.labels if a.is_nominal else (), bags=()) for a in rows.attributes)
        return replace(attribute, inner=inner, bags=(empty, *bags) if empty_first else bags), positions


def _cell_place(place_of: PlaceOf, index: int, _line_in_bag: int) -> Place:
    return place_of(index)
