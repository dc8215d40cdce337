"""Adding up the answers of an ensemble's members, for new rows and for the rows that their bags left out."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from arfftools.core.fitted import Arrays, State
from arfftools.core.learning import Fold
from arfftools.core.table import Table
from arfftools.learners.native import NativeModel
from arfftools.learners.training import Bag, TrainingData
from arfftools.scores.evaluation import Evaluation
from arfftools.scores.truth import Truth, truth_of
from arfftools_native.arrays import Floats, Indices
from arfftools_native.weka.bags import Bags
from arfftools_native.weka.sums import sums_in_order
from arfftools_native.weka.tolerance import TOLERANCE


def add_answers(totals: Floats, answers: Floats, rows: Indices | slice, outputs: Floats) -> None:
    """Add one member's outputs for these distinct rows, and count those that are not missing."""
    is_answer = ~np.isnan(outputs[:, :1])
    totals[rows] += np.where(is_answer, outputs, 0)
    answers[rows] += is_answer[:, 0]


def joint_answers(totals: Floats, answers: Floats, header: Table) -> Floats:
    """Turn totals into the members' mean, or into shares that sum to 1, in place."""
    if header.class_attribute.is_nominal:
        sums = sums_in_order(totals, 1)
        totals /= np.where(sums < TOLERANCE, 1, sums)[:, None]
    else:
        totals /= np.where(answers, answers, np.nan)[:, None]
    return totals


class OutOfBag:
    """The answers so far for each entry of `bag`, from the members that did not draw it."""

    def __init__(self, data: TrainingData, bag: Bag) -> None:
        self._data, self._bag = data, bag
        self._totals = np.zeros((len(bag), len(data.header.class_attribute.labels) or 1))
        self._answers = np.zeros(len(bag))

    def tested(self, members: Sequence[NativeModel], drawn: Bags) -> list[tuple[Indices, Floats]]:
        """The entries that each member did not draw, and its outputs for them. This changes nothing."""
        found = []
        for member, (start, stop) in zip(members, pairwise(drawn.bounds), strict=True):
            left_out = np.flatnonzero(np.bincount(drawn.rows[start:stop], minlength=len(self._bag)) == 0)
            found.append((left_out, member.outputs(self._data.table.take(self._bag.rows[left_out]))))
        return found

    def add(self, tested: list[tuple[Indices, Floats]]) -> None:
        for entries, outputs in tested:
            add_answers(self._totals, self._answers, entries, outputs)

    def evaluation(self) -> Evaluation:
        """Of the entries that got an answer."""
        header, bag = self._data.header, self._bag
        answered = np.flatnonzero(
            self._totals.any(axis=1) if header.class_attribute.is_nominal else self._answers
        )
        classes = Table([header.class_attribute], self._data.targets[bag.rows, None], weights=bag.weights)
        truth = truth_of(classes, classes, [Fold(np.arange(len(bag)), answered)])
        return Evaluation(truth, joint_answers(self._totals[answered], self._answers[answered], header))


def out_of_bag_arrays(evaluation: Evaluation) -> Arrays:
    truth = evaluation.truth
    kept = {name: getattr(truth, name) for name in ("actual", "weights", "rows", "priors")}
    return {**kept, "distributions": evaluation.distributions}


def restored_out_of_bag(state: State) -> Evaluation:
    """The evaluation that gave `out_of_bag_arrays`."""
    target, actual = state.header.class_attribute, state.array("actual", np.float64, None)
    count, width = len(actual), len(target.labels) or 1
    if target.is_nominal and not np.isin(actual[~np.isnan(actual)], np.arange(width)).all():
        raise ValueError("a row has no such class")
    weights, rows = state.array("weights", np.float64, count), state.array("rows", np.intp, count)
    truth = Truth(
        target, actual, weights, rows, np.zeros(count, np.intp), state.array("priors", np.float64, 1, width)
    )
    return Evaluation(truth, state.array("distributions", np.float64, count, width))
