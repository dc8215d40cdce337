"""Schemes side by side on every engine, with proof of whether the native engine gave Weka's answers."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

from arfftools.clusterers.factory import is_clusterer
from arfftools.core.arguments import as_texts
from arfftools.core.atomic import PathLike
from arfftools.core.errors import UsageError
from arfftools.core.fitted import Engine
from arfftools.core.scheme import Scheme
from arfftools.evaluation.comparison import compare_schemes
from arfftools.evaluation.learning_curve import Sizes, learning_curve_of, smaller_sizes
from arfftools.evaluation.sources import Source, data_name
from arfftools.learners.filtered import filtered_learner
from arfftools.learners.sklearn_engine import baseline_for
from arfftools.report.blocks import Paragraph
from arfftools.report.model import Report
from arfftools.report.provenance import provenance
from arfftools.scores.costs import Costs
from arfftools.studies.classify_findings import Findings, chosen_positive
from arfftools.studies.classify_setting import Setting
from arfftools.studies.compare_sections import comparison_sections, listed


def compare(
    schemes: Iterable[str],
    train: Source,
    test: Source | None = None,
    *,
    folds: int | None = None,
    split: float | None = None,
    preserve_order: bool = False,
    no_cv: bool = False,
    seed: int = 1,
    class_attribute: int | str | None = None,
    engines: Collection[Engine] | None = None,
    baselines: bool = False,
    filters: Sequence[str] = (),
    group: str | None = None,
    costs: Costs | None = None,
    positive: str | None = None,
    learning_curve: Sizes = None,
    predictions: PathLike | None = None,
    ignore: Sequence[str] = (),
    **reading: Any,
) -> Report:
    """Run each scheme natively and in Weka on the very same rows, and test the schemes against each other.

    Parameters
    ----------
    schemes
        Weka's names and options, of classifiers or else of clusterers.
    engines
        The engines to run on; by default "native" and "weka".
    baselines
        Also run scikit-learn's tree beside a tree, and its GaussianNB beside NaiveBayes.
    predictions
        As for `classify`. With several schemes, the name of each new column ends in its scheme's label.
    train, test, folds, split, preserve_order, no_cv, seed, class_attribute
        As for `classify`.
    filters, group, costs, positive, learning_curve, ignore, **reading
        As for `classify`.

    Returns
    -------
    Report
        `results["agrees"]` is True if every native scheme gave its Weka twin's answers, False if one did not,
        and None if no scheme had a twin. `runs` holds the figures, and `mcnemar` the test of each pair.

    Examples
    --------
    >>> arfftools.compare(["J48", "NaiveBayes"], iris).results["agrees"]
    True
    """
    schemes, filters, sizes = as_texts(schemes), as_texts(filters), smaller_sizes(learning_curve)
    if clusterers := [scheme for scheme in schemes if is_clusterer(scheme)]:
        if len(clusterers) < len(schemes):
            raise UsageError(f"{clusterers[0]} is a clusterer, and cannot be compared with classifiers")
        given = [each is not None for each in (test, folds, split, group, costs, positive, predictions)]
        if any([*given, filters, engines, baselines, preserve_order, sizes]):
            raise UsageError("clusterers are compared on their training data", hint="give only -t and -c")
        from arfftools.studies.clustering import compare_clusterers

        return compare_clusterers(schemes, train, class_attribute=class_attribute, ignore=ignore, **reading)
    setting = Setting(
        train=train,
        test=test,
        folds=folds,
        split=split,
        preserve_order=preserve_order,
        no_cv=no_cv,
        has_learning_curve=bool(sizes),
        seed=seed,
        class_attribute=class_attribute,
        ignore=as_texts(ignore),
        group=group,
        costs=costs,
        predictions=predictions,
        reading=reading,
    )
    with setting.reading_twice():
        protocol = setting.protocol([filtered_learner(scheme, filters) for scheme in schemes])
        sought = chosen_positive(protocol, positive)
        comparison = compare_schemes(schemes, protocol, engines=engines, filters=filters, baselines=baselines)
        runs = comparison.leading_runs
        evaluations = {label: run.evaluation for label, run in runs.items()}
        setting.write_predictions(protocol, evaluations)
    curves = {
        label: learning_curve_of(run.learner, protocol, run.evaluation, sizes, seed)
        for label, run in runs.items()
        if sizes
    }
    findings = Findings(protocol, evaluations, sought, positive is not None, curves)
    results = comparison.to_dict() | {"mcnemar": findings.mcnemar}
    for run, figures in zip(comparison.runs, results["runs"], strict=True):
        if run is runs.get(figures["label"]):
            figures |= findings.results_of(figures["label"])
    options = {"schemes": "; ".join(schemes), "filters": "; ".join(filters) or None}
    named = sought if findings.was_named else None
    first, *rest = comparison_sections(comparison, findings=findings.sections(), positive=named)
    return Report(
        title=f"Classifiers compared on {data_name(train, protocol.train)}",
        subtitle=listed(list(runs)),
        sections=[
            replace(first, blocks=[*first.blocks, *_offer(schemes, asked=bool(engines or baselines))]),
            *rest,
        ],
        provenance=provenance(
            options | setting.options(protocol), setting.paths, used_weka=comparison.used_weka
        ),
        results=results,
    )


def _offer(schemes: Sequence[str], *, asked: bool) -> list[Paragraph]:
    if asked or not any(baseline_for(Scheme.parse(each)) for each in schemes) or not find_spec("sklearn"):
        return []
    return [Paragraph("To set scikit-learn's classifiers beside these, add --baselines.")]
