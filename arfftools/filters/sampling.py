"""Weka's Randomize and its two Resample filters. They change the training data only."""

import numpy as np

from arfftools.core.errors import DataError, UsageError, note
from arfftools.core.table import Table
from arfftools.filters.base import Learned, NativeFilter
from arfftools.schemes.capabilities import ANY_TYPE, Capabilities
from arfftools.schemes.options import switch, value
from arfftools_native.arrays import Indices
from arfftools_native.weka.java_random import RandomState, seeded, shuffled
from arfftools_native.weka.sampling import draw_with_replacement, draw_without_replacement

MAX_SAMPLE_ROWS = 1_000_000_000


class TrainingOnly(NativeFilter):
    """A filter that leaves test data alone."""

    is_seeded = True

    def transform(self, table: Table, learned: Learned) -> Table:
        return table


class Randomize(TrainingOnly):
    """Shuffles the rows."""

    seed: int = value("-S", 42, "The seed")

    def transform_training(self, train: Table, learned: Learned) -> Table:
        return train.take(shuffled(np.arange(len(train)), seeded(self.seed)))


class Resample(TrainingOnly):
    """Draws -Z percent of the rows, with replacement by default."""

    capabilities = Capabilities(classes=(), attributes=ANY_TYPE, weights="unlike Weka", sparse=True)
    examples = ("-Z 50 -no-replacement -V",)

    seed: int = value("-S", 1, "The seed")
    percent: float = value("-Z", 100.0, "The size of the sample, as a percentage", at_least=0)
    replaces: bool = switch("-no-replacement", "Draw each row at most once", means=False)
    keeps_rest: bool = switch(
        "-V",
        "Keep the rows that were not drawn",
        needs=(lambda own: not own.replaces, "-V needs -no-replacement"),
    )

    def check(self) -> None:
        if self.percent > 100 and not self.replaces:
            raise UsageError("Resample cannot draw more than 100 percent with -no-replacement")

    def transform_training(self, train: Table, learned: Learned) -> Table:
        count = int(len(train) * self.percent / 100)
        return train.take(self._draw(np.arange(len(train)), count, seeded(self.seed)))

    def _draw(self, rows: Indices, count: int, state: RandomState) -> Indices:
        if count > MAX_SAMPLE_ROWS:
            raise UsageError(f"Resample cannot draw more than {MAX_SAMPLE_ROWS:,} rows")
        if self.replaces:
            return draw_with_replacement(rows, count, state)
        drawn, rest = draw_without_replacement(rows, count, state)
        return rest if self.keeps_rest else drawn


class SupervisedResample(Resample):
    """Draws class by class. -B blends the classes' own shares (0) with equal shares (1)."""

    capabilities = Capabilities(attributes=ANY_TYPE, weights="unlike Weka", sparse=True)
    flag_order = "-B"
    examples = ("-B 1 -Z 150",)

    bias: float = value(
        "-B", 0.0, "From the classes' own shares (0) to equal shares (1)", at_least=0, at_most=1
    )

    def transform_training(self, train: Table, learned: Learned) -> Table:
        labels, groups = train.class_attribute.labels, rows_by_class(train, "the supervised Resample")
        sizes = np.array(list(map(len, groups)))
        present, state, drawn = np.flatnonzero(sizes), seeded(self.seed), [np.empty(0, np.intp)]
        for label in present:
            blend = (1 - self.bias) * sizes[label] + self.bias * len(train) / len(present)
            count = int(self.percent / 100 * blend)
            if count > sizes[label] and not self.replaces:
                note(f"class {labels[label]!r} has only {sizes[label]:,} of the {count:,} rows wanted")
            drawn.append(self._draw(groups[label], count, state))
        return train.take(np.concatenate(drawn))


def rows_by_class(train: Table, user: str) -> list[Indices]:
    """The rows of each label, in their order."""
    size, classes = len(train.class_attribute.labels), train.class_values()
    if np.isnan(classes).any():
        raise DataError(
            f"{user} needs every row's class",
            hint='drop the other rows first, with "SubsetByExpression -E \\"not ismissing(CLASS)\\""',
        )
    order = np.argsort(classes.astype(np.min_scalar_type(size)), kind="stable")
    return np.split(order, np.cumsum(np.bincount(classes.astype(np.intp), minlength=size))[:-1])
