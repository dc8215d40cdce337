"""Weka's own cross-validation folds and percentage splits: the same rows, in the same order."""

from collections.abc import Iterator

import numpy as np

from arfftools.core.errors import UsageError
from arfftools.core.learning import Fold
from arfftools.core.table import Table
from arfftools.prepare.split import training_size
from arfftools_native.weka.folds import stratified_folds
from arfftools_native.weka.java_random import seeded, shuffled


class CrossValidationFolds:
    """Stratified if the class is nominal. Training sets are made in turn, so leave-one-out stays small."""

    def __init__(self, table: Table, folds: int = 10, *, seed: int = 1) -> None:
        if folds < 2:
            raise UsageError(f"cross-validation needs at least 2 folds, not {folds}")
        if folds > len(table):
            raise UsageError(
                f"{len(table):,} rows cannot be dealt into {folds:,} folds",
                hint="ask for fewer with -x, or give a test file with -T",
            )
        self._random = seeded(seed)
        order = shuffled(np.arange(len(table)), self._random)
        if table.class_attribute.is_nominal:
            self._tests = stratified_folds(order, table.class_values(), folds)
        else:
            self._tests = np.array_split(order, folds)

    def __len__(self) -> int:
        return len(self._tests)

    def __iter__(self) -> Iterator[Fold]:
        random = self._random.copy()  # Weka goes on with the generator that dealt the folds.
        order, start = np.concatenate(self._tests), 0
        for test in self._tests:
            others = np.concatenate((order[:start], order[start + len(test) :]))
            yield Fold(shuffled(others, random), test)
            start += len(test)


def split_fold(table: Table, percent: float, *, seed: int = 1, preserve_order: bool = False) -> Fold:
    """Train on the first `percent` of the shuffled rows and test on the rest. It is not stratified."""
    size = training_size(table, percent)
    order = np.arange(len(table))
    if not preserve_order:
        order = shuffled(order, seeded(seed))
    return Fold(order[:size], order[size:])
