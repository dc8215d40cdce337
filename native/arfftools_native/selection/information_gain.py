"""How many bits a coded attribute tells about the class, as Weka's InfoGainAttributeEval counts them."""

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.weka.entropy import LN2, x_log_xs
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
    before = in_order(np.append(-x_log_xs(per_class), x_log_xs(np.array([total]))))
    after = -in_order(np.column_stack([x_log_xs(counts), -x_log_xs(per_code)]))
    return before / (total * LN2) - after / (in_order(per_code) * LN2)
