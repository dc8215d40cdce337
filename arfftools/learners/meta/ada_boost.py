"""The native twin of Weka's AdaBoostM1, after Freund and Schapire (1996)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from arfftools.core.errors import DataError
from arfftools.core.fitted import State
from arfftools.core.numbers import hundredths
from arfftools.core.scheme import CLASSIFIER
from arfftools.core.table import Table
from arfftools.learners.meta.wrapper import ANY_DATA, WrapperModel, member_progress, restored_members, within
from arfftools.learners.native import Fitter, NativeLearner, NativeModel, refuse_if_asking_changes
from arfftools.learners.resampling import resampled
from arfftools.learners.training import Bag, TrainingData
from arfftools.learners.trees.ranked_data import require_features
from arfftools.schemes.capabilities import Capabilities
from arfftools.schemes.options import switch, value, wrapped
from arfftools_native.arrays import Floats
from arfftools_native.weka.java_math import java_exps, java_log
from arfftools_native.weka.java_random import seed_draw, seeded
from arfftools_native.weka.sort import sorted_like_weka
from arfftools_native.weka.sums import in_order, sums_in_order
from arfftools_native.weka.tolerance import TOLERANCE, reaches

_RESAMPLING_TRIES = 10


class AdaBoostM1(NativeLearner):
    """Fits a classifier again and again, each time with more weight on the rows that it got wrong."""

    capabilities = replace(ANY_DATA, classes=("nominal",))
    is_seeded = True
    examples = (
        "-I 4 -P 80",
        "-Q -I 4 -S 5",
        "-I 3 -W REPTree",
        "-I 3 -W J48 -- -A",
        "-I 2 -W RandomForest -- -I 2",
        "-I 3 -P 90 -W OneR",
    )

    resamples: bool = switch("-Q", "Draw rows by their weights, even for a classifier that takes weights")
    weight_percent: int = value("-P", 100, "Train on the heaviest rows that make up this share of the weight")
    seed: int = value("-S", 1, "The seed that draws rows, or the members' seeds")
    iterations: int = value("-I", 10, "The most rounds", at_least=1)
    classifier: NativeLearner = wrapped("-W", CLASSIFIER, "DecisionStump", "The classifier to boost")

    def takes(self) -> Capabilities:
        return within(self.capabilities, [self.classifier])

    def fitter(self, data: TrainingData) -> Fitter:
        require_features(self.name(), data)
        takes_all = not self.resamples and self.weight_percent >= 100
        refuse_if_asking_changes(self.classifier, self.name(), knows_rows=takes_all)
        fit_member = self.classifier.prepared(data)
        return lambda bag: self._boosted(fit_member, data, data.labelled(bag))

    def restored(self, state: State) -> BoostedModel:
        votes = state.array("votes", np.float64, None)
        if not len(votes) or not np.isfinite(votes).all():
            raise ValueError("its members have no weights")
        return BoostedModel(
            self, state.header, restored_members(state.children, state.header, len(votes)), votes
        )

    def _boosted(self, fit_member: Fitter, data: TrainingData, bag: Bag) -> BoostedModel:
        if not bag.weights.any():
            raise DataError("AdaBoostM1 needs training rows that have a class and some weight")
        resamples = self.resamples or not self.classifier.takes().weka_takes_weights
        state, actual = seeded(bag.seed_or(self.seed)), data.targets[bag.rows].astype(np.intp)
        table = (
            data.table if np.array_equal(bag.rows, np.arange(len(data.table))) else data.table.take(bag.rows)
        )
        weights = bag.weights / in_order(bag.weights) if resamples else bag.weights
        members, votes = list[NativeModel](), list[float]()
        with member_progress(self, data, self.iterations) as advance:
            while len(members) < self.iterations:
                chosen, total = self._heaviest(Bag(bag.rows, weights)), in_order(weights)
                if self.classifier.is_seeded and not resamples:
                    chosen = replace(chosen, seed=seed_draw(state))
                for _ in range(_RESAMPLING_TRIES if resamples else 1):
                    member = fit_member(resampled(chosen, state) if resamples else chosen)
                    scored, voted = member.verdicts(table)
                    error = in_order(weights * ((scored != actual) & (scored >= 0))) / total
                    if error >= TOLERANCE:
                        break
                if reaches(error, 0.5) or error < TOLERANCE:
                    return BoostedModel(self, data.header, members or [member], np.array(votes or [0.0]))
                odds = (1 - error) / error
                members.append(member)
                votes.append(java_log(odds))
                weights = weights * np.where(voted != actual, odds, 1)
                weights = weights * total / in_order(weights)
                advance(1)
        return BoostedModel(self, data.header, members, np.array(votes))

    def _heaviest(self, bag: Bag) -> Bag:
        """The rows that -P keeps, heaviest first. Rows of equal weight stay or go together."""
        if self.weight_percent >= 100:
            return bag
        order = sorted_like_weka(bag.weights[:, None], np.arange(len(bag)), np.zeros(1, np.intp))[::-1]
        weights, enough = bag.weights[order], in_order(bag.weights) * (self.weight_percent / 100)
        ends = np.flatnonzero((weights.cumsum()[:-1] > enough) & (weights[:-1] != weights[1:]))
        return bag.take(order[: ends[0] + 1] if len(ends) else order)


class BoostedModel(WrapperModel):
    """`votes` are the members' weights. A lone member answers by itself."""

    def __init__(
        self, learner: AdaBoostM1, header: Table, members: Sequence[NativeModel], votes: Floats
    ) -> None:
        super().__init__(learner, header, members)
        self.votes = votes

    def describe(self) -> str:
        if len(self.members) == 1:
            return f"AdaBoostM1: No boosting possible, one classifier used!\n{self.members[0].describe()}\n"
        rounds = "".join(
            f"{member.describe()}\n\nWeight: {hundredths(vote)}\n\n"
            for member, vote in zip(self.members, self.votes.tolist(), strict=True)
        )
        return (
            f"AdaBoostM1: Base classifiers and their weights: \n\n{rounds}"
            f"Number of performed Iterations: {len(self.members)}\n"
        )

    def outputs(self, table: Table) -> Floats:
        if len(self.members) == 1:
            return self.members[0].outputs(table)
        sums, rows = np.zeros((len(table), len(self.header.class_attribute.labels))), np.arange(len(table))
        for member, vote in zip(self.members, self.votes, strict=True):
            named = np.maximum(member.verdicts(table)[1], 0)  # No answer counts for the first class.
            sums[rows, named] += vote
        shares = java_exps(sums - sums.max(axis=1, keepdims=True))
        shares /= sums_in_order(shares, 1)[:, None]
        return shares

    def state(self) -> State:
        return self.state_with(arrays={"votes": self.votes}, children=self.members)
