"""The best rules among frequent itemsets, in Weka's order. Only the best so far are held."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.associations.itemsets import Level, runs

_RULES_AT_ONCE = 1_000_000

# From the rows with the premise, with the consequence, with both, and in all: numbers or arrays.
METRICS: dict[str, Callable[[Any, Any, Any, int], Any]] = {
    "confidence": lambda premise, consequence, both, rows: both / premise,
    "lift": lambda premise, consequence, both, rows: both / premise / (consequence / rows),
    "leverage": lambda premise, consequence, both, rows: both / rows - premise / rows * (consequence / rows),
    # Weka adds 1 to the exceptions, so that a rule without any has a finite conviction.
    "conviction": lambda premise, consequence, both, rows: (
        premise * (rows - consequence) / rows / (premise - both + 1)
    ),
}


class Rules(NamedTuple):
    """Each divides one of the itemsets of its size. Its mask marks the items of the consequence."""

    scores: Floats
    both: Indices
    sizes: Indices
    itemsets: Indices
    masks: Indices
    premises: Indices
    consequences: Indices


def best_rules(
    levels: Sequence[Level], rows: int, metric: str, *, least: float, count: int, most_rows: int
) -> Rules:
    """Up to `count` rules that score at least `least` and hold in at most `most_rows`, best first."""
    best = Rules(np.empty(0), *np.empty((6, 0), np.intp))
    for size, level in enumerate(levels[1:], 2):
        eligible, at_once = np.flatnonzero(level.counts <= most_rows), max(1, _RULES_AT_ONCE >> size)
        for start in range(0, len(eligible), at_once):
            # A later rule must beat the last one that is held: by its score, or else by its support.
            bar = (best.scores[-1], best.both[-1]) if len(best.scores) == count else (least, -1)
            found = _rules_of(levels[:size], eligible[start : start + at_once], rows, metric, bar)
            new = Rules(*map(np.concatenate, zip(*found, strict=True)))
            # They are by size of consequence. For the other metrics Weka counts through the premises' masks.
            arising = np.lexsort((new.itemsets,) if metric == "confidence" else (-new.masks, new.itemsets))
            best = Rules._make(np.append(old, column[arising]) for old, column in zip(best, new, strict=True))
            order = np.lexsort((-best.both, -best.scores))[:count]
            best = Rules._make(column[order] for column in best)
    return best


def _rules_of(
    levels: Sequence[Level], itemsets: Indices, rows: int, metric: str, bar: tuple[float, int]
) -> Iterator[Rules]:
    """Move one item after another, from left to right, out of the premise and into the consequence."""
    size, top = len(levels), levels[-1]
    premises, (consequences, masks, free) = itemsets, np.zeros((3, len(itemsets)), np.intp)
    for moved in range(size - 1):
        owners, places = runs(free, size - free)
        itemsets, masks, free = itemsets[owners], masks[owners] | 1 << places, places + 1
        premises = levels[size - moved - 1].without[premises[owners], places - moved]
        consequences = levels[moved].places(consequences[owners], top.items[itemsets, places])
        counts = levels[size - moved - 2].counts[premises], levels[moved].counts[consequences]
        both = top.counts[itemsets]
        scores = METRICS[metric](*counts, both, rows)
        kept = np.flatnonzero((scores > bar[0]) | ((scores == bar[0]) & (both > bar[1])))
        sizes = np.full(len(scores), size)
        yield Rules._make(column[kept] for column in (scores, both, sizes, itemsets, masks, *counts))
        if metric == "confidence":  # It only falls as the premise shrinks.
            if not len(kept):
                return
            itemsets, masks, free = itemsets[kept], masks[kept], free[kept]
            premises, consequences = premises[kept], consequences[kept]
