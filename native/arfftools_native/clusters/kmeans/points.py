"""The rows that k-means clusters, and how far apart they are."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from arfftools_native.arrays import Flags, Floats, Indices


@dataclass(frozen=True, eq=False)
class Points:
    """Centres are means of `values`; distances are measured between `scaled` = (values - low) / width.

    `label_counts` is 0 for a numeric column.
    """

    values: Floats
    weights: Floats
    label_counts: Indices
    low: Floats
    width: Floats
    scaled: Floats
    as_sparse: bool = False

    @classmethod
    def plain(cls, values: Floats, weights: Floats) -> Points:
        """Numeric columns that share a unit."""
        zeros = np.zeros(values.shape[1])
        return cls(values, weights, zeros.astype(np.intp), zeros, zeros + 1, values)

    @classmethod
    def normalised(
        cls, values: Floats, weights: Floats, label_counts: Indices, *, as_sparse: bool = False
    ) -> Points:
        """Numeric columns scaled from 0 to 1. A constant one never counts.

        With `as_sparse`, as in Weka, the ranges see no zero at the end of any row but the first.
        """
        seen: Flags | bool = True
        if as_sparse:
            seen = np.logical_or.accumulate(values[:, ::-1] != 0, axis=1)[:, ::-1]
            seen[0] = True
        least = values.min(axis=0, initial=np.inf, where=seen)
        greatest = values.max(axis=0, initial=-np.inf, where=seen)
        low = np.where(label_counts > 0, 0.0, least)
        width = np.where(label_counts > 0, 1.0, greatest - low)
        width[width == 0] = np.inf
        scaled = values - low
        scaled /= width
        return cls(values, weights, label_counts, low, width, scaled, as_sparse)

    def __len__(self) -> int:
        return len(self.values)

    def shuffled(self, order: Indices) -> Points:
        """All the rows in another order. Weka measures its ranges only after it has shuffled them."""
        if self.as_sparse and order[0]:
            return self.normalised(self.values[order], self.weights[order], self.label_counts, as_sparse=True)
        return self.take(order)

    def take(self, rows: Indices) -> Points:
        values, scaled = self.values.take(rows, axis=0), self.scaled.take(rows, axis=0)
        return replace(self, values=values, weights=self.weights[rows], scaled=scaled)

    @property
    def nominal(self) -> Flags:
        return self.label_counts > 0

    def squared_distances(self, centres: Floats, owners: Indices | int = 0) -> Floats:
        """From every row to one centre, or from each to its owner. Summed in column order, as in Weka."""
        scaled, total = (np.atleast_2d(centres) - self.low) / self.width, np.zeros(len(self))
        for column, is_nominal in enumerate(self.nominal):
            difference = self.scaled[:, column] - scaled[:, column].take(owners)
            total += difference != 0 if is_nominal else difference * difference
        return total
