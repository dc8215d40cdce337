"""An experiment's scores, fold by fold, and what can be concluded from them."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from arfftools.core.fitted import Engine
from arfftools.core.scheme import Scheme
from arfftools.core.table import Attribute, Table
from arfftools.evaluation.experiment.measures import COLUMNS, TESTING_SIZE, TRAINING_SIZE, Measure
from arfftools.evaluation.significance import PairedTest, corrected_t_test
from arfftools_native.arrays import Floats


@dataclass(frozen=True)
class Contender:
    """A scheme on an engine: one column of the experiment's table."""

    scheme: str
    engine: Engine


@dataclass(frozen=True)
class Tally:
    """How often a contender was significantly better, not told apart, and significantly worse."""

    wins: int
    ties: int
    losses: int


@dataclass(frozen=True, eq=False)
class ExperimentResults:
    """`scores[data set, contender]` is shaped (runs, folds, COLUMNS). A cell that failed is in `failures`.

    `resumed` counts the cross-validations that an earlier attempt had finished.
    """

    data_sets: tuple[str, ...]
    contenders: tuple[Contender, ...]
    runs: range
    folds: int
    scores: Mapping[tuple[str, Contender], Floats]
    failures: Mapping[tuple[str, Contender], str]
    resumed: int

    def values(self, data_set: str, contender: Contender, column: str) -> Floats:
        """One measure for every fold of every run."""
        return self.scores[data_set, contender][:, :, COLUMNS.index(column)].ravel()

    def mean_and_deviation(
        self, data_set: str, contender: Contender, measure: Measure
    ) -> tuple[float, float]:
        """Over the folds in which the measure is defined."""
        values = self.values(data_set, contender, measure.name)
        values = values[np.isfinite(values)]
        mean = float(values.cumsum()[-1] / len(values)) if len(values) else math.nan
        return mean, float(values.std(ddof=1)) if len(values) > 1 else math.nan

    def test(self, data_set: str, first: Contender, second: Contender, measure: Measure) -> PairedTest | None:
        """The corrected resampled t-test, or None if the two have no scores to pair."""
        if (data_set, first) not in self.scores or (data_set, second) not in self.scores:
            return None
        tested, trained = (self.values(data_set, first, size).sum() for size in (TESTING_SIZE, TRAINING_SIZE))
        samples = [self.values(data_set, contender, measure.name) for contender in (first, second)]
        found = corrected_t_test(*samples, test_to_train=tested / trained)
        return None if math.isnan(found.difference) else found

    def tally(self, contender: Contender, rivals: list[Contender], measure: Measure, level: float) -> Tally:
        """The contender's record against each of `rivals` on every data set."""
        tests = [self.test(name, contender, rival, measure) for name in self.data_sets for rival in rivals]
        signs = [test.sign(level) * measure.better for test in tests if test]
        return Tally(signs.count(1), signs.count(0), signs.count(-1))

    def to_table(self) -> Table:
        """A row for each fold, with the Experimenter's column names, so that Weka can analyse it too."""
        keys = []
        for data_set, contender in self.scores:
            name, _, options = str(Scheme.parse(contender.scheme)).partition(" ")
            keys += [
                (data_set, str(run), str(fold), name, options, contender.engine)
                for run in self.runs
                for fold in range(1, self.folds + 1)
            ]
        names = ("Dataset", "Run", "Fold", "Scheme", "Scheme_options", "Scheme_engine")
        attributes = [
            Attribute.nominal(f"Key_{name}", dict.fromkeys(key[index] for key in keys))
            for index, name in enumerate(names)
        ]
        codes = [[a.label_index[label] for a, label in zip(attributes, key, strict=True)] for key in keys]
        scores = np.reshape(list(self.scores.values()), (len(keys), len(COLUMNS)))
        values = np.hstack([np.reshape(codes, (len(keys), len(names))), scores])
        return Table([*attributes, *map(Attribute, COLUMNS)], values, relation="experiment", class_index=None)
