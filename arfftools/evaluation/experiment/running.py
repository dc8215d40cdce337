"""Planning an experiment, and running whatever part of it is not yet done."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import closing

import numpy as np

from arfftools.core.errors import UsageError, note
from arfftools.core.fitted import Engine
from arfftools.core.progress import job
from arfftools.core.scheme import as_texts
from arfftools.core.table import Table
from arfftools.evaluation.experiment.checkpoint import Checkpoint
from arfftools.evaluation.experiment.results import Contender, ExperimentResults
from arfftools.evaluation.experiment.runners import run_locally, run_on_cluster
from arfftools.evaluation.experiment.tasks import Outcome, Task, table_digest
from arfftools.learners.filtered import checked_learner

MAX_TASKS = 1_000_000


def choose_contenders(
    schemes: Iterable[str], engines: Collection[Engine] | None, filters: Sequence[str]
) -> list[Contender]:
    """Each scheme on each of `engines` that has it, or on its default one. A mistake is refused at once."""
    wanted: list[Engine | None] = [*dict.fromkeys(engines)] if engines else [None]
    contenders = []
    for scheme in as_texts(schemes):
        refusals = []
        for engine in wanted:
            try:
                learner = checked_learner(scheme, filters, engine=engine)
            except UsageError as error:
                refusals.append(error)
            else:
                contenders.append(Contender(learner.scheme, learner.engine))
        if len(refusals) == len(wanted):
            raise refusals[0]
        for refusal in refusals:
            note(f"{scheme} does not run on every engine: {refusal.message}")
    if not contenders:
        raise UsageError("there is no scheme to run", hint="name some, such as J48 and NaiveBayes")
    return list(dict.fromkeys(contenders))


def run_experiment(
    data_sets: Mapping[str, Table],
    contenders: Sequence[Contender],
    checkpoint: Checkpoint,
    *,
    runs: range,
    folds: int,
    filters: Sequence[str] = (),
    scheduler: str | None = None,
) -> tuple[ExperimentResults, list[Task]]:
    """Cross-validate every contender on every data set, once for each seed in `runs`.

    The tasks come back too, to be released from `checkpoint` once the results are safe.
    """
    if not runs or folds < 2:
        raise UsageError("an experiment needs at least 1 run and 2 folds")
    if len(data_sets) * len(contenders) * len(runs) > MAX_TASKS:
        raise UsageError(f"that is more than {MAX_TASKS:,} cross-validations", hint="ask for fewer runs")
    digests = {name: table_digest(table) for name, table in data_sets.items()}
    cells = {
        (name, each): [Task(digest, each.scheme, each.engine, tuple(filters), folds, run) for run in runs]
        for name, digest in digests.items()
        for each in contenders
    }
    tasks = list(dict.fromkeys(task for cell in cells.values() for task in cell))
    outcomes: dict[Task, Outcome] = {
        task: scores for task in tasks if (scores := checkpoint.load(task)) is not None
    }
    if resumed := len(outcomes):
        note(f"resuming: {resumed:,} of {len(tasks):,} cross-validations were already done")
    tables = {digests[name]: table for name, table in data_sets.items()}
    _complete([task for task in tasks if task not in outcomes], tables, outcomes, checkpoint, scheduler)

    scores_by_cell, failures = {}, {}
    for cell, cell_tasks in cells.items():
        found = [outcomes[task] for task in cell_tasks]
        if reasons := [outcome for outcome in found if isinstance(outcome, str)]:
            failures[cell] = reasons[0]
        else:
            scores_by_cell[cell] = np.array(found)
    results = ExperimentResults(
        tuple(data_sets), tuple(contenders), runs, folds, scores_by_cell, failures, resumed
    )
    return results, tasks


def _complete(
    tasks: list[Task],
    tables: Mapping[str, Table],
    outcomes: dict[Task, Outcome],
    checkpoint: Checkpoint,
    scheduler: str | None,
) -> None:
    def record(task: Task, outcome: Outcome) -> None:
        outcomes[task] = outcome
        if not isinstance(outcome, str):  # A failure is tried again next time: it may have been a mishap.
            checkpoint.save(task, outcome)

    if scheduler is None or not tasks:
        steps = run_locally(tasks, tables, record)
    else:
        steps = run_on_cluster(tasks, tables, record, scheduler=scheduler)
    with closing(steps), job("Cross-validating", len(tasks)) as advance:
        for _ in steps:
            advance(1)
