"""Weka's own cross-validation folds and percentage splits: the same rows, in the same order.

Weka has no groups. Where `groups` gives each row a number, rows that share one stay on the same side.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from arfftools.core.errors import UsageError
from arfftools.core.learning import Fold
from arfftools.core.table import Table
from arfftools.prepare.split import dealt, parts_by_group, strata, training_size
from arfftools_native.arrays import Indices
from arfftools_native.weka.java_random import RandomState, next_double, seeded, shuffled


class CrossValidationFolds:
    """Stratified if the class is nominal. Training sets are made in turn, so leave-one-out stays small."""

    def __init__(
        self, table: Table, folds: int = 10, *, seed: int = 1, groups: Indices | None = None
    ) -> None:
        if folds < 2:
            raise UsageError(f"cross-validation needs at least 2 folds, not {folds}")
        count, noun = (len(table), "rows") if groups is None else (len(np.unique(groups)), "groups")
        if folds > count:
            raise UsageError(
                f"{count:,} {noun} cannot be dealt into {folds:,} folds",
                hint="ask for fewer with -x, or give a test file with -T",
            )
        self.random = seeded(seed)
        order = shuffled(np.arange(len(table), dtype=np.uint32), self.random)
        self.tests = dealt(table, order, folds, groups, seed)

    def __len__(self) -> int:
        return len(self.tests)

    def __iter__(self) -> Iterator[Fold]:
        return self.drawn_with(self.random.copy())  # Weka goes on with the generator that dealt the folds.

    def drawn_with(self, random: RandomState) -> Iterator[Fold]:
        order, start = np.concatenate(self.tests).astype(np.uint32), 0
        for test in self.tests:
            others = np.concatenate((order[:start], order[start + len(test) :]))
            yield Fold(shuffled(others, random), test)
            start += len(test)


def repeated_cross_validations(table: Table, folds: int, *, seed: int) -> Iterator[list[Fold]]:
    """One cross-validation after another, all from one generator."""
    while True:
        drawn = CrossValidationFolds(table, folds, seed=seed)
        yield list(drawn.drawn_with(drawn.random))
        seed = int(seeded(int(drawn.random[0]))[0])  # Seeding is its own inverse.


def split_fold(
    table: Table,
    percent: float,
    *,
    seed: int = 1,
    preserve_order: bool = False,
    groups: Indices | None = None,
) -> Fold:
    """Train on the first `percent` of the shuffled rows and test on the rest. It is not stratified."""
    size = training_size(table, percent)
    order = np.arange(len(table))
    if not preserve_order:
        order = shuffled(order, seeded(seed))
    if groups is None:
        return Fold(order[:size], order[size:])
    if preserve_order:
        raise UsageError("a split by groups cannot preserve the order", hint="leave out --preserve-order")
    parts = parts_by_group(table, groups, [percent / 100, 1 - percent / 100], seed)[order]
    return Fold(order[parts == 0], order[parts == 1])


def stratified_split_fold(table: Table, percent: float, *, seed: int = 1) -> Fold:
    """The Experimenter's random split: `percent` of each class, with a draw to round each count."""
    training_size(table, percent)
    random = seeded(seed)
    order = shuffled(np.arange(len(table)), random)
    labels, classes = len(table.class_attribute.labels), strata(table)[order]
    train, test = [], []
    for stratum in [*range(1, labels + 1), 0]:  # Rows without a class come last.
        rows = order[classes == stratum]
        fraction, whole = math.modf(len(rows) * percent / 100)
        size = int(whole) + (next_double(random) < fraction)
        train.append(rows[:size])
        test.append(rows[size:])
    sides = [np.concatenate(side) for side in (train, test)]
    if not all(map(len, sides)):
        raise UsageError(f"{percent:g}% of each class leaves one side of the split empty")
    return Fold(*(shuffled(side, random) if labels else side for side in sides))


@dataclass(frozen=True, eq=False)
class ThinnedFolds:
    """`folds` that train on only `percent` of each class's rows. A larger share holds a smaller one."""

    table: Table
    folds: CrossValidationFolds | list[Fold]
    percent: float
    seed: int

    def __len__(self) -> int:
        return len(self.folds)

    def __iter__(self) -> Iterator[Fold]:
        classes = strata(self.table)
        for fold in self.folds:
            own = classes[fold.train]
            order = shuffled(np.arange(len(own)), seeded(self.seed))
            order, counts = order[own[order].argsort(kind="stable")], np.bincount(own)
            ends = counts.cumsum() - counts + np.ceil(counts * self.percent / 100)
            yield Fold(fold.train[np.sort(order[np.arange(len(own)) < ends[own[order]]])], fold.test)
