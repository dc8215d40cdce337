"""Weka's stratification, swap for swap."""

import numpy as np

from arfftools_native.arrays import Floats, Indices, Int32s
from arfftools_native.runtime.allocation_free import bare_kernel
from arfftools_native.runtime.jit import subkernel


def stratified_folds(rows: Indices, classes: Floats, folds: int) -> list[Indices]:
    """Deal `rows` into folds as `Instances.stratify` does. `classes[row]` is a label index or NaN."""
    order = np.array(rows, dtype=np.intp)
    codes = np.fmax(classes, -1).astype(np.int32).take(order)
    _group_by_class.sized(len(order) * (int(codes.max(initial=0)) + 2) / 4)(order, codes)
    return [order[fold::folds].copy() for fold in range(folds)]


@bare_kernel
def _group_by_class(order: Indices, codes: Int32s) -> None:
    group_by_class(order, codes)


@subkernel
def group_by_class(order: Indices, codes: Indices | Int32s) -> None:
    """Bring the rows of each class together, in place. `codes` are their classes, and move with them."""
    # A stable sort would group them too, but the swaps reorder later classes, and so decide the folds.
    free = 0
    while free < len(order):
        code = codes[free]
        for position in range(free, len(order)):
            if codes[position] == code:
                order[free], order[position] = order[position], order[free]
                codes[free], codes[position] = codes[position], codes[free]
                free += 1
