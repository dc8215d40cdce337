"""What can be concluded from an experiment's scores on one measure."""

from __future__ import annotations

import itertools
import math
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from arfftools.evaluation.experiment.columns import TESTING_SIZE, TRAINING_SIZE
from arfftools.evaluation.experiment.contenders import Contender
from arfftools.evaluation.experiment.results import WHOLE, ExperimentResults, Place
from arfftools.evaluation.measures import Measure
from arfftools.evaluation.rank_tests import Friedman, friedman_test, wilcoxon_p
from arfftools.evaluation.significance import PairedTest, corrected_margin, corrected_t_test, holm
from arfftools_native.weka.sums import in_order

MARKS = {1: "v", 0: "", -1: "*"}


@dataclass(frozen=True)
class Summary:
    """Over the `count` folds in which there is a value. The confidence interval is `mean` ± `margin`."""

    mean: float
    deviation: float
    margin: float
    count: int


@dataclass(frozen=True)
class Tally:
    """How often a contender was significantly better, not told apart, and significantly worse."""

    wins: int
    ties: int
    losses: int


@dataclass(frozen=True)
class PairOverDataSets:
    """Wilcoxon's test. `holm_p` allows for all pairs, and `baseline_holm_p` for those with the baseline."""

    first: str
    second: str
    p: float
    holm_p: float
    baseline_holm_p: float | None


@dataclass(frozen=True, eq=False)
class Analysis:
    """One measure at one significance level. The first contender is the baseline."""

    results: ExperimentResults
    measure: Measure
    level: float

    @cached_property
    def summaries(self) -> dict[Place, Summary]:
        return {place: self._summary(place) for place in self.results.scores}

    def mark(self, data_set: str, contender: Contender) -> str | None:
        """Weka's mark against the baseline, or None if there is nothing to test."""
        test = self.test(data_set, contender, self.results.contenders[0])
        return MARKS[test.sign(self.level)] if test else None

    def test(self, data_set: str, first: Contender, second: Contender) -> PairedTest | None:
        """The corrected resampled t-test, or None if the two have no scores to pair."""
        places = Place(data_set, first), Place(data_set, second)
        if not all(place in self.results.scores for place in places):
            return None
        samples = [self.results.values(place, self.measure.name) for place in places]
        found = corrected_t_test(*samples, test_to_train=self._test_to_train[places[0]])
        return None if math.isnan(found.difference) else found

    @cached_property
    def tallies(self) -> dict[Contender, Tally]:
        """Each contender's record against every other on every data set, the best first."""
        signs: dict[Contender, list[int]] = {each: [] for each in self.results.contenders}
        for name, (first, second) in itertools.product(
            self.results.data_sets, itertools.combinations(signs, 2)
        ):
            if test := self.test(name, first, second):
                signs[first].append(sign := test.sign(self.level) * self.measure.better)
                signs[second].append(-sign)
        ranked = sorted(signs.items(), key=lambda pair: -sum(pair[1]))
        return {each: Tally(own.count(1), own.count(0), own.count(-1)) for each, own in ranked}

    @cached_property
    def complete(self) -> dict[str, list[float]]:
        """The means on each data set that has one for every contender. Only these can be ranked."""
        rows = {
            name: [self.summaries.get(Place(name, each)) for each in self.results.contenders]
            for name in self.results.data_sets
        }
        return {
            name: [each.mean for each in row if each]
            for name, row in rows.items()
            if all(each and each.count for each in row)
        }

    @cached_property
    def friedman(self) -> Friedman | None:
        """None without two contenders and two data sets."""
        if min(len(self.complete), len(self.results.contenders)) < 2:
            return None
        return friedman_test(self.measure.better * np.array(list(self.complete.values())), self.level)

    @cached_property
    def pairs(self) -> list[PairOverDataSets]:
        if self.friedman is None:
            return []
        means, labels = np.array(list(self.complete.values())), [c.label for c in self.results.contenders]
        pairs = list(itertools.combinations(range(len(labels)), 2))
        plain = [wilcoxon_p(means[:, first], means[:, second]) for first, second in pairs]
        with_baseline = itertools.chain(holm(plain[: len(labels) - 1]), itertools.repeat(None))
        return [
            PairOverDataSets(labels[i], labels[j], p, among_all, among_some)
            for (i, j), p, among_all, among_some in zip(
                pairs, plain, holm(plain), with_baseline, strict=False
            )
        ]

    def to_dict(self) -> dict[str, Any]:
        """The table, the ranking, the tests across data sets and any learning curves, as plain data."""
        labels, friedman = [each.label for each in self.results.contenders], None
        if self.friedman:
            ranks = dict(zip(labels, self.friedman.ranks, strict=True))
            friedman = asdict(self.friedman) | {"ranks": ranks, "data_sets": list(self.complete)}
        found = {
            "measure": self.measure.name,
            "cells": [self._cell(place) for place in self.summaries if place.size == WHOLE],
            "ranking": [
                {**contender.to_dict(), **asdict(tally)} for contender, tally in self.tallies.items()
            ],
            "friedman": friedman,
            "wilcoxon": list(map(asdict, self.pairs)),
        }
        if len(self.results.sizes) > 1:
            found["learning_curve"] = [
                {**self._point(place), "percent": place.size} for place in self.summaries
            ]
        return found

    def _point(self, place: Place) -> dict[str, Any]:
        engine = {"engine": "weka"} if self.results.was_handed_over(place) else {}
        return {
            "data_set": place.data_set,
            **place.contender.to_dict(),
            **engine,
            **vars(self.summaries[place]),
        }

    def _cell(self, place: Place) -> dict[str, Any]:
        (name, contender, _), baseline = place, self.results.contenders[0]
        test = None if contender == baseline else self.test(name, contender, baseline)
        positive = self.results.positives.get(name) if self.measure.of == "positive" else None
        found = {"p": test and test.p, "mark": self.mark(name, contender), "positive": positive}
        return self._point(place) | found

    def _summary(self, place: Place) -> Summary:
        values = self.results.values(place, self.measure.name)
        values = values[np.isfinite(values)]
        mean = in_order(values) / len(values) if len(values) else math.nan
        if len(values) < 2:
            return Summary(mean, math.nan, math.nan, len(values))
        deviation, ratio = float(values.std(ddof=1)), self._test_to_train[place]
        return Summary(
            mean, deviation, corrected_margin(deviation, len(values), ratio, self.level), len(values)
        )

    @cached_property
    def _test_to_train(self) -> dict[Place, float]:
        """A learning curve's points take the whole fold's: their rows are drawn from the same pool."""
        ratios = {}
        for place in self.results.scores:
            whole = place._replace(size=WHOLE)
            source = whole if whole in self.results.scores else place
            tested, trained = (
                np.nansum(self.results.values(source, c)) for c in (TESTING_SIZE, TRAINING_SIZE)
            )
            ratios[place] = float(tested / trained) if trained > 0 else math.nan
        return ratios
