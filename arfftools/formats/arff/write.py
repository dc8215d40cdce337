"""Writing ARFF that Weka reads back with identical values."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError
from arfftools.core.progress import job
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Attribute, Table
from arfftools.formats.arff.cells import (
    TEXT_TYPES,
    declared_dates,
    named_by,
    row_range,
    stray_code,
    string_pool,
    typical_length,
)
from arfftools.formats.arff.declare import declarations, writable_attributes
from arfftools.formats.text import open_output
from arfftools_native.arrays import Bytes, Floats
from arfftools_native.runtime.threads import parallel_map
from arfftools_native.text.format_number import LONGEST_NUMBER, NUMBER_REACH
from arfftools_native.text.format_rows import NO_LABELS, QUOTING_GROWTH, Cells, Spelling, format_rows, quoted
from arfftools_native.text.pool import Pool, joined_pools, pool_of
from arfftools_native.text.tokens import PADDING

_CHUNK_BYTES = 1 << 22
_LONGEST_INDEX = 11


def write_arff(table: Table, path: PathLike, *, sparse: bool | None = None) -> None:
    """Write a table, gzipped if `path` ends in .gz, or to standard output for "-".

    Rows are sparse if the table is, unless `sparse` says otherwise.
    """
    _write([table], path, sparse, len(table))


def write_arff_batches(batches: Iterable[Table], path: PathLike, *, sparse: bool | None = None) -> None:
    """Write tables that share a header as one file, one at a time. Their strings and bags may differ."""
    _write(batches, path, sparse, None)


def _write(batches: Iterable[Table], path: PathLike, sparse: bool | None, rows: int | None) -> None:
    writer = None
    try:
        with open_output(path) as stream, job("Writing", rows) as advance:
            for table in batches:
                if writer is None:
                    writer = RowWriter(writable_attributes(table.attributes, [table]))
                    stream.write(declarations(table.relation, table.comments, writer.attributes).encode())
                else:
                    _check_same_header(writer.attributes, table)
                for count, text in writer.chunks(table, table.is_sparse if sparse is None else sparse):
                    stream.write(text.data)
                    advance(count)
            if writer is None:
                raise DataError("there are no batches to write", hint="pass at least a table without rows")
    except UnicodeEncodeError as error:
        found = error.object[error.start : error.end]
        raise DataError(f"the data holds {found!r}, which is not valid Unicode", where=path) from error


def _check_same_header(attributes: Sequence[Attribute], table: Table) -> None:
    if len(attributes) != len(table.attributes):
        raise DataError(
            f"a batch has {len(table.attributes)} attributes, but the first had {len(attributes)}"
        )
    for index, (first, later) in enumerate(zip(attributes, table.attributes, strict=True)):
        if first is later:
            continue
        if (first.name, first.type) != (later.name, later.type) or (
            first.is_nominal and first.labels != later.labels
        ):
            raise DataError(f"attribute {first.name!r} is not declared alike in all batches")
        if first.type == "relational":
            for bag in later.bags:
                _check_same_header(first.inner, bag)
        elif first.type == "date":
            from arfftools.formats.dates import lossless_pattern

            if (needed := lossless_pattern(first.date_format, table.column(index))) != first.date_format:
                raise DataError(
                    f"later values of {first.name!r} do not fit its date pattern {first.date_format!r}",
                    hint=f"declare it with the pattern {needed}",
                )


class RowWriter:
    """Formats the rows of any table with these attributes."""

    def __init__(self, attributes: Sequence[Attribute], *, labels_are_quoted: bool = False) -> None:
        self.attributes = attributes
        self._text_columns = [index for index, column in enumerate(attributes) if column.type in TEXT_TYPES]
        self._inner = {i: RowWriter(attributes[i].inner) for i in self._text_columns if attributes[i].inner}
        nominal = [column.labels if column.type == "nominal" else None for column in attributes]
        distinct = [labels for labels in dict.fromkeys(nominal) if labels is not None]
        starts = itertools.accumulate(map(len, distinct), initial=0)
        firsts = dict(zip(distinct, starts, strict=False))
        pool = pool_of([label for labels in distinct for label in labels])
        self._labels = pool if labels_are_quoted else quoted(pool)
        self._first_labels = np.array(
            [NO_LABELS if each is None else firsts[each] for each in nominal], dtype=np.intp
        )
        self._label_counts = np.array([len(labels or ()) for labels in nominal], dtype=np.intp)
        self._cell_bytes = int(np.diff(self._labels.starts).max(initial=LONGEST_NUMBER + 1))

    def chunks(self, table: Table, sparse: bool) -> Iterator[tuple[int, Bytes]]:
        """Counts of rows and their text, in order, formatted on all cores."""
        cells = np.arange(len(table) + 1) * (len(self.attributes) + 1)
        if isinstance(table.values, SparseRows) and sparse:
            cells = table.values.indptr + np.arange(len(table) + 1)
        text_bytes = sum(typical_length(table.attributes[index]) for index in self._text_columns)
        sizes = cells * self._cell_bytes + np.arange(len(table) + 1) * text_bytes
        cuts = {*np.searchsorted(sizes, np.arange(0, sizes[-1], _CHUNK_BYTES)).tolist(), len(table)}
        steps = 12.0 * cells[-1]
        return parallel_map(
            lambda span: (span[1] - span[0], self._format(table, *span, sparse, steps)),
            itertools.pairwise(sorted(cuts)),
        )

    def _format(self, table: Table, start: int, stop: int, sparse: bool, steps: float) -> Bytes:
        values = row_range(table.values, start, stop, sparse=sparse)
        weights = np.array(table.weights[start:stop])
        if np.isnan(weights).any():
            raise DataError("a row's weight is NaN, which ARFF cannot hold")
        if isinstance(values, SparseRows):
            cells = Cells(values.data, values.indices, values.indptr, weights)
        else:
            cells = Cells(values.ravel(), np.empty(0, np.int32), np.empty(0, np.intp), weights)
        spelling = self._spelling(table, values)
        count = len(cells.values) + len(weights) * (len(self._text_columns) + 2)
        size = count * (self._cell_bytes + sparse * _LONGEST_INDEX) + NUMBER_REACH
        text_bytes = int(spelling.texts.starts[-1] - spelling.texts.starts[0]) + len(PADDING)
        out = np.empty(size + QUOTING_GROWTH * text_bytes, dtype=np.uint8)
        written = format_rows.sized(steps + text_bytes)(cells, spelling, out)
        if written < 0:
            raise stray_code(self.attributes[-1 - written])
        return out[:written]

    def _spelling(self, table: Table, values: Floats | SparseRows) -> Spelling:
        pools, count = list[Pool](), 0
        next_texts = np.full(len(self.attributes), -1, dtype=np.intp)
        for index in self._text_columns:
            column = values.column(index) if isinstance(values, SparseRows) else values[:, index]
            pools.append(self._texts(index, table.attributes[index], known := column[~np.isnan(column)]))
            next_texts[index], count = count, count + len(known)
        text_columns = np.array([*self._text_columns, len(self.attributes)], dtype=np.intp)
        return Spelling(
            self._labels,
            self._first_labels,
            self._label_counts,
            joined_pools(pools),
            text_columns,
            next_texts,
        )

    def _texts(self, index: int, attribute: Attribute, known: Floats) -> Pool:
        if attribute.type == "date":
            return declared_dates(self.attributes[index], known)
        if attribute.type == "string":
            return string_pool(attribute, known)
        bags = named_by(attribute, attribute.bags, known)
        return pool_of([self._inner[index]._bag_text(bag) for bag in bags])

    def _bag_text(self, bag: Table) -> str:
        text = self._format(bag, 0, len(bag), bag.is_sparse, 12.0 * len(bag) * len(self.attributes))
        return str(text.data[:-1], "utf-8")
