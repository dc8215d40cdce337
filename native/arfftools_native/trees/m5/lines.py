"""Each node's linear model: LinearRegression on its rows, from the columns that are tested below it."""

import math
from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Flags, Floats, Indices
from arfftools_native.columns.statistics import accumulate
from arfftools_native.functions.least_squares import (
    ROWS_PER_TILE,
    SMALLEST_FIRST,
    Problem,
    choose_columns,
    sum_products,
)
from arfftools_native.runtime.allocation_free import bare_kernel, inlined
from arfftools_native.runtime.interruption import work_meter
from arfftools_native.runtime.threads import parallel_map, thread_count
from arfftools_native.runtime.vectors import BAND, VECTOR, aligned_zeros, padded
from arfftools_native.sample import Positions
from arfftools_native.trees.m5.grow import DEPTH, FEATURE, PARENT, START, STOP, Skeleton

_RIDGE = 1e-8
_CELLS_WORTH_THREADS = 10_000


class Slip(NamedTuple):
    """A fault of Weka's, when a node uses all the inputs that vary, of which there are `inputs`.

    Those after the first `before_class` each get the coefficient of the one before, and the last is lost.
    """

    inputs: int
    before_class: int


class _Room(NamedTuple):
    """Working arrays. `used` lists the node's inputs, and `kept` and `fewer` places among those."""

    cells: Floats
    ones: Floats
    moments: Floats
    scales: Floats
    tile: Floats
    products: Floats
    matrix: Floats
    coefficients: Floats
    used: Indices
    kept: Indices
    fewer: Indices
    meter: Indices


def node_lines(
    inputs: Floats, targets: Floats, skeleton: Skeleton, slip: Slip, *, means_only: bool
) -> tuple[Floats, Floats]:
    """For each node, a coefficient for each input and then the intercept, and the root mean squared error."""
    nodes, (rows, features) = len(skeleton.nodes), inputs.shape
    is_tested, lines, errors = (
        np.zeros((nodes, features), np.bool_),
        np.zeros((nodes, features + 1)),
        np.empty(nodes),
    )
    if not means_only:
        _mark_tested.sized(is_tested.size / 3)(skeleton.nodes, is_tested)
    width, parts = int(is_tested[0].sum()) + 1, thread_count() if inputs.size > _CELLS_WORTH_THREADS else 1
    stride, pitch = padded(width, VECTOR), padded(width, BAND)
    run = _fit_nodes.sized(rows * math.log2(rows + 1) * (features + 20 * width) + 300 * nodes)

    def fit_part(part: int) -> None:
        sizes = 7 * stride, 4 * stride, ROWS_PER_TILE * stride + BAND, width * pitch, width * pitch
        moments, scales, tile, products, matrix = map(aligned_zeros, sizes)
        used, kept, fewer = np.empty((3, width), np.intp)
        room = _Room(
            np.empty(rows * width),
            np.ones(rows),
            moments,
            scales,
            tile,
            products,
            matrix,
            np.empty(width),
            used,
            kept,
            fewer,
            work_meter(),
        )
        run(inputs, targets, skeleton, is_tested, slip, part, parts, room, lines, errors)

    list(parallel_map(fit_part, range(parts)))
    return lines, errors


@bare_kernel
def _mark_tested(nodes: Indices, is_tested: Flags) -> None:
    for at in range(len(nodes) - 1, -1, -1):
        if nodes[at, FEATURE] >= 0:
            is_tested[at, nodes[at, FEATURE]] = True
            for feature in range(is_tested.shape[1] if at else 0):
                is_tested[nodes[at, PARENT], feature] |= is_tested[at, feature]


@bare_kernel
def _fit_nodes(
    inputs: Floats,
    targets: Floats,
    skeleton: Skeleton,
    is_tested: Flags,
    slip: Slip,
    first: int,
    step: int,
    room: _Room,
    lines: Floats,
    errors: Floats,
) -> None:
    nodes = skeleton.nodes
    for at in range(first, len(nodes), step):
        rows, line = skeleton.orders[nodes[at, DEPTH], nodes[at, START] : nodes[at, STOP]], lines[at]
        count = 0
        for feature in range(inputs.shape[1]):
            room.used[count] = feature
            count += int(is_tested[at, feature])
        if count:
            _regress(inputs, targets, rows, count, room, line)
            for place in range(count - 1 if count == slip.inputs else -1, slip.before_class - 1, -1):
                line[room.used[place]] = line[room.used[place - 1]] if place > slip.before_class else 0.0
        else:
            for row in rows:
                line[-1] += targets[row]
            line[-1] /= len(rows)
        total = 0.0
        for row in rows:
            miss = line[-1] - targets[row] if not count else value_on(line, inputs, row) - targets[row]
            total += miss * miss
        errors[at] = math.sqrt(total / len(rows))


@inlined
def value_on(line: Floats, inputs: Floats, row: int) -> float:
    """What a line predicts for one row of `inputs`."""
    total = 0.0
    for feature in range(inputs.shape[1]):
        total += line[feature] * inputs[row, feature]
    return total + float(line[inputs.shape[1]])


@inlined
def _regress(inputs: Floats, targets: Floats, rows: Positions, count: int, room: _Room, line: Floats) -> None:
    """As `fit_line` does, on a copy of these rows that has the `used` inputs and then the target."""
    width = count + 1
    stride, pitch = (width + VECTOR - 1) & -VECTOR, (width + BAND - 1) & -BAND
    cells, ones, moments = room.cells[: len(rows) * width], room.ones[: len(rows)], room.moments[: 7 * stride]
    for index in range(len(rows)):
        for column in range(count):
            cells[index * width + column] = inputs[rows[index], room.used[column]]
        cells[index * width + count] = targets[rows[index]]
    for at in range(len(moments)):
        moments[at] = math.nan if 5 * stride <= at < 6 * stride else 0.0
    accumulate(cells, width, ones, moments)
    means, deviations = room.scales[:stride], room.scales[stride : 2 * stride]
    shifts, divisors = room.scales[2 * stride : 3 * stride], room.scales[3 * stride : 4 * stride]
    varying = 0
    for column in range(stride):
        means[column] = moments[3 * stride + column] / len(rows)
        deviations[column] = math.sqrt(max(moments[5 * stride + column], 0.0) / (len(rows) - 1))
        shifts[column], divisors[column] = 0.0, 1.0 if column == count else math.inf
        if column < count and deviations[column] > 0:
            shifts[column], divisors[column], room.kept[varying] = means[column], deviations[column], column
            varying += 1
    products = room.products[: width * pitch]
    for at in range(len(products)):
        products[at] = 0.0
    sum_products(cells, width, ones, shifts, divisors, room.tile, products, room.meter)
    problem = Problem(cells, width, count, _RIDGE, means, deviations, products, room.matrix, room.meter)
    kept = choose_columns(problem, SMALLEST_FIRST, True, room.kept[:varying], room.coefficients, room.fewer)
    for place in range(kept):
        line[room.used[room.kept[place]]] = room.coefficients[place]
    line[-1] = room.coefficients[kept]
