"""Cuts that give each bin about the same weight, placed where Weka's Discretize -F places them."""

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.runtime.allocation_free import bare_kernel
from arfftools_native.weka.sums import in_order


def equal_frequency_cuts(ordered: Floats, weights: Floats, *, bins: int, bin_weight: float = 0.0) -> Floats:
    """Midpoints between rising, known values. A positive `bin_weight` decides the number of bins instead."""
    if len(ordered) == 0:
        return np.empty(0)
    total = in_order(weights)
    wanted = int(total / bin_weight) if bin_weight > 0 else bins - 1
    share = bin_weight if bin_weight > 0 else total / bins
    ends = np.empty(len(ordered), np.intp)
    count = _close_bins.sized(2 * len(ordered))(ordered, weights, total, share, wanted, ends)
    with np.errstate(over="ignore", invalid="ignore"):  # Weka's cut between huge values is infinite too.
        cuts: Floats = (ordered[ends[:count]] + ordered[ends[:count] + 1]) / 2
    return cuts


@bare_kernel
def _close_bins(
    ordered: Floats, weights: Floats, unseen: float, share: float, wanted: int, ends: Indices
) -> int:
    """Note the last row of each bin but the final one, and return how many there are.

    A bin that reaches its share closes at that gap between values, or at the one before if that came nearer.
    The weight that is left is then shared out again.
    """
    count, earlier_gap = 0, -1
    held = held_at_earlier_gap = 0.0
    for row in range(len(ordered) - 1):
        held += weights[row]
        unseen -= weights[row]
        if ordered[row] == ordered[row + 1] or count == wanted:
            continue
        if held < share:
            earlier_gap, held_at_earlier_gap = row, held
            continue
        if earlier_gap >= 0 and share - held_at_earlier_gap < held - share:
            ends[count] = earlier_gap
            held -= held_at_earlier_gap
            earlier_gap, held_at_earlier_gap = row, held
        else:
            ends[count] = row
            earlier_gap, held, held_at_earlier_gap = -1, 0.0, 0.0
        count += 1
        share = (unseen + held) / (wanted + 1 - count)
    if count < wanted and earlier_gap >= 0:
        ends[count] = earlier_gap
        count += 1
    return count
