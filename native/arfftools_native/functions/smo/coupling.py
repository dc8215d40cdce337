"""Class probabilities from those of pairs of classes, by Hastie and Tibshirani's coupling (1998)."""

import numpy as np

from arfftools_native.arrays import Floats
from arfftools_native.runtime.allocation_free import bare_kernel

_SETTLED = 1e-3


def coupled(firsts: Floats, weights: Floats, classes: int) -> Floats:
    """From (rows, pairs) probabilities of each pair's first class. Pairs run (0, 1), (0, 2) and so on."""
    if not firsts.shape[1] == len(weights) == classes * (classes - 1) // 2:
        raise ValueError(f"{classes} classes do not make {firsts.shape[1]} pairs")
    out, (seen, expected) = np.full((len(firsts), classes), 1 / classes), np.empty((2, classes))
    _couple.sized(100 * firsts.size)(np.ascontiguousarray(firsts), weights, seen, expected, out)
    return out


@bare_kernel
def _couple(firsts: Floats, weights: Floats, seen: Floats, expected: Floats, out: Floats) -> None:
    classes = len(seen)
    for row in range(len(out)):
        shares, has_moved = out[row], True
        while has_moved:
            pair, has_moved, total = 0, False, 0.0
            seen[:], expected[:] = 0.0, 0.0
            for one in range(classes):
                for other in range(one + 1, classes):
                    ratio = shares[one] / (shares[one] + shares[other])
                    seen[one] += weights[pair] * firsts[row, pair]
                    seen[other] += weights[pair] * (1 - firsts[row, pair])
                    expected[one] += weights[pair] * ratio
                    expected[other] += weights[pair] * (1 - ratio)
                    pair += 1
            for label in range(classes):
                old, is_out = shares[label], seen[label] == 0 or expected[label] == 0
                shares[label] = 0.0 if is_out else old * (seen[label] / expected[label])
                has_moved |= old > 0 if is_out else abs(old - shares[label]) > _SETTLED
                total += shares[label]
            for label in range(classes):
                shares[label] /= total
