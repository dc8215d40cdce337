"""Writing CSV that other programs read as usual, and that our reader takes back without a doubt."""

import io
from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl

from arfftools.core.atomic import PathLike
from arfftools.core.errors import note
from arfftools.core.matching import EXACT_INTEGERS
from arfftools.core.table import Attribute, Table
from arfftools.formats.csv.dialect import FORMULA, checked_separator
from arfftools.formats.flattening import dense_slices, iso_dates, refuse_bags
from arfftools.formats.names import WEIGHT_COLUMN
from arfftools.formats.read_ahead import read_ahead
from arfftools.formats.sheets.cells import MISSING
from arfftools.formats.sheets.layout import is_figure
from arfftools.formats.sheets.totals import LABEL
from arfftools.formats.sheets.traits import COMMA
from arfftools.formats.text import open_output
from arfftools_native.arrays import Floats

# Any separator, since the reader has to find which one is used; and what it would trim or take for a comment.
_SPECIAL_LETTERS = ',;|\t"\r\n\xa0'
_SPECIAL_START, _SPECIAL_END = r"^(?:[\s'#%<`\x{feff}]|//|sep=|$)", r"[\s\x1a]$"
_TOTAL = f"^(?:{LABEL.pattern})$"
_SMALLEST_WITHOUT_EXPONENT = 1e-15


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
    cells = _Cells(checked_separator(separator), guard_formulas=guard_formulas)
    with open_output(path) as stream:
        names = [WEIGHT_COLUMN] * weighted + cells.names(header.attributes)
        stream.write(f"{cells.separator.join(names)}\n".encode())
        frames = read_ahead(cells.frame(table, weighted=weighted) for table in slices)
        stream.writelines(read_ahead(map(cells.text, frames)))
    if cells.guarded:
        note("text that spreadsheets would run has an apostrophe before it; --no-guard-formulas omits it")


class _Cells:
    """Columns ready to be written as they are."""

    def __init__(self, separator: str, *, guard_formulas: bool) -> None:
        self.separator = separator
        self.guarded = False
        self._guard_formulas = guard_formulas
        self._labels: dict[str, tuple[Sequence[str], pl.Series]] = {}

    def names(self, attributes: Sequence[Attribute]) -> list[str]:
        """A name that could pass for a value is quoted, which marks its row as the header."""
        names = [attribute.name for attribute in attributes]
        like_values = [is_figure(each.name) or each.name in each.labels for each in attributes]
        return self._quoted(names, also=pl.Series(like_values)).to_list()

    def frame(self, table: Table, *, weighted: bool) -> pl.DataFrame:
        values = np.ascontiguousarray(table.to_numpy().T)
        columns = [_numbers(table.weights)] * weighted
        columns += [self._column(*pair) for pair in zip(table.attributes, values, strict=True)]
        if not weighted and (blank := np.isnan(values).all(axis=0)).any():  # Readers skip blank rows.
            columns[0] = columns[0].cast(pl.String).scatter(np.flatnonzero(blank), "NaN")
        return pl.DataFrame({str(position): column for position, column in enumerate(columns)})

    def text(self, frame: pl.DataFrame) -> memoryview:
        text = io.BytesIO()
        frame.write_csv(
            text, separator=self.separator, include_header=False, quote_style="never", float_scientific=False
        )
        return text.getbuffer()

    def _column(self, attribute: Attribute, values: Floats) -> pl.Series:
        if attribute.type == "numeric" and COMMA in attribute.spelling:
            # A fourth decimal keeps 1.234 from being read as thousands under this attribute.
            texts = _numbers(values).cast(pl.String).str.strip_suffix(".0")
            return texts.str.replace(r"^(-?[1-9][0-9]{0,2}\.[0-9]{3})$", "${1}0")
        if attribute.type == "numeric":
            return _numbers(values)
        if attribute.type == "date":
            return pl.Series(iso_dates(values, attribute), dtype=pl.String)
        if self._labels.get(attribute.name, [None])[0] is not attribute.labels:
            texts = self._quoted(attribute.labels).extend_constant(None, 1).rechunk()
            self._labels[attribute.name] = attribute.labels, texts
        codes = np.fmin(values, len(attribute.labels)).astype(np.uint32)  # NaN picks the last, a null.
        return self._labels[attribute.name][1].gather(codes)

    def _quoted(self, labels: Sequence[str], *, also: pl.Series | bool = False) -> pl.Series:
        texts = pl.Series(labels, dtype=pl.String)
        if self._guard_formulas and (formulas := texts.str.contains(FORMULA)).any():
            texts, self.guarded = ("'" + texts).zip_with(formulas, texts), True
        needed = texts.str.contains_any([*_SPECIAL_LETTERS, self.separator]) | also
        needed |= texts.str.contains(_SPECIAL_START) | texts.str.contains(_SPECIAL_END)
        # Only short texts can be taken for a total, and only accented ones change their form.
        sizes = texts.str.len_bytes()
        short, accented = (sizes < 64).arg_true(), (sizes != texts.str.len_chars()).arg_true()
        needed.scatter(short.filter(texts[short].str.contains(_TOTAL) | texts[short].is_in([*MISSING])), True)
        needed.scatter(accented.filter(texts[accented] != texts[accented].str.normalize("NFC")), True)
        quoted = '"' + texts.filter(needed).str.replace_all('"', '""', literal=True) + '"'
        return texts.scatter(needed.arg_true(), quoted) if len(quoted) else texts


def _numbers(values: Floats) -> pl.Series:
    """Without an exponent, unless that would give a run of zeros or pass for a long id."""
    column, sizes = pl.Series(values, nan_to_null=True), np.abs(values)
    if ((sizes >= EXACT_INTEGERS) | ((sizes > 0) & (sizes < _SMALLEST_WITHOUT_EXPONENT))).any():
        return (
            column.cast(pl.String).str.replace(r"^(-?[0-9]{1,15})\.0$", "$1").str.replace("inf", "Infinity")
        )
    # polars writes integers three times as fast, but they have no -0.
    has_fractions = (np.abs(values - np.trunc(values)) > 0).any()
    return column if has_fractions or np.signbit(values[sizes == 0]).any() else column.cast(pl.Int64)
