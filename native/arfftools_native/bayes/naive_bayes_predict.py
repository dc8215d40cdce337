"""Class probabilities from fitted estimates."""

import math
from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.bayes.naive_bayes_fit import Estimates
from arfftools_native.runtime.allocation_free import bare_kernel, bare_subkernel, inlined
from arfftools_native.runtime.threads import map_ranges
from arfftools_native.weka.normal import normal_below

_FLOOR = 1e-75  # No factor is smaller, and products are scaled up when they all are.
_CEILING = 2.0**800  # Products are scaled down past this. A power of two changes none of their digits.
_KERNEL_ERROR = 0.01  # A sum over kernels stops when the rest can add no more than this share.
_LARGEST_MEMO = 1 << 24
_NARROW = 0.2  # The first term that the series leaves out is this to the sixth, over 322,560.
_PEAK = 1 / math.sqrt(2 * math.pi)


class _Memo(NamedTuple):
    """Likelihoods computed so far; the others start with 0. Values are rounded to a grid, so they recur.

    Feature i has `sizes[i]` rows of `factors` from `starts[i]`, for the grid cells from `first_cells[i]`.
    Row 0 serves for any other cell.
    """

    starts: Indices
    sizes: Floats
    first_cells: Floats
    steps: Floats
    factors: Floats


def class_probabilities(estimates: Estimates, features: Indices, powers: Floats, rows: Floats) -> Floats:
    """(rows, classes) probabilities. `powers` are the features' weights; nominal values must be in range."""
    classes = len(estimates.prior)
    probabilities = np.empty((len(rows), classes))
    per_factor = 2 + 1.5 * len(estimates.kernel_means) / max(1, len(features) * classes)
    run = _predict.sized(len(rows) * (len(features) + 1) * classes * per_factor)

    def predict_range(start: int, stop: int) -> None:
        room = min((stop - start) * len(features), _LARGEST_MEMO // classes)  # Only what is used is touched.
        starts, plan = np.empty(len(features), np.intp), np.empty((3, len(features)))
        memo = _Memo(starts, plan[0], plan[1], plan[2], np.empty((1 + room, classes)))
        run(estimates, features, powers, memo, rows[start:stop], probabilities[start:stop])

    map_ranges(predict_range, len(rows), smallest=1 + int(4e5 / per_factor / classes / (len(features) + 1)))
    return probabilities


@bare_kernel
def _predict(
    estimates: Estimates, features: Indices, powers: Floats, memo: _Memo, rows: Floats, probabilities: Floats
) -> None:
    _lay_out(memo, estimates, features, len(rows))
    for row in range(len(rows)):
        products = probabilities[row]
        for label in range(len(products)):
            products[label] = estimates.prior[label]
        for index in range(len(features)):
            value = rows[row, np.uint64(features[index])]
            if math.isnan(value):
                continue
            cell = np.rint(value / memo.steps[index])
            offset = cell - memo.first_cells[index]
            slot = memo.starts[index] + int(offset) if 0 <= offset < memo.sizes[index] else 0
            factors = memo.factors[np.uint64(slot)]
            if slot == 0 or factors[0] == 0:
                _set_factors(estimates, features[index], powers[index], cell, factors)
            _multiply(products, factors)
        total = 0.0
        for product in products:
            total += product
        for label in range(len(products)):
            products[label] /= total


@inlined
def _lay_out(memo: _Memo, estimates: Estimates, features: Indices, rows: int) -> None:
    """Give blank rows to each feature that has no more cells than there are `rows`, while they last."""
    used = 1
    for index in range(len(features)):
        feature = features[index]
        arity = estimates.offsets[feature + 1] - estimates.offsets[feature]
        step = 1.0 if arity else estimates.precision[feature]
        first = np.rint(estimates.low[feature] / step)
        cells = float(arity) if arity else np.rint(estimates.high[feature] / step) - first + 1
        size = int(cells) if 0 < cells <= min(rows, len(memo.factors) - used) else 0
        memo.starts[index], memo.sizes[index] = used, size
        memo.first_cells[index], memo.steps[index] = first, step
        used += size
    for slot in range(used):
        memo.factors[slot, 0] = 0


@inlined
def _multiply(products: Floats, factors: Floats) -> None:
    largest = 0.0
    for label in range(len(products)):
        products[label] *= factors[label]
        largest = max(largest, products[label])
    if not _FLOOR <= largest <= _CEILING:
        for label in range(len(products)):
            products[label] *= 1e75 if largest < _FLOOR else 2.0**-400


@inlined
def _set_factors(estimates: Estimates, feature: int, power: float, cell: float, factors: Floats) -> None:
    first_label, step = estimates.offsets[feature], estimates.precision[feature]
    for label in range(len(factors)):
        weight, deviation = estimates.weight[feature, label], estimates.deviation[feature, label]
        if estimates.offsets[feature + 1] > first_label:
            likelihood = estimates.label_counts[first_label + int(cell), label] / weight
        elif len(estimates.kernel_starts):
            start = estimates.kernel_starts[feature * len(factors) + label]
            stop = estimates.kernel_starts[feature * len(factors) + label + 1]
            means, weights = estimates.kernel_means[start:stop], estimates.kernel_weights[start:stop]
            likelihood = _kernel_density(means, weights, weight, cell * step, step, deviation)
        else:
            likelihood = _mass(cell * step - estimates.mean[feature, label], step, deviation) / step
        factors[label] = likelihood
    if power != 1:  # Apart from the loop above, where the compiler would take every power in advance.
        for label in range(len(factors)):
            factors[label] **= power
    for label in range(len(factors)):
        factors[label] = factors[label] if factors[label] > _FLOOR else _FLOOR


@bare_subkernel
def _kernel_density(
    means: Floats, weights: Floats, total: float, value: float, step: float, deviation: float
) -> float:
    """Sum kernels upwards from `value`, then downwards, each way until the rest hardly counts."""
    if not len(means):
        return _mass(value, step, deviation)
    nearest, end = 0, len(means)
    while nearest < end:
        middle = (nearest + end) // 2
        nearest, end = (middle + 1, end) if means[middle] < value else (nearest, middle)
    density = visited = 0.0
    for first, last, direction in ((nearest, len(means), 1), (nearest - 1, -1, -1)):
        for kernel in range(first, last, direction):
            mass = _mass(means[kernel] - value, step, deviation)
            density += mass * weights[kernel]
            visited += weights[kernel]
            if mass * (total - visited) < density * _KERNEL_ERROR:
                break
    return density / (total * step)


@inlined
def _mass(distance: float, step: float, deviation: float) -> float:
    """The normal probability of one grid cell, as the difference of two cumulative ones.

    That difference loses its digits in the upper tail and in very narrow cells, and Weka's answers show it.
    Where it keeps nine, a narrow cell's series around its middle gives the same for a fifth of the work.
    Its last bits are not Weka's, but classes tie only on coarse grids.
    """
    width, z = step / deviation, distance / deviation
    if width * max(abs(z), 2.0) < _NARROW and width > 1e-5 and z > -30:
        w2, z2 = width * width, z * z
        series = 1 + w2 * (1 / 24) * (z2 - 1 + w2 * (1 / 80) * (z2 * (z2 - 6) + 3))
        mass = width * _PEAK * math.exp(-0.5 * z2) * series
        if z < 0 or mass > 1e-7:
            return mass
    return normal_below((distance + step / 2) / deviation) - normal_below((distance - step / 2) / deviation)
