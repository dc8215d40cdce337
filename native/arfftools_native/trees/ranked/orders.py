"""The orders in which Weka's sort leaves whole bags, which REPTree and DecisionStump add their rows in."""

import numpy as np

from arfftools_native.arrays import Indices
from arfftools_native.runtime.allocation_free import bare_kernel
from arfftools_native.runtime.lanes import LANES
from arfftools_native.runtime.threads import parallel_map, thread_count
from arfftools_native.sample import Positions
from arfftools_native.trees.ranked.columns import IS_NOMINAL, LEVELS, Columns
from arfftools_native.weka.sort import PENDING_SHAPE, sort_by_keys

_CELLS_PER_CALL = 10_000_000
_CELLS_WORTH_THREADS = 20_000


def places_in_bags(
    columns: Columns, rows: Positions, starts: Indices, stops: Indices, steps: float
) -> Positions:
    """`places[feature, entry]`, when the entries from each start to its stop are sorted by that feature.

    Of nominal features only the first gets places: it puts the rows that lack it last.
    """
    places, run = np.empty((len(columns.about), len(rows)), np.uint32), _place.sized(steps)
    parts = thread_count() if places.size > _CELLS_WORTH_THREADS else 1
    width = max(1, min(-(-len(places) // parts), _CELLS_PER_CALL // len(rows)))

    def place(first: int) -> None:
        block, (keys, order) = slice(first, first + width), np.empty((2, len(rows) + LANES), np.uint32)
        pending = np.empty(PENDING_SHAPE, np.intp)
        run(
            columns.ranks[block],
            columns.about[block],
            rows,
            starts,
            stops,
            places[block],
            keys,
            order,
            pending,
        )

    list(parallel_map(place, range(0, len(places), width)))
    return places


@bare_kernel
def _place(
    ranks: Positions,
    about: Indices,
    rows: Positions,
    starts: Indices,
    stops: Indices,
    places: Positions,
    keys: Positions,
    order: Positions,
    pending: Indices,
) -> None:
    for feature in range(len(ranks)):
        for bag in range(0 if feature and about[feature, IS_NOMINAL] else len(stops)):
            count, own_rows, own_places = (
                stops[bag] - starts[bag],
                rows[starts[bag] :],
                places[feature, starts[bag] :],
            )
            for index in range(count):
                keys[index], order[index] = ranks[feature, own_rows[index]], index
            if not about[feature, IS_NOMINAL]:
                sort_by_keys(keys, order[:count], pending)
                for index in range(count):
                    own_places[order[index]] = index
            else:
                place = 0
                for is_missing in (False, True):
                    for index in range(count):
                        if (keys[index] == about[feature, LEVELS]) == is_missing:
                            own_places[index] = place
                            place += 1


def chained_orders(columns: Columns, rows: Positions, steps: float) -> Positions:
    """For each numeric feature, the positions in `rows` after sorting by each up to it in turn."""
    orders, (keys, order) = (
        np.empty((len(columns.about), len(rows)), np.uint32),
        np.empty((2, len(rows) + LANES), np.uint32),
    )
    order[: len(rows)] = np.arange(len(rows))
    run, width = _chain.sized(steps), max(1, _CELLS_PER_CALL // len(rows))
    for first in range(0, len(orders), width):
        block, pending = slice(first, first + width), np.empty(PENDING_SHAPE, np.intp)
        run(
            columns.ranks[block], columns.about[block], rows, orders[block], keys, order[: len(rows)], pending
        )
    return orders


@bare_kernel
def _chain(
    ranks: Positions,
    about: Indices,
    rows: Positions,
    orders: Positions,
    keys: Positions,
    order: Positions,
    pending: Indices,
) -> None:
    for feature in range(len(ranks)):
        if not about[feature, IS_NOMINAL]:
            for index in range(len(order)):
                keys[index] = ranks[feature, rows[order[index]]]
            sort_by_keys(keys, order, pending)
            for index in range(len(order)):
                orders[feature, index] = order[index]
