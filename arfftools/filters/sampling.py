"""Weka's Randomize and its two Resample filters. They change the training data only."""

import math

import numpy as np

from arfftools.core.errors import DataError, UsageError, note
from arfftools.core.scheme import Options
from arfftools.core.table import Table
from arfftools.filters.base import Learned, NativeFilter, nominal_class
from arfftools_native.arrays import Indices
from arfftools_native.weka.java_random import RandomState, seeded, shuffled
from arfftools_native.weka.sampling import draw_with_replacement, draw_without_replacement

MAX_SAMPLE_ROWS = 1_000_000_000


class _TrainingOnly(NativeFilter):
    def transform(self, table: Table, learned: Learned) -> Table:
        return table


class Randomize(_TrainingOnly):
    """Shuffles the rows."""

    def take_options(self, options: Options) -> None:
        self._seed = options.value("-S", int, 42)

    def transform_training(self, train: Table, learned: Learned) -> Table:
        return train.take(shuffled(np.arange(len(train)), seeded(self._seed)))


class Resample(_TrainingOnly):
    """Draws -Z percent of the rows, with replacement by default."""

    def take_options(self, options: Options) -> None:
        self._seed = options.value("-S", int, 1)
        self._percent = options.value("-Z", float, 100.0)
        self._replaces = not options.flag("-no-replacement")
        self._keeps_rest = options.flag("-V")
        if not 0 <= self._percent < math.inf:
            raise UsageError("Resample -Z must be a percentage of 0 or more")
        if self._percent > 100 and not self._replaces:
            raise UsageError("Resample cannot draw more than 100 percent with -no-replacement")
        if self._keeps_rest and self._replaces:
            raise UsageError("Resample -V needs -no-replacement", hint="add it, or leave -V out")

    def transform_training(self, train: Table, learned: Learned) -> Table:
        count = int(len(train) * self._percent / 100)
        return train.take(self._draw(np.arange(len(train)), count, seeded(self._seed)))

    def _draw(self, rows: Indices, count: int, state: RandomState) -> Indices:
        if count > MAX_SAMPLE_ROWS:
            raise UsageError(f"Resample cannot draw more than {MAX_SAMPLE_ROWS:,} rows")
        if self._replaces:
            return draw_with_replacement(rows, count, state)
        drawn, rest = draw_without_replacement(rows, count, state)
        return rest if self._keeps_rest else drawn


class SupervisedResample(Resample):
    """Draws class by class. -B blends the classes' own shares (0) with equal shares (1)."""

    def take_options(self, options: Options) -> None:
        super().take_options(options)
        self._bias = options.value("-B", float, 0.0)
        if not 0 <= self._bias <= 1:
            raise UsageError("Resample -B must be from 0 to 1")

    def transform_training(self, train: Table, learned: Learned) -> Table:
        labels, classes = nominal_class(train, "the supervised Resample").labels, train.class_values()
        if np.isnan(classes).any():
            raise DataError(
                "the supervised Resample needs every row's class",
                hint='drop the other rows first, with "SubsetByExpression -E \\"not ismissing(CLASS)\\""',
            )
        sizes = np.bincount(classes.astype(np.intp), minlength=len(labels))
        groups = np.split(
            np.argsort(classes.astype(np.min_scalar_type(len(labels))), kind="stable"), np.cumsum(sizes)[:-1]
        )
        present, state, drawn = np.flatnonzero(sizes), seeded(self._seed), [np.empty(0, np.intp)]
        for label in present:
            blend = (1 - self._bias) * sizes[label] + self._bias * len(train) / len(present)
            count = int(self._percent / 100 * blend)
            if count > sizes[label] and not self._replaces:
                note(f"class {labels[label]!r} has only {sizes[label]:,} of the {count:,} rows wanted")
            drawn.append(self._draw(groups[label], count, state))
        return train.take(np.concatenate(drawn))
