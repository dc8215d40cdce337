"""Whether a bag's sums are exact in any order, so that its rows can be counted by level, unsorted."""

from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Floats
from arfftools_native.trees.ranked.columns import IS_NOMINAL, LEVELS, Columns
from arfftools_native.weka.bags import Bags
from arfftools_native.weka.entropy import x_log_x_table

_MOST_TALLY_CELLS = 20_000_000
_SMALL_TABLE = 100_000


class Whole(NamedTuple):
    """Whether the `weights` are whole and positive, and the `targets` labels or small whole numbers.

    If both hold, `x_logs` is an `x_log_x_table` that reaches any sum of weights.
    """

    weights: bool
    targets: bool
    x_logs: Floats


class Wholeness:
    """Features with up to `tallied` levels can be counted. A tally for more would take too much memory."""

    def __init__(self, columns: Columns) -> None:
        most = int((columns.about[:, LEVELS] * (1 - columns.about[:, IS_NOMINAL])).max(initial=0))
        self.tallied = min(most, _MOST_TALLY_CELLS // (columns.classes or 6))
        self.tallies_all = self.tallied == most
        self._has_classes, self._largest_square = columns.classes > 0, 1.0
        self._heaviest = max(_SMALL_TABLE, 4 * len(columns.targets)) if columns.classes else 2**30
        if not columns.classes:
            known = columns.targets[~np.isnan(columns.targets)]
            largest = float(np.abs(known).max(initial=1)) if (known == np.rint(known)).all() else np.inf
            self._largest_square = largest * largest

    def of(self, bags: Bags) -> Whole:
        weights = bags.weights
        heaviest = float(np.add.reduceat(weights, bags.bounds[:-1]).max())
        is_whole = bool(
            heaviest < self._heaviest and weights.min() >= 1 and (weights == np.rint(weights)).all()
        )
        x_logs = x_log_x_table(int(heaviest) if is_whole and self._has_classes else 0)
        return Whole(is_whole, heaviest * self._largest_square < 2**53, x_logs)
