"""From attributes to the numbers that function learners take: expand, fill in, choose and scale.

An `Expansion` follows from the header alone. `Prepared` applies it to training rows and learns what to fill
in. The learner then chooses and scales columns, and keeps the resulting `Inputs` to treat new rows alike.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias, cast

import numpy as np

from arfftools.core.errors import DataError
from arfftools.core.fitted import Arrays, State
from arfftools.core.sparse import SparseRows, taken_rows
from arfftools.core.table import Table
from arfftools.filters.cells import mapped_values, rows_of
from arfftools.filters.indicators import spread_values
from arfftools.learners.training import columns_of, row_blocks
from arfftools.schemes.capabilities import MAX_DENSE_CELLS, too_large
from arfftools_native.arrays import Flags, Floats, Indices
from arfftools_native.columns.label_ranks import label_ranks
from arfftools_native.columns.statistics import Moments, extents, means_and_modes, moments
from arfftools_native.weka.tolerance import TOLERANCE

Values: TypeAlias = Floats | SparseRows

_CELLS_PER_BLOCK = 2_000_000
_LARGEST_VALUE = 1e150  # Its square can still be summed.
_NO_RANKS = np.empty(0, np.intp)


class Expansion:
    """The columns that stand for each attribute. The class keeps one of its own, which is `target`.

    "codes"
        A nominal attribute stays one column of label numbers.
    "every label"
        It gets a column of 0 and 1 for each label.
    "pairs as one"
        Likewise, but one of two labels needs only the column of the second.
    "ranked"
        Its labels are sorted by their mean class, and each but the first gets a column that marks it and all
        later ones. This takes dense rows.
    """

    def __init__(
        self, header: Table, style: Literal["codes", "every label", "pairs as one", "ranked"]
    ) -> None:
        self.header, self.style = header, style
        self.arity = columns_of(header)[0]
        self.arity[header.class_index] = 0
        fewest = {"codes": np.inf, "pairs as one": 3}.get(style, 1)
        self.is_spread = self.arity >= fewest
        self.spreads, self.has_labels = bool(self.is_spread.any()), bool(self.arity.any())
        widths = np.where(self.is_spread, self.arity - (style == "ranked"), 1)
        self.starts = np.concatenate(([0], widths.cumsum()))
        self.sources = np.arange(len(widths)).repeat(widths)  # Each column's attribute.
        self.width, self.target = len(self.sources), int(self.starts[header.class_index])
        self.features = np.flatnonzero(self.sources != header.class_index)

    def check_size(self, user: str, rows: int) -> None:
        """Refuse to expand this many dense rows, if they would grow too large."""
        if self.spreads and rows * self.width > MAX_DENSE_CELLS:
            raise DataError(
                f"{user} would need {rows:,} rows of {self.width - 1:,} inputs, one for each label",
                hint="drop attributes that have very many labels, such as identifiers",
            )

    def __call__(self, values: Values, ranks: Indices = _NO_RANKS) -> Values:
        """Expanded rows. A missing value is missing in all its columns."""
        if not self.spreads:
            return values
        if self.style != "ranked":
            return spread_values(values, self.starts, self.is_spread, "equals")
        ranked = np.array(values)
        codes = ranked[:, self.is_spread] + (self.arity.cumsum() - self.arity)[self.is_spread]
        ranked[:, self.is_spread] = np.append(ranks, np.nan)[np.fmin(codes, len(ranks)).astype(np.intp)]
        return spread_values(ranked, self.starts, self.is_spread, "above")

    def dense(self, values: Floats, ranks: Indices = _NO_RANKS) -> Floats:
        """The call, for dense rows."""
        return cast(Floats, self(values, ranks))

    def names(self, ranks: Indices = _NO_RANKS) -> list[str]:
        """Each column's name, as Weka's NominalToBinary filters give it."""
        names: list[str] = []
        for attribute, count, end in zip(
            self.header.attributes, self.arity, self.arity.cumsum(), strict=True
        ):
            labels: Any = attribute.labels[:count] if self.style != "codes" else ()
            if self.style == "ranked":
                ordered = [labels[at] for at in np.argsort(ranks[end - count : end])]
                labels = [",".join(ordered[first:]) for first in range(1, count)]
            elif self.style == "pairs as one" and count <= 2:
                labels = labels[1:]
            if labels or (count and self.style == "ranked"):
                names += [f"{attribute.name}={label}" for label in labels]
            else:
                names.append(attribute.name)
        return names


class Inputs(NamedTuple):
    """How a model reads rows: expanded, then the chosen `columns` as `(x - shift) / divisor`.

    `fillers`, `shifts` and `divisors` have an entry for every column of the expansion, chosen or not.
    """

    expansion: Expansion
    ranks: Indices
    columns: Indices
    fillers: Floats
    shifts: Floats
    divisors: Floats

    @classmethod
    def unscaled(cls, expansion: Expansion, fillers: Floats, ranks: Indices = _NO_RANKS) -> Inputs:
        return cls(
            expansion, ranks, expansion.features, fillers, np.zeros(len(fillers)), np.ones(len(fillers))
        )

    @classmethod
    def restored(cls, expansion: Expansion, state: State) -> Inputs:
        """From `arrays`, which may be damaged."""
        ranks = state.array("ranks", np.intp, int(expansion.arity.sum()) * (expansion.style == "ranked"))
        columns = state.array("columns", np.intp, None)
        if not np.isin(columns, expansion.features).all() or np.any(np.diff(columns) <= 0):
            raise ValueError("its inputs are not among the attributes")
        rules = (state.array(name, np.float64, expansion.width) for name in cls._fields[3:])
        return cls(expansion, ranks, columns, *rules)

    def arrays(self) -> Arrays:
        return {name: getattr(self, name) for name in self._fields[1:]}

    def names(self) -> list[str]:
        names = self.expansion.names(self.ranks)
        return [names[column] for column in self.columns]

    def keeping(self, is_wanted: Flags) -> Inputs:
        return self._replace(columns=self.columns[is_wanted[self.columns]])

    def scaled(self, shifts: Floats, divisors: Floats) -> Inputs:
        """A divisor of infinity makes a column 0."""
        return self._replace(shifts=shifts, divisors=divisors)

    def of_cells(self, cells: Values) -> Values:
        """The inputs, from rows that are expanded already."""
        if isinstance(cells, SparseRows):
            changed = mapped_values(cells, lambda stored, columns: self._changed(stored.copy(), columns))
            return cast(SparseRows, changed).select(self.columns)
        columns = self.columns
        is_span = len(columns) and columns[-1] - columns[0] + 1 == len(columns)  # Which copies far sooner.
        chosen = cells[:, columns[0] : columns[-1] + 1].copy() if is_span else cells.take(columns, axis=1)
        return self._changed(chosen, columns)

    def in_blocks(
        self, predict: Callable[[Any], Floats], table: Table, *, sparse: bool = False, wide: int = 0
    ) -> Floats:
        """`predict` on the inputs of a table, in parts that stay small even at `wide` numbers for each row.

        They are dense, unless the table is sparse and `sparse` allows it.
        """
        size = 1 + _CELLS_PER_BLOCK // max(self.expansion.width, len(table.attributes), wide)
        if len(table) > size:
            return np.concatenate(
                [self.in_blocks(predict, table.take(rows), sparse=sparse) for rows in row_blocks(table, size)]
            )
        with np.errstate(all="ignore"):
            return predict(
                self.of_cells(self.expansion(table.values if sparse else table.to_numpy(), self.ranks))
            )

    def _changed(self, cells: Floats, columns: Any) -> Floats:
        if (is_missing := np.isnan(cells)).any():
            np.copyto(cells, self.fillers[columns], where=is_missing)
        cells -= self.shifts[columns]
        cells /= self.divisors[columns]
        return cells


class Prepared:
    """Labelled training rows as expanded and filled `cells`, and the unscaled `inputs` that read them so.

    `fill` is "modes" to give attributes their mean or mode before they are expanded, "means" to give columns
    their mean afterwards, and None to leave gaps.
    """

    def __init__(
        self,
        user: str,
        expansion: Expansion,
        values: Values,
        weights: Floats,
        *,
        fill: Literal["modes", "means"] | None,
    ) -> None:
        self._weights, ranks, fillers = weights, _NO_RANKS, None
        has_gaps = bool(np.isnan((values.data if isinstance(values, SparseRows) else values).min(initial=0)))
        if fill == "modes" and (has_gaps or expansion.has_labels or isinstance(values, SparseRows)):
            fillers = means_and_modes(rows_of(values), weights, expansion.arity, least_weight=TOLERANCE)
            values = _filled(values, fillers) if has_gaps else values
        if expansion.style == "ranked" and expansion.spreads:
            dense = cast(Floats, values)
            ranks = label_ranks(dense, expansion.arity, dense[:, expansion.header.class_index], weights)
        self.cells = expansion(values, ranks)
        if fillers is not None:
            fillers = expansion.dense(fillers[np.newaxis], ranks)[0]
        elif fill and has_gaps:
            no_labels = np.zeros(expansion.width, np.intp)
            fillers = means_and_modes(rows_of(self.cells), weights, no_labels, least_weight=TOLERANCE)
            self.cells = _filled(self.cells, fillers)
        low, high = self.extents
        if not (is_moderate := ~((low < -_LARGEST_VALUE) | (high > _LARGEST_VALUE))).all():
            raise too_large(user, expansion.header.attributes[expansion.sources[is_moderate.argmin()]])
        self.inputs = Inputs.unscaled(expansion, self.moments.means if fillers is None else fillers, ranks)

    @cached_property
    def moments(self) -> Moments:
        """Of dense cells."""
        return moments(cast(Floats, self.cells), self._weights)

    @cached_property
    def extents(self) -> tuple[Floats, Floats]:
        """Each column's least and greatest value."""
        return extents(rows_of(self.cells)) if isinstance(self.cells, SparseRows) else self.moments[:2]

    def dense(self, inputs: Inputs) -> Floats:
        """The training rows as `inputs` reads them, if they are dense."""
        return cast(Floats, inputs.of_cells(self.cells))


def rows_at(values: Values, rows: Indices) -> Values:
    """These rows, which are not copied if they are all, in order."""
    if len(rows) == values.shape[0] and (rows[1:] > rows[:-1]).all():
        return values
    return taken_rows(values, rows)


def _filled(values: Values, fillers: Floats) -> Values:
    return mapped_values(values, lambda cells, columns: np.where(np.isnan(cells), fillers[columns], cells))
