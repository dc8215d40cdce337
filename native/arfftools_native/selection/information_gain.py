"""How many bits a coded attribute tells about the class, as Weka's InfoGainAttributeEval counts them."""

import math

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.weka.sums import in_order, sums_in_order
from arfftools_native.weka.tolerance import TOLERANCE


def information_gain(
    codes: Floats, classes: Indices, weights: Floats, shape: tuple[int, int], *, spread_missing: bool
) -> float:
    """H(class) - H(class | code). `shape` is how many codes and classes there are.

    A missing code is a value of its own, or else is spread over the codes in proportion to their weights.
    """
    rows, columns = shape
    cells = np.fmin(codes, rows).astype(np.intp) * columns + classes  # fmin sends NaN to an extra row.
    counts: Floats = np.bincount(cells, weights, (rows + 1) * columns).reshape(-1, columns).astype(float)
    known = counts[:-1]
    if spread_missing and known.sum() > TOLERANCE:
        counts = known + known.sum(axis=1, keepdims=True) / known.sum() * counts[-1]
    per_code, per_class = sums_in_order(counts, 1), sums_in_order(counts, 0)
    if (total := in_order(per_class)) < TOLERANCE:
        return 0.0
    before = in_order(np.append(-_x_log_x(per_class), _x_log_x(np.array([total]))))
    after = -in_order(np.column_stack([_x_log_x(counts), -_x_log_x(per_code)]))
    return before / (total * math.log(2)) - after / (in_order(per_code) * math.log(2))


def _x_log_x(counts: Floats) -> Floats:
    return counts * np.log(np.where(counts > 0, counts, 1.0))
