"""Writing CSV that other programs read as usual, and that our reader takes back without a doubt."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from arfftools.core.atomic import PathLike
from arfftools.core.errors import note
from arfftools.core.table import Attribute, Table
from arfftools.formats.arff.cells import date_pool, stray_code
from arfftools.formats.csv.dialect import checked_separator
from arfftools.formats.csv.quoting import Quoter
from arfftools.formats.flattening import dense_slices, iso_pattern, refuse_bags
from arfftools.formats.names import WEIGHT_COLUMN
from arfftools.formats.read_ahead import read_ahead
from arfftools.formats.sheets.layout import is_word
from arfftools.formats.sheets.traits import COMMA
from arfftools.formats.text import open_output
from arfftools_native.arrays import Bytes, Floats
from arfftools_native.runtime.threads import map_ranges
from arfftools_native.text.format_number import LONGEST_IN_SHEET, NUMBER_REACH
from arfftools_native.text.format_rows import NEVER_THREE_DECIMALS, NO_LABELS, Cells, Spelling, format_rows
from arfftools_native.text.pool import joined_pools, pool_of

_CELLS_WORTH_A_THREAD = 50_000
_COMMA_NUMBER = re.compile(rb'"-?[0-9.]+,[0-9]')


def write_csv(
    batches: Iterable[Table],
    path: PathLike,
    *,
    separator: str = ",",
    weights: bool | None = None,
    guard_formulas: bool = True,
) -> None:
    """UTF-8 with a header. Missing cells are empty, numbers lose nothing, and dates are ISO 8601 in UTC."""
    header, weighted, slices = dense_slices(batches, weights=weights)
    refuse_bags(header, "CSV")
    quoter = Quoter(separator := checked_separator(separator), guard_formulas=guard_formulas)
    # A name that could pass for a value is quoted, which marks its row as the header.
    like_values = (at for at, a in enumerate(header.attributes) if not is_word(a.name) or a.name in a.labels)
    names = [WEIGHT_COLUMN] * weighted + quoter.cells(header.names, also=like_values)

    def texts() -> Iterator[list[Bytes]]:
        writer, known = None, None
        for table in slices:
            if writer is None or table.attributes is not known:
                known = table.attributes
                writer = _RowWriter([*[Attribute(WEIGHT_COLUMN)] * weighted, *known], separator, quoter)
            values = table.to_numpy()
            yield writer.texts(np.column_stack([table.weights, values]) if weighted else values)

    with open_output(path) as stream:
        stream.write(f"{separator.join(names)}\n".encode())
        stream.writelines(text.data for text in chain.from_iterable(read_ahead(texts())))
    if quoter.guarded:
        note("text that spreadsheets would run has an apostrophe before it; --no-guard-formulas omits it")


class _RowWriter:
    """Strings are labels here, so that each is quoted only once."""

    def __init__(self, attributes: Sequence[Attribute], separator: str, quoter: Quoter) -> None:
        self._attributes, self._separator = attributes, ord(separator)
        self._dates = [at for at, each in enumerate(attributes) if each.type == "date"]
        self._labels = pool_of(quoter.cells(chain.from_iterable(each.labels for each in attributes)))
        self._counts = np.array([len(each.labels) for each in attributes], np.intp)
        self._firsts = np.cumsum(self._counts) - self._counts
        # Where a reader may expect decimal commas, 1.234 could be taken for thousands.
        has_commas = separator == ";" or _COMMA_NUMBER.search(self._labels.data.data)
        for at, each in enumerate(attributes):
            if each.is_numeric:
                self._firsts[at] = NEVER_THREE_DECIMALS if has_commas or COMMA in each.spelling else NO_LABELS
        self._sizes = np.diff(self._labels.starts)
        long_labels = np.flatnonzero(self._sizes > LONGEST_IN_SHEET)
        self._long = np.unique(np.searchsorted(np.cumsum(self._counts), long_labels, side="right"))

    def texts(self, values: Floats) -> list[Bytes]:
        """The rows' text in pieces, formatted on all cores."""
        fewest = _CELLS_WORTH_A_THREAD // values.shape[1] + 1
        return map_ranges(lambda start, stop: self._text(values[start:stop]), len(values), smallest=fewest)

    def _text(self, values: Floats) -> Bytes:
        codes = np.nan_to_num(values[:, self._long]).clip(0, len(self._sizes)).astype(np.intp)
        long_bytes = int(self._sizes.take(codes + self._firsts[self._long], mode="clip").sum())
        out = np.empty(values.size * (LONGEST_IN_SHEET + 1) + long_bytes + NUMBER_REACH, np.uint8)
        flat = np.require(values, requirements=["C", "W"]).ravel()
        cells = Cells(flat, np.empty(0, np.int32), np.empty(0, np.intp), np.ones(len(values)))
        written = format_rows.sized(4.0 * values.size + long_bytes / 16)(cells, self._spelling(values), out)
        if written < 0:
            raise stray_code(self._attributes[-1 - written])
        return out[:written]

    def _spelling(self, values: Floats) -> Spelling:
        pools, count, next_texts = [], 0, np.full(values.shape[1], -1, np.intp)
        for at in self._dates:
            known = values[~np.isnan(values[:, at]), at]
            pools.append(date_pool(known, iso_pattern(known, self._attributes[at])))
            next_texts[at], count = count, count + len(known)
        return Spelling(
            self._labels,
            self._firsts,
            self._counts,
            joined_pools(pools),
            np.array([*self._dates, values.shape[1]], np.intp),
            next_texts,
            self._separator,
            is_sheet=True,
        )
