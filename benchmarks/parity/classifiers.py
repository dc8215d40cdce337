"""Classifiers: the text of the model on all rows, and every prediction under Weka's 10 folds."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from arfftools import ArffToolsError, Evaluation, Table, cross_validation, learner
from arfftools.core.scheme import CLASSIFIER, NotNativeError
from arfftools.evaluation.agreement import agreement
from arfftools.scores.costs import inline_costs
from benchmarks.parity.verdicts import SAMPLE, Verdict
from benchmarks.weka_answers import fold_count, weka_answer
from tests.schemes.walking import variants

TITLE = "Classifiers"
METHOD = """Each is fitted on the whole data set and cross-validated on Weka's 10 folds with seed 1. The two
agree if the model texts are identical, no cross-validated prediction differs, and no probability differs by
more than 1e-6. `arfftools compare SCHEME -t FILE --check` does the same on any file. `J48 -R` and `PART -R`
are absent because they throw an exception in this Weka. CostSensitiveClassifier has no default costs, so it
runs on the sample, where missing a row of the nth class costs n."""


def verdicts(data_sets: Mapping[str, Table], wanted: list[str]) -> Iterator[Verdict]:
    for scheme in variants(CLASSIFIER):
        if not wanted or scheme.split()[0] in wanted:
            yield from (
                _verdict(scheme, name, data_sets[name]) for name in (SAMPLE if " " in scheme else data_sets)
            )
    if not wanted or "CostSensitiveClassifier" in wanted:
        for options in ("-W J48", "-M -W NaiveBayes"):
            yield from (_with_costs(options, name, data_sets[name]) for name in SAMPLE)


def _with_costs(options: str, name: str, table: Table) -> Verdict:
    size = max(2, len(table.class_attribute.labels))
    costs = inline_costs((1 - np.eye(size)) * np.arange(1, size + 1)[:, None])
    found = _verdict(f'CostSensitiveClassifier -cost-matrix "{costs}" {options}', name, table)
    return replace(found, scheme=f"CostSensitiveClassifier {options}")


def _verdict(scheme: str, name: str, table: Table) -> Verdict:
    theirs, protocol = weka_answer(scheme, name, table), cross_validation(table, fold_count(table))
    if theirs.refusal:
        return Verdict(scheme, name, unfinished=theirs.refusal)
    try:
        ours = learner(scheme, "native")
        text, evaluation = ours.fit(table).describe(), protocol.evaluate(ours)
    except NotNativeError as error:
        return Verdict(scheme, name, unfinished=f"Weka takes over, because {error.message}")
    except ArffToolsError:
        return Verdict(scheme, name, same_text=False, outputs=len(table), differing=len(table))
    found = agreement(evaluation, Evaluation(protocol.truth, theirs.distributions), text, theirs.text)
    verdict = Verdict(scheme, name, found.same_model_text, found.compared, len(found.rows), found.largest_gap)
    if verdict.agrees or scheme.split()[0] not in _BLIND_TO_ORDER or not _hangs_on_order(scheme, name, table):
        return verdict
    return replace(verdict, excuse="Weka's own model changes when the rows are reversed")


# In exact arithmetic the order of the rows could not change these, so if it does, rounding decides the model.
_BLIND_TO_ORDER = ("LinearRegression",)


def _hangs_on_order(scheme: str, name: str, table: Table) -> bool:
    weka, backwards = learner(scheme, "weka"), np.arange(len(table))[::-1]
    folds = list(cross_validation(table, fold_count(table)).folds)
    turned = [replace(fold, train=fold.train[::-1]) for fold in folds]
    answer = weka_answer(scheme, name, table)
    outputs = np.concatenate(list(weka.fold_distributions(table, turned)))
    is_same = np.allclose(outputs, answer.distributions, rtol=1e-6, atol=1e-6, equal_nan=True)
    return not is_same or weka.fit(table.take(backwards)).describe() != answer.text
