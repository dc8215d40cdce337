"""Planning an experiment, and running whatever part of it is not yet done."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import closing

import numpy as np

from arfftools.core.errors import UsageError, note
from arfftools.core.progress import job
from arfftools.core.version import VERSION, WEKA_VERSION
from arfftools.evaluation.experiment.checkpoint import Checkpoint
from arfftools.evaluation.experiment.columns import COLUMNS
from arfftools.evaluation.experiment.contenders import Contender, recipe_of
from arfftools.evaluation.experiment.design import DataSet, Design
from arfftools.evaluation.experiment.results import WHOLE, ExperimentResults, Place
from arfftools.evaluation.experiment.runners import run_locally, run_on_cluster
from arfftools.evaluation.experiment.tasks import Cell, Outcome, Task
from arfftools.evaluation.measures import Measure
from arfftools.learners.training import keeping_fold_data

MAX_TASKS = 1_000_000


def run_experiment(
    data_sets: Mapping[str, DataSet],
    contenders: Sequence[Contender],
    design: Design,
    checkpoint: Checkpoint,
    *,
    description: str,
    tuned_by: Measure,
    scheduler: str | None = None,
) -> tuple[ExperimentResults, list[Cell]]:
    """Run every contender on every data set, once for each of the design's seeds.

    The cells come back too, to be released from `checkpoint` once the results are safe.
    """
    if len(data_sets) * len(contenders) * len(design.seeds) * (1 + len(design.sizes)) > MAX_TASKS:
        raise UsageError(f"that is more than {MAX_TASKS:,} cross-validations", hint="ask for fewer runs")
    cell_at = _plan(data_sets, contenders, design, tuned_by)
    cells, by_digest = (
        list(dict.fromkeys(cell_at.values())),
        {each.digest: each for each in data_sets.values()},
    )
    outcomes: dict[Task, Outcome] = {}
    for cell in cells:
        outcomes |= checkpoint.load(cell)
    tasks = [Task(cell, run) for run in design.seeds for cell in cells]
    if resumed := len(outcomes):
        note(f"resuming: {resumed:,} of {len(tasks):,} cross-validations were already done")
    _complete([task for task in tasks if task not in outcomes], by_digest, outcomes, checkpoint, scheduler)

    scores, failures = {}, {}
    for place, cell in cell_at.items():
        found = [outcomes[Task(cell, run)] for run in design.seeds]
        if reasons := [outcome for outcome in found if isinstance(outcome, str)]:
            failures[place] = reasons[0]
        else:
            scores[place] = np.array(found)
    labels = {name: (each.table.class_attribute.labels, each.positive) for name, each in data_sets.items()}
    return ExperimentResults(
        description=description,
        data_sets=tuple(data_sets),
        contenders=tuple(contenders),
        runs=tuple(design.seeds),
        folds=design.folds,
        positives={name: names[positive] for name, (names, positive) in labels.items() if names},
        scores=scores,
        failures=failures,
        resumed=resumed,
    ), cells


def _plan(
    data_sets: Mapping[str, DataSet], contenders: Sequence[Contender], design: Design, tuned_by: Measure
) -> dict[Place, Cell]:
    """Places that ask for the same work share a cell."""
    cell_at, known = {}, dict[str, Cell]()
    for name, data in data_sets.items():
        for contender in contenders:
            recipe, goal = recipe_of(contender.learners), len(contender.learners) > 1 and tuned_by.name
            for size in (*design.sizes, WHOLE):
                work = (data.digest, recipe, goal, design.folds, design.split, size, VERSION, WEKA_VERSION)
                key = recipe and hashlib.sha256(repr((work, COLUMNS)).encode()).hexdigest()[:32]
                cell = Cell(key, data.digest, contender.learners, design, size, tuned_by)
                cell_at[Place(name, contender, size)] = known.setdefault(key, cell) if key else cell
    return cell_at


def _complete(
    tasks: list[Task],
    data_sets: Mapping[str, DataSet],
    outcomes: dict[Task, Outcome],
    checkpoint: Checkpoint,
    scheduler: str | None,
) -> None:
    def record(task: Task, outcome: Outcome) -> None:
        outcomes[task] = outcome
        if not isinstance(outcome, str):  # A failure is tried again next time: it may have been a mishap.
            checkpoint.save(task, outcome)

    # Small data comes last, so that no core is left alone with a long task at the end. Schemes alternate, so
    # that one which spends its time in Python runs beside one which spends it in a kernel.
    tasks.sort(key=lambda task: (-data_sets[task.cell.data].cell_count, task.cell.data))
    if scheduler is None or not tasks:
        steps = run_locally(tasks, data_sets, record)
    else:
        steps = run_on_cluster(tasks, data_sets, record, scheduler=scheduler)
    with keeping_fold_data(), closing(steps), job("Cross-validating", len(tasks)) as advance:
        for _ in steps:
            advance(1)
