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

    @classmethod
    def plain(cls, values: Floats, weights: Floats) -> Points:
        """Numeric columns that share a unit."""
        zeros = np.zeros(values.shape[1])
        return cls(values, weights, zeros.astype(np.intp), zeros, zeros + 1, values)

    @classmethod
    def normalised(
        cls,
        values: Floats,
        weights: Floats,
        label_counts: Indices,
        ranges: tuple[Floats, Floats] | None = None,
    ) -> Points:
        """Numeric columns scaled from 0 to 1, over `ranges` if given. A constant one never counts."""
        least, greatest = ranges or (values.min(axis=0), values.max(axis=0))
        low = np.where(label_counts > 0, 0.0, least)
        width = np.where(label_counts > 0, 1.0, greatest - low)
        width[width == 0] = np.inf
        scaled = values - low
        scaled /= width
        return cls(values, weights, label_counts, low, width, scaled)

    def __len__(self) -> int:
        return len(self.values)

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
