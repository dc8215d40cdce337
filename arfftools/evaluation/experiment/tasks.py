"""An experiment's unit of work: one run of one scheme on one data set."""

from __future__ import annotations

import copy
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from arfftools.core.errors import ArffToolsError, SetupError
from arfftools.core.learning import Learner
from arfftools.core.version import VERSION
from arfftools.evaluation.experiment.design import DataSet, Design
from arfftools.evaluation.experiment.tuning import best_candidate
from arfftools.evaluation.measures import Measure, measured
from arfftools.evaluation.protocols import Protocol
from arfftools.learners.filtered import FilteredLearner
from arfftools.schemes.declaration import NativeScheme
from arfftools.scores.statistics import Statistics
from arfftools_native.arrays import Floats

# The scores, shaped (folds, COLUMNS), or else why there are none.
Outcome = Floats | str


@dataclass(frozen=True, eq=False)
class Cell:
    """What the runs of one table cell share. `data` is the data set's digest.

    Its learners train on `size` percent of each training set. If there are several, each fold takes the best
    by `tuned_by`. `key` stands for all of this, and is None if the work cannot be recognised again.
    """

    key: str | None
    data: str
    learners: tuple[Learner, ...]
    design: Design
    size: float
    tuned_by: Measure


@dataclass(frozen=True)
class Task:
    """`run` seeds the folds."""

    cell: Cell
    run: int
    version: str = VERSION


def run_task(task: Task, data: DataSet, cancelled: threading.Event | None = None) -> Outcome:
    """Whatever goes wrong becomes the outcome, so that one cell never costs the others."""
    try:
        if task.version != VERSION:
            raise SetupError(f"a worker has arfftools {VERSION}, but the experiment uses {task.version}")
        protocol = task.cell.design.protocol(data, task.run).thinned(task.cell.size, seed=task.run)
        handed_over = threading.Event()
        learners = [_watched(each, handed_over.set) for each in task.cell.learners]
        parts, choices = [], []
        for distributions, choice in _fold_answers(task, learners, data, protocol):
            if cancelled and cancelled.is_set():
                return "it was cancelled"
            parts.append(distributions)
            choices.append(choice)
        statistics = Statistics(protocol.truth, np.concatenate(parts))
        scores, in_weka = measured(statistics, data.positive), [handed_over.is_set()] * len(parts)
        return np.column_stack([protocol.training_sizes, statistics.total, scores, choices, in_weka])
    except ArffToolsError as error:
        return error.message
    except Exception as error:
        return f"{type(error).__name__}: {error}"


def _fold_answers(
    task: Task, learners: list[Learner], data: DataSet, protocol: Protocol
) -> Iterator[tuple[Floats, float]]:
    """Each fold's distributions, and the candidate that tuning chose for it."""
    if len(learners) == 1:
        yield from ((each, np.nan) for each in learners[0].fold_distributions(data.table, protocol.folds))
        return
    for fold in protocol.folds:
        best = best_candidate(learners, data, fold.train, task.cell.tuned_by, task.run)
        yield from ((each, best + 1) for each in learners[best].fold_distributions(data.table, [fold]))


def _watched(learner: Learner, on_handing_over: Callable[[], None]) -> Learner:
    """A copy that tells when it leaves the data to Weka, so that the results name the engine that ran."""
    if isinstance(learner, FilteredLearner):
        return FilteredLearner(learner.filters, _watched(learner.base, on_handing_over))
    if not isinstance(learner, NativeScheme) or (in_weka := learner.stand_in) is None:
        return learner

    def stand_in() -> object:
        on_handing_over()
        return in_weka()

    watched = copy.copy(learner)
    watched.stand_in = stand_in
    return watched
