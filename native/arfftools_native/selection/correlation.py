"""Pearson's correlation between columns, where a nominal one stands for an indicator of each label."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.runtime.allocation_free import bare_kernel, inlined
from arfftools_native.runtime.interruption import spend, work_meter


@dataclass(frozen=True, eq=False)
class Variable:
    """A column without missing values, as parts: itself if it is numeric, or else the labels that occur.

    Each part has a mean, a count of rows, and a sum of squared distances from its mean.
    """

    values: Floats
    is_nominal: bool
    means: Floats
    counts: Floats
    squares: Floats

    @classmethod
    def numeric(cls, values: Floats, mean: float) -> Variable:
        return cls._measured(values, False, np.array([mean]), np.array([float(len(values))]))

    @classmethod
    def nominal(cls, codes: Floats) -> Variable:
        _, places, counts = np.unique(codes, return_inverse=True, return_counts=True)
        return cls._measured(places.astype(float), True, counts / len(codes), counts.astype(float))

    @classmethod
    def _measured(cls, values: Floats, is_nominal: bool, means: Floats, counts: Floats) -> Variable:
        values, squares = np.ascontiguousarray(values), np.zeros(len(means))
        _add_squares.sized(len(values) * len(means))(values, is_nominal, means, squares, work_meter())
        return cls(values, is_nominal, means, counts, squares)

    def correlations(self, other: Variable) -> Floats:
        """Of each part with each of the other's. As in Weka, it is 1 where either never varies."""
        products = np.zeros((len(other.means), len(self.means)))
        mine, theirs = ((each.values, each.is_nominal, each.means) for each in (self, other))
        _add_products.sized(len(self.values) * products.size)(*mine, *theirs, products, work_meter())
        scale = np.sqrt(np.outer(self.squares, other.squares))
        found: Floats = np.divide(products.T, scale, out=np.ones(scale.shape), where=scale > 0)
        return found


# The sums run in row order, as Weka's do, since their last digits settle ties in a ranking.
@bare_kernel
def _add_squares(values: Floats, is_nominal: bool, means: Floats, squares: Floats, meter: Indices) -> None:
    for value in values:
        for part in range(len(means)):
            gap = _centred(value, is_nominal, part, means[part])
            squares[part] += gap * gap
        spend(meter, len(means))


@bare_kernel
def _add_products(
    values: Floats,
    is_nominal: bool,
    means: Floats,
    others: Floats,
    other_is_nominal: bool,
    other_means: Floats,
    products: Floats,
    meter: Indices,
) -> None:
    for row in range(len(values)):
        for other in range(len(other_means)):
            gap = _centred(others[row], other_is_nominal, other, other_means[other])
            for part in range(len(means)):
                products[other, part] += gap * _centred(values[row], is_nominal, part, means[part])
        spend(meter, products.size)


@inlined
def _centred(value: float, is_nominal: bool, part: int, mean: float) -> float:
    return ((1.0 if value == part else 0.0) if is_nominal else value) - mean
