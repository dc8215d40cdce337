"""An experiment's unit of work: one cross-validation of one scheme on one data set."""

from __future__ import annotations

import hashlib
import threading
from dataclasses import dataclass

import numpy as np

from arfftools.core.errors import ArffToolsError, SetupError
from arfftools.core.fitted import Engine
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Table
from arfftools.core.version import VERSION, WEKA_VERSION
from arfftools.evaluation.experiment.measures import COLUMNS, fold_scores
from arfftools.evaluation.protocols import cross_validation
from arfftools.learners.filtered import filtered_learner
from arfftools.scores.evaluation import Evaluation
from arfftools_native.arrays import Floats

# The scores, shaped (folds, COLUMNS), or else why there are none.
Outcome = Floats | str


@dataclass(frozen=True)
class Task:
    """All that decides the scores. `data` is the table's digest, and `run` seeds the folds."""

    data: str
    scheme: str
    engine: Engine
    filters: tuple[str, ...]
    folds: int
    run: int
    version: str = VERSION

    @property
    def key(self) -> str:
        return hashlib.sha256(repr((self, WEKA_VERSION, COLUMNS)).encode()).hexdigest()[:32]


def table_digest(table: Table) -> str:
    """A hash of everything in a table that a learner can see."""
    digest = hashlib.sha256(repr((table.attributes, table.class_index, table.is_sparse, len(table))).encode())
    values = table.values
    arrays = (values.data, values.indices, values.indptr) if isinstance(values, SparseRows) else (values,)
    for array in (*arrays, table.weights):
        digest.update(np.ascontiguousarray(array).ravel().data)
    for attribute in table.attributes:
        for bag in attribute.bags:
            digest.update(table_digest(bag).encode())
    return digest.hexdigest()


def run_task(task: Task, table: Table, cancelled: threading.Event | None = None) -> Outcome:
    """Whatever goes wrong becomes the outcome, so that one cell never costs the others."""
    try:
        if task.version != VERSION:
            raise SetupError(f"a worker has arfftools {VERSION}, but the experiment uses {task.version}")
        protocol = cross_validation(table, task.folds, seed=task.run)
        learner, scores = filtered_learner(task.scheme, task.filters, engine=task.engine), []
        for fold, distributions in enumerate(learner.fold_distributions(table, protocol.folds)):
            if cancelled and cancelled.is_set():
                return "it was cancelled"
            evaluation = Evaluation(protocol.truth.of_fold(fold), distributions)
            scores.append(fold_scores(evaluation, len(table) - len(distributions)))
        return np.array(scores, dtype=np.float64)
    except ArffToolsError as error:
        return error.message
    except Exception as error:
        return f"{type(error).__name__}: {error}"
