"""Whether a bag's sums are exact in any order, so that its rows can be counted by level, unsorted."""

import numpy as np

from arfftools_native.trees.ranked.columns import IS_NOMINAL, LEVELS, Columns
from arfftools_native.weka.bags import Bags

_MOST_TALLY_CELLS = 20_000_000
_SMALL_TABLE = 100_000


class Wholeness:
    """Features with up to `tallied` levels are counted. A tally for more would take too much memory."""

    def __init__(self, columns: Columns) -> None:
        most = int((columns.about[:, LEVELS] * (1 - columns.about[:, IS_NOMINAL])).max(initial=0))
        self.tallied = min(most, _MOST_TALLY_CELLS // (columns.classes or 6))
        self.tallies_all = self.tallied == most
        self._heaviest = float(max(_SMALL_TABLE, 4 * len(columns.targets)))
        if not columns.classes:
            known = columns.targets[~np.isnan(columns.targets)]
            largest = float(np.abs(known).max(initial=1))
            is_whole = np.array_equal(known, np.rint(known))
            self._heaviest = min(2.0**30, 2.0**53 / largest / largest) if is_whole else 0.0
        self._has_classes = columns.classes > 0

    def largest_count(self, bags: Bags) -> int | None:
        """None unless all sums are exact. Otherwise the largest count of which a logarithm is needed."""
        weights = bags.weights
        heaviest = float(np.add.reduceat(weights, bags.bounds[:-1]).max())
        if heaviest >= self._heaviest or weights.min() < 1 or (weights != np.rint(weights)).any():
            return None
        return int(heaviest) if self._has_classes else 0
