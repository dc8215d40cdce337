"""The native twin of Weka's CostSensitiveClassifier."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import numpy as np

from arfftools.core.errors import DataError, UsageError
from arfftools.core.fitted import State
from arfftools.core.scheme import CLASSIFIER
from arfftools.core.table import Table
from arfftools.learners.meta.wrapper import ANY_DATA, OneMemberModel, bag_for, restored_members, within
from arfftools.learners.native import Fitter, NativeLearner, NativeModel
from arfftools.learners.resampling import resampled
from arfftools.learners.training import Bag, TrainingData
from arfftools.schemes.capabilities import Capabilities
from arfftools.schemes.options import switch, value, wrapped
from arfftools.scores.costs import checked_costs, costs_text, inline_costs, parse_inline_costs, read_costs
from arfftools_native.arrays import Floats
from arfftools_native.weka.java_random import seeded
from arfftools_native.weka.sums import in_order, sums_in_order
from arfftools_native.weka.tolerance import TOLERANCE

_ON_DEMAND = (lambda own: not (own.cost_file or own.cost_matrix), "takes no -N with -C or -cost-matrix")


class CostSensitiveClassifier(NativeLearner):
    """Makes a classifier avoid the mistakes that cost most."""

    capabilities = replace(ANY_DATA, classes=("nominal",))
    is_seeded = True
    needs_options = '-cost-matrix "[0 1 2; 5 0 1; 1 3 0]"'
    examples = (
        '-cost-matrix "[0 1 2.5; 10 0 1; 0.25 3 0]" -W J48 -- -U',
        '-cost-matrix "[1 2 2; 5 0.5 1; 4 300 1]" -S 4 -W OneR',
        '-cost-matrix "[-1 1 2; 5 0 1; 1 30 -2]" -M -W NaiveBayes',
        '-cost-matrix "[0 1 1; 1 0 1; 1 1 0]" -M -W OneR',
    )

    cost_matrix: str | None = value(
        "-cost-matrix", None, 'The costs, a row for each true class, as in "[0 1; 5 0]"', of_type=str
    )
    cost_file: str | None = value("-C", None, "A file that holds the costs", of_type=str)
    cost_folder: str | None = value(
        "-N", None, "Or else the folder that has the file RELATION.cost", of_type=str, needs=_ON_DEMAND
    )
    minimizes_cost: bool = switch("-M", "Predict the class of least expected cost, and do not reweight rows")
    seed: int = value("-S", 1, "The seed that resamples rows for a classifier that takes no weights")
    classifier: NativeLearner = wrapped("-W", CLASSIFIER, "ZeroR", "The classifier")

    def check(self) -> None:
        if (given := self.cost_matrix) is not None:
            if self.cost_file:
                raise UsageError("CostSensitiveClassifier takes -C or -cost-matrix, not both")
            matrix = parse_inline_costs(given) if isinstance(given, str) else checked_costs(given)
            self.cost_matrix = inline_costs(matrix)

    def takes(self) -> Capabilities:
        labels = self.cost_matrix.count(";") + 1 if self.cost_matrix else None
        return within(replace(self.capabilities, class_labels=labels), [self.classifier])

    def fitter(self, data: TrainingData) -> Fitter:
        costs, member = read_costs(self._source(data.header), data.header.class_attribute), self.classifier
        mistakes = None if self.minimizes_cost else _cost_of_mistakes(costs)
        fit_member = member.prepared(data)

        def fit(bag: Bag) -> CostSensitiveModel:
            seed = bag.seed_or(self.seed)
            if mistakes is None:
                bag = bag_for(member, data, bag, seed)
            else:
                bag = _reweighted(data, data.labelled(bag), mistakes)
                bag = bag if member.takes().weka_takes_weights else resampled(bag, seeded(seed))
            return CostSensitiveModel(self, data.header, fit_member(bag), costs)

        return fit

    def restored(self, state: State) -> CostSensitiveModel:
        (member,) = restored_members(state.children, state.header, 1)
        labels = len(state.header.class_attribute.labels)
        if not np.isfinite(costs := state.array("costs", np.float64, labels, labels)).all():
            raise ValueError("its costs are not numbers")
        return CostSensitiveModel(self, state.header, member, costs)

    def _source(self, header: Table) -> str | Path:
        if self.cost_matrix or self.cost_file:
            return self.cost_matrix or Path(str(self.cost_file))
        name = f"{header.relation}.cost"
        if Path(name).name != name or not (path := Path(self.cost_folder or ".", name)).is_file():
            raise UsageError(
                f"CostSensitiveClassifier has no costs: there is no file {name!r} in "
                + (self.cost_folder or "the current folder"),
                hint='give them with -cost-matrix "[0 1; 5 0]", or name a file with -C',
            )
        return path


class CostSensitiveModel(OneMemberModel):
    """`costs[true, predicted]` are kept with it, so it needs no cost file."""

    learner: CostSensitiveClassifier

    def __init__(self, learner: NativeLearner, header: Table, member: NativeModel, costs: Floats) -> None:
        super().__init__(learner, header, [member])
        self.costs = costs

    def as_configured(self) -> CostSensitiveClassifier:
        return replace(self.learner, classifier=self.members[0].as_configured())

    def describe(self) -> str:
        # The misspelling is Weka's.
        method = (
            "minimized expected misclasification cost"
            if self.learner.minimizes_cost
            else "reweighted training instances"
        )
        return (
            f"CostSensitiveClassifier using {method}\n\n{self.members[0].as_configured().weka_command()}\n\n"
            f"Classifier Model\n{self.members[0].describe()}\n\nCost Matrix\n{costs_text(self.costs)}"
        )

    def outputs(self, table: Table) -> Floats:
        shares = self.members[0].outputs(table)
        if not self.learner.minimizes_cost:
            return shares
        expected = np.zeros_like(shares)
        for actual, costs in enumerate(self.costs):  # A matrix product would add in an order of its own.
            expected += shares[:, actual, None] * costs
        return np.where(expected.argmin(axis=1)[:, None] == np.arange(len(self.costs)), 1.0, 0.0)

    def state(self) -> State:
        return self.state_with(arrays={"costs": self.costs}, children=self.members)


def _cost_of_mistakes(costs: Floats) -> Floats:
    """For each true class, the sum of what its mistakes cost beyond the right prediction of that column."""
    if (np.abs(costs.diagonal()) >= TOLERANCE).any():
        costs = costs - costs.diagonal()
    if (costs < -TOLERANCE).any():
        raise UsageError(
            "rows cannot be reweighted by costs in which a mistake is cheaper than its column's right answer",
            hint="make the diagonal the smallest cost of each column, or add -M",
        )
    totals: Floats = np.maximum(sums_in_order(costs, 1), 0)
    return totals


def _reweighted(data: TrainingData, bag: Bag, mistakes: Floats) -> Bag:
    """Each row's weight in proportion to the cost of mistaking it. The total stays as it was."""
    labels = data.targets[bag.rows].astype(np.intp)
    by_class = np.bincount(labels, bag.weights, len(mistakes))
    if not (total := in_order(by_class)):
        return replace(bag, seed=None)
    if not (total_cost := in_order(mistakes * by_class)):
        raise DataError("no mistake on these training rows costs anything", hint="check the cost matrix")
    return Bag(bag.rows, bag.weights * (mistakes * total / total_cost)[labels])
