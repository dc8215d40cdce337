"""Classes-to-clusters evaluation: how well clusters that never saw the class recover it."""

import math
from dataclasses import dataclass

import numpy as np

from arfftools.core.errors import UsageError
from arfftools.core.table import Table
from arfftools_native.arrays import Indices


@dataclass(frozen=True, eq=False)
class ClassesToClusters:
    """`counts` is (classes, clusters). `classes` names each cluster's class, if any, never twice."""

    labels: tuple[str, ...]
    counts: Indices
    classes: list[str | None]
    incorrect: int

    @property
    def error_rate(self) -> float:
        return self.incorrect / max(1, int(self.counts.sum()))


def classes_to_clusters(table: Table, assignments: Indices, cluster_count: int) -> ClassesToClusters:
    """The pairing of classes and clusters with the fewest errors. Rows with a missing class do not count."""
    if not table.class_attribute.is_nominal:
        name = table.class_attribute.name
        raise UsageError(
            f"clusters can only be matched to a nominal class, and {name!r} is not", hint="leave out -c"
        )
    labels, known = table.class_attribute.labels, ~np.isnan(table.class_values())
    counts = np.zeros((len(labels), cluster_count), dtype=np.intp)
    np.add.at(counts, (table.class_values()[known].astype(np.intp), assignments[known]), 1)

    # Of equally good pairings Weka keeps the first in dictionary order, "no class" coming before any class.
    # Each cluster's choice is therefore a digit of the cost, below the digits that count rows.
    base = len(labels) + 1
    costs = [
        [
            (label + 1) * base ** (cluster_count - 1 - cluster) - int(count) * base**cluster_count
            for label, count in enumerate(counts[:, cluster])
        ]
        + [0] * cluster_count
        for cluster in range(cluster_count)
    ]
    pairs = {cluster: label for label, cluster in _cheapest_pairing(costs).items() if label < len(labels)}
    correct = sum(int(counts[label, cluster]) for cluster, label in pairs.items())
    classes = [labels[pairs[cluster]] if cluster in pairs else None for cluster in range(cluster_count)]
    return ClassesToClusters(labels, counts, classes, int(counts.sum()) - correct)


def _cheapest_pairing(costs: list[list[int]]) -> dict[int, int]:
    """The row that takes each used column, by shortest augmenting paths, in exact integers."""
    owners: dict[int, int] = {}
    prices = [0] * len(costs[0])
    for new_row in range(len(costs)):
        distances: list[float] = [math.inf] * len(prices)
        came_from: dict[int, int | None] = {}
        unsettled, row, column, offset = set(range(len(prices))), new_row, None, 0
        while True:
            for other in unsettled:
                if (distance := offset + costs[row][other] - prices[other]) < distances[other]:
                    distances[other], came_from[other] = distance, column
            column = min(unsettled, key=distances.__getitem__)
            unsettled.remove(column)
            if column not in owners:
                break
            row = owners[column]
            offset = int(distances[column]) - costs[row][column] + prices[column]
        for settled in set(range(len(prices))) - unsettled:
            prices[settled] += int(distances[settled] - distances[column])
        while column is not None:
            previous = came_from[column]
            owners[column], column = new_row if previous is None else owners[previous], previous
    return owners
