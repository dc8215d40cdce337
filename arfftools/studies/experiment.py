"""Several schemes on several data sets, run again and again, with tests of significance."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

from arfftools.core.arguments import as_texts
from arfftools.core.atomic import PathLike
from arfftools.core.errors import UsageError, note, suggestion
from arfftools.core.fitted import Engine
from arfftools.core.learning import Needs
from arfftools.core.overwriting import check_outputs
from arfftools.evaluation.experiment.analysis import Analysis
from arfftools.evaluation.experiment.checkpoint import Checkpoint
from arfftools.evaluation.experiment.contenders import Schemes, choose_contenders
from arfftools.evaluation.experiment.design import DataSet, Design
from arfftools.evaluation.experiment.fold_file import read_results, to_table
from arfftools.evaluation.experiment.results import WHOLE, ExperimentResults
from arfftools.evaluation.experiment.running import run_experiment
from arfftools.evaluation.learning_curve import Sizes, smaller_sizes
from arfftools.evaluation.measures import OF_COSTS, Measure, measures_named
from arfftools.evaluation.sources import DEFAULT_FOLDS, is_path
from arfftools.formats.files import write
from arfftools.formats.registry import output_format
from arfftools.report.model import Report
from arfftools.report.provenance import Provenance, provenance
from arfftools.scores.costs import Costs, inline_costs
from arfftools.studies.experiment_data import Sources, load_data_sets, sources_of
from arfftools.studies.experiment_sections import experiment_sections


def experiment(
    schemes: Schemes,
    data: Sources,
    *,
    runs: int = 10,
    folds: int | None = None,
    split: float | None = None,
    seed: int = 1,
    class_attribute: int | str | None = None,
    engines: Collection[Engine] | None = None,
    filters: Sequence[str] = (),
    measure: str | Iterable[str] | None = None,
    positive: str | Sequence[str] | None = None,
    group: str | None = None,
    costs: Costs | None = None,
    learning_curve: Sizes = None,
    tune: bool = False,
    significance: float = 0.05,
    output: PathLike | None = None,
    checkpoint: PathLike | None = None,
    scheduler: str | None = None,
    ignore: Sequence[str] = (),
    **reading: Any,
) -> Report:
    """Run every scheme on every data set as Weka's Experimenter does, and test the differences.

    Parameters
    ----------
    schemes
        Texts such as "J48 -C 0.1" or learners, or a dictionary from labels to either. The first is the
        baseline. "IBk -K {1,3,5}" stands for three schemes.
    data
        Files, folders of files, tables or data frames, or a dictionary from names to data sets.
    runs, seed
        How often to repeat. The runs are seeded `seed`, `seed + 1` and so on.
    folds, split
        Each run is a cross-validation (10 folds by default), or else a random split that trains on `split`
        percent of each class.
    class_attribute, filters, group, ignore, **reading
        As for `classify`, applied to every data set.
    engines
        Give each scheme a column on each of these engines that has it.
    measure
        One or several, such as "accuracy", "auc", "f1", "mcc", "macro_f1" or "rmse".
    positive
        The class that measures such as F1 are about: a label, "minority", or several, of which each data set
        takes the first that it has. By default it is the first label, as in Weka.
    costs
        A cost matrix as for `classify`, or a folder with NAME.cost for each data set.
    learning_curve
        Percentages of the training rows to train on as well, such as [10, 25, 50].
    tune
        Instead of giving each value in braces a column, choose the best by the first measure inside each
        fold, from its training rows alone.
    significance
        The level of all the tests.
    output
        A file that receives a row for each fold. `analyze_experiment` reads it.
    checkpoint
        A folder in which to keep finished work for good. Without one, a stopped experiment still resumes.
    scheduler
        The address of a Dask scheduler to run on.

    Returns
    -------
    Report
        Its `results` hold the first measure's `cells`, `ranking`, `friedman` and `wilcoxon`, the same for
        each measure under `measures`, and the cells that failed under `failures`.

    Examples
    --------
    >>> report = arfftools.experiment(["ZeroR", "J48"], {"iris": iris}, runs=2, measure=["accuracy", "auc"])
    >>> [cell["mark"] for cell in report.results["cells"]]
    ['', 'v']
    """
    _check_level(significance)
    if not (sources := sources_of(data)):
        raise UsageError("there is no data set", hint="give one or more, each with -t")
    if folds is not None and split is not None:
        raise UsageError("there is more than one way to test", hint="give only one of -x and --split")
    folds = 1 if split is not None else DEFAULT_FOLDS if folds is None else folds
    design = Design(range(seed, seed + runs), folds, split, smaller_sizes(learning_curve))
    measures, filters = measures_named(measure or ()), as_texts(filters)
    if costs is None and set(measures) & set(OF_COSTS):
        raise UsageError("costs cannot be measured without a cost matrix", hint='add one: -m "[0 1; 5 0]"')
    contenders = choose_contenders(schemes, engines, filters, tune=tune)
    data_sets = load_data_sets(
        data,
        sources,
        class_attribute=class_attribute,
        ignore=as_texts(ignore),
        positive=[] if positive is None else as_texts(positive),
        group=group,
        costs=costs,
        reading=reading | {"needs": Needs([learner for each in contenders for learner in each.learners])},
    )
    if output is not None:  # A slip in the name should not cost a long run.
        output_format(output)
        check_outputs([output])
    any_nominal = any(each.table.class_attribute.is_nominal for each in data_sets.values())
    measures = measures or _usual_measures(any_nominal=any_nominal, has_costs=costs is not None)
    if positive is None and any_nominal and any(each.of == "positive" for each in measures):
        note("the positive class is the first label, as in Weka; choose another with --positive")
    setting = [str(design), *([] if group is None else [f"grouped by {group}"])]
    setting += [f"with {', then '.join(filters)} fitted on each training set"] if filters else []
    setting += [f"tuned by {measures[0].title} inside each fold"] if tune else []
    store = Checkpoint(checkpoint)
    results, cells = run_experiment(
        data_sets,
        contenders,
        design,
        store,
        description=", ".join(setting),
        tuned_by=measures[0],
        scheduler=scheduler,
    )
    if output is not None and results.scores:
        write(to_table(results), output)
    if not results.failures:
        store.release(cells)
    options = {"design": results.description, "first seed": seed, "class": class_attribute}
    options |= {"ignored": "; ".join(as_texts(ignore)) or None, "costs": _costs_text(data_sets.values())}
    used_weka = any(each.engine == "weka" for each in contenders) or any(
        map(results.was_handed_over, results.scores)
    )
    return _report(
        results, measures, significance, provenance(options, filter(is_path, sources), used_weka=used_weka)
    )


def analyze_experiment(
    results: PathLike,
    schemes: str | Iterable[str] = (),
    *,
    measure: str | Iterable[str] | None = None,
    significance: float = 0.05,
) -> Report:
    """Make an experiment's tables and tests from its saved results, without running anything.

    Parameters
    ----------
    results
        A file that `experiment` wrote to its `output`, or that Weka's Experimenter wrote.
    schemes
        The labels or schemes to compare, the baseline first. By default all, in the file's order.
    measure, significance
        As for `experiment`.

    Returns
    -------
    Report
        The same as that of `experiment`.

    Examples
    --------
    >>> _ = arfftools.experiment(["ZeroR", "J48"], iris, runs=2, output="folds.csv")
    >>> arfftools.analyze_experiment("folds.csv", measure="macro_f1").results["measure"]
    'Macro_avg_F1'
    """
    _check_level(significance)
    measures = measures_named(measure or ())
    found, columns = read_results(results)
    any_nominal = any((found.values(place, "Percent_correct") >= 0).any() for place in found.scores)
    measures = measures or _usual_measures(any_nominal=any_nominal, has_costs="Average_cost" in columns)
    if absent := [each.name for each in measures if each.name not in columns]:
        raise UsageError(
            f"these results have no column {absent[0]}",
            hint="give --measure the name of one that they have, or run the experiment again",
            where=results,
        )
    if chosen := as_texts(schemes):
        found = _only(found, chosen)
    return _report(found, measures, significance, provenance({"design": found.description}, [results]))


def _report(
    results: ExperimentResults, measures: Sequence[Measure], level: float, origin: Provenance
) -> Report:
    analyses = [Analysis(results, each, level) for each in measures]
    findings = {each.measure.name: each.to_dict() for each in analyses}
    failures = [
        {"data_set": name, **contender.to_dict(), "reason": reason}
        | ({} if size == WHOLE else {"percent": size})
        for (name, contender, size), reason in results.failures.items()
    ]
    facts = {
        "significance": level,
        "runs": len(results.runs),
        "folds": results.folds,
        "resumed": results.resumed,
    }
    return Report(
        title="Experiment",
        subtitle=results.description,
        sections=experiment_sections(analyses),
        provenance=origin,
        results={**findings[measures[0].name], "measures": findings, **facts, "failures": failures},
    )


def _check_level(significance: float) -> None:
    if not 0 < significance < 1:
        raise UsageError(f"the significance level must lie between 0 and 1, not {significance:g}")


def _usual_measures(*, any_nominal: bool, has_costs: bool) -> list[Measure]:
    return measures_named("cost, accuracy" if has_costs else "accuracy" if any_nominal else "rmse")


def _costs_text(data_sets: Iterable[DataSet]) -> str | None:
    return (
        ", ".join(dict.fromkeys(inline_costs(each.costs) for each in data_sets if each.costs is not None))
        or None
    )


def _only(results: ExperimentResults, names: Sequence[str]) -> ExperimentResults:
    known = {name: each for each in reversed(results.contenders) for name in (each.scheme, each.label)}
    if unknown := [name for name in names if name not in known]:
        labels = ", ".join(repr(each.label) for each in results.contenders)
        hint = suggestion(unknown[0], known) or f"they have {labels}"
        raise UsageError(f"these results have no scheme {unknown[0]!r}", hint=hint)
    kept = tuple(dict.fromkeys(known[name] for name in names))
    return replace(
        results,
        contenders=kept,
        scores={place: scores for place, scores in results.scores.items() if place.contender in kept},
        failures={place: reason for place, reason in results.failures.items() if place.contender in kept},
    )
