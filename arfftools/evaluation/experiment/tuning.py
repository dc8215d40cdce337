"""Choosing among learners on a fold's training rows alone: the inner loop of a nested cross-validation."""

from collections.abc import Sequence

import numpy as np

from arfftools.core.learning import Learner
from arfftools.evaluation.experiment.design import DataSet
from arfftools.evaluation.measures import MEASURES, Measure, measured
from arfftools.evaluation.protocols import Groups, cross_validation
from arfftools.scores.statistics import Statistics
from arfftools_native.arrays import Indices

INNER_FOLDS = 5


def best_candidate(
    learners: Sequence[Learner], data: DataSet, rows: Indices, measure: Measure, seed: int
) -> int:
    """The position of the learner that cross-validates best on `rows`; the first of those that tie."""
    groups = data.groups and Groups(data.groups.name, data.groups.numbers[rows])
    folds = min(INNER_FOLDS, len(np.unique(groups.numbers) if groups else rows))
    inner = cross_validation(data.table.take(rows), folds, seed=seed, group=groups).with_costs(data.costs)
    merits = []
    for learner in learners:
        distributions = np.concatenate(list(learner.fold_distributions(inner.train, inner.folds)))
        figures = measured(Statistics(inner.truth, distributions, pooled=True), data.positive)
        merits.append(measure.better * figures[0, MEASURES.index(measure)])
    return int(np.fmax(merits, -np.inf).argmax())
