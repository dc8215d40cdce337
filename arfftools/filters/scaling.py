"""Weka's Normalize and Standardize."""

import numpy as np

from arfftools.core.errors import DataError
from arfftools.core.table import Table
from arfftools.filters.base import FeatureFilter, Learned, learned_floats
from arfftools.filters.cells import as_rows, check_filling, mapped
from arfftools.schemes.options import value
from arfftools_native.arrays import Floats
from arfftools_native.columns.cell_maps import rescaled
from arfftools_native.columns.statistics import extents, means_and_deviations

# Rules are (a, b, c, d) in `(x - a) / b * c + d`. Adding minus zero changes nothing, not even minus zero.
_UNCHANGED = (0.0, 1.0, 1.0, -0.0)
_TO_ZERO = (0.0, 1.0, 0.0, 0.0)


class _Scaling(FeatureFilter):
    def transform(self, table: Table, learned: Learned) -> Table:
        rules = learned_floats(learned, "rules", (len(table.attributes), len(_UNCHANGED)))
        return table.replace(values=mapped(table, lambda cells, columns: rescaled(cells, columns, rules)))

    def _numeric_columns(self, table: Table) -> list[int]:
        return [
            i
            for i, attribute in enumerate(table.attributes)
            if attribute.is_numeric and self.treats(table, i)
        ]

    def _learned(self, train: Table, rules: Floats) -> Learned:
        """`rules` for the numeric columns, and no change for the rest."""
        chosen = np.tile(_UNCHANGED, (len(train.attributes), 1))
        columns = self._numeric_columns(train)
        chosen[columns] = rules[columns]
        for index in np.flatnonzero(~np.isfinite(chosen).all(axis=1)):
            raise DataError(
                f"attribute {train.names[index]!r} cannot be scaled: its values are infinite or too large",
                hint="turn them into missing values first, as NumericCleaner can",
            )
        return {"rules": chosen}


class Normalize(_Scaling):
    """Maps the training range onto [T, T + S], by default [0, 1]. A constant attribute becomes 0."""

    examples = ("-S 2 -T -1",)

    flag_order = "-S -T"

    scale: float = value("-S", 1.0, "The width of the new range")
    translation: float = value("-T", 0.0, "The low end of the new range")

    def learn(self, train: Table) -> Learned:
        low, high = extents(as_rows(train))
        with np.errstate(all="ignore"):
            rules = np.stack(np.broadcast_arrays(low, high - low, self.scale, self.translation), axis=1)
        rules[~(low < high)] = _TO_ZERO
        return self._learned(train, rules)


class Standardize(_Scaling):
    """Subtracts the training mean, and divides by the sample deviation unless that is 0."""

    def learn(self, train: Table) -> Learned:
        if train.is_sparse:
            columns = self._numeric_columns(train)
            check_filling(len(train) * len(columns))
            means, deviations = np.zeros((2, len(train.attributes)))
            means[columns], deviations[columns] = means_and_deviations(
                train.select(columns).to_numpy(), train.weights
            )
        else:
            means, deviations = means_and_deviations(train.to_numpy(), train.weights)
        divisors = np.where(deviations > 0, deviations, 1.0)
        return self._learned(train, np.stack(np.broadcast_arrays(means, divisors, 1.0, -0.0), axis=1))
