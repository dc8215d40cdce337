"""The native twin of Weka's CVParameterSelection (Kohavi, 1995)."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from arfftools.core.errors import DataError, UsageError
from arfftools.core.fitted import State
from arfftools.core.progress import track
from arfftools.core.scheme import CLASSIFIER, weka_words
from arfftools.core.table import Table
from arfftools.learners.meta.parameter_ranges import MOST_CANDIDATES, ParameterRange
from arfftools.learners.meta.wrapper import (
    ANY_DATA,
    OneMemberModel,
    for_inner_folds,
    inner_folds,
    restored_members,
    within,
)
from arfftools.learners.native import Fitter, NativeLearner, NativeModel
from arfftools.learners.training import Bag, TrainingData
from arfftools.schemes.capabilities import Capabilities
from arfftools.schemes.options import value, values, wrapped
from arfftools_native.arrays import Floats
from arfftools_native.weka.java_random import seeded, shuffled
from arfftools_native.weka.sums import in_order

Words = tuple[str, ...]

_CANDIDATES_KEPT_READY = 32  # What a candidate prepares for its folds can be as large as the data.
_CELLS_KEPT_READY = 50_000_000


class CVParameterSelection(NativeLearner):
    """Chooses a classifier's options by cross-validation on the training rows."""

    capabilities = replace(ANY_DATA, weights="refused")
    is_seeded = True
    scores_poorly = True
    examples = (
        '-P "C 0.1 0.5 3" -P "M 1 4 3 R" -X 3 -W J48 -- -B',
        '-P "K 1 A 3 R" -X 4 -S 2 -W IBk',
        '-P "B 1 I 4 R" -X 2 -W OneR',
    )

    parameters: tuple[str, ...] = values(
        "-P", 'An option to tune, its lowest and highest value, the steps, and R to round: "C 0.1 0.5 5"'
    )
    folds: int = value("-X", 10, "The number of folds", at_least=2)
    seed: int = value("-S", 1, "The seed of the folds")
    classifier: NativeLearner = wrapped("-W", CLASSIFIER, "ZeroR", "The classifier")

    def check(self) -> None:
        given = [self.parameters] if isinstance(self.parameters, str) else self.parameters
        self.ranges = [ParameterRange.parse(text) for text in given]
        self.parameters = tuple(map(str, self.ranges))
        if math.prod(each.steps for each in self.ranges) > MOST_CANDIDATES:
            raise UsageError(
                f"CVParameterSelection tries at most {MOST_CANDIDATES:,} combinations",
                hint="take fewer steps",
            )
        if self.ranges:  # An option that the native classifier lacks sends the whole scheme to Weka now.
            self.classifier.parse(self._options([each.words(each.lower)[0] for each in self.ranges]))

    def takes(self) -> Capabilities:
        return within(self.capabilities, [self.classifier])

    def fitter(self, data: TrainingData) -> Fitter:
        cells = 1 + len(data.table) * len(data.header.attributes)

        @functools.lru_cache(max(1, min(_CANDIDATES_KEPT_READY, _CELLS_KEPT_READY // cells)))
        def fitter_of(words: Words, of_data: TrainingData) -> Fitter:
            return self.classifier.parse(words).prepared(of_data)

        def fit(given: Bag) -> CVParameterSelectionModel:
            bag = replace(data.labelled(given), seed=None)
            fold_rows = len(bag) - math.ceil(len(bag) / self.folds)
            candidates = self._candidates(len(data.header.attributes), fold_rows)
            best = candidates[0]
            if self.ranges:
                folds = self._folds(data, bag, given.seed_or(self.seed))
                errors = [
                    self._error(fitter_of(words, for_inner_folds(data)), folds, data.table)
                    for words in track(candidates, "Trying options")
                ]
                best = candidates[errors.index(min(errors))]
            return CVParameterSelectionModel(self, data.header, fitter_of(best, data)(bag), best, fold_rows)

        return fit

    def restored(self, state: State) -> CVParameterSelectionModel:
        (member,) = restored_members(state.children, state.header, 1)
        best, fold_rows = tuple(map(str, state.fields["best"])), int(state.fields["fold_rows"])
        return CVParameterSelectionModel(self, state.header, member, best, fold_rows)

    def _options(self, chosen: Sequence[str]) -> Words:
        """The classifier's options with these values, which come first."""
        tuned, rest = [], list(self.classifier.spelled_out().options)
        for each, word in zip(self.ranges, chosen, strict=True):
            tuned += [flag := f"-{each.name}", word]
            if flag in (own := list(itertools.takewhile("--".__ne__, rest))):
                del rest[own.index(flag) : own.index(flag) + 2]
        return (*tuned, *rest)

    def _candidates(self, attributes: int, fold_rows: int) -> list[Words]:
        choices = [each.words(each.highest(attributes, fold_rows)) for each in self.ranges]
        for each, words in zip(self.ranges, choices, strict=True):
            if not words:
                raise DataError(f"this data leaves no value to try for -P {str(each)!r}", hint="start lower")
        return [self._options(chosen) for chosen in itertools.product(*choices)]

    def _folds(self, data: TrainingData, bag: Bag, seed: int) -> list[tuple[Bag, Table]]:
        """Each fold's training rows, shuffled by a new generator each time, and its test rows."""
        tests = [fold.test for fold in inner_folds(self.name(), data, bag, self.folds, seed)]
        return [
            (
                bag.take(shuffled(np.concatenate(tests[:at] + tests[at + 1 :]), seeded(1))),
                data.table.take(bag.rows[test]),
            )
            for at, test in enumerate(tests)
        ]

    def _error(self, fit: Fitter, folds: list[tuple[Bag, Table]], table: Table) -> float:
        """The number of wrong rows, or the root mean squared error, among the rows that get an answer."""
        found = self.sharing(table)(lambda fold: fit(fold[0]).outputs(fold[1]), folds)
        outputs = np.concatenate(list(found))
        actual = np.concatenate([test.class_values() for _, test in folds])
        if table.class_attribute.is_nominal:
            return float(np.count_nonzero((outputs.argmax(axis=1) != actual) & outputs.any(axis=1)))
        squares: Floats = (outputs[:, 0] - actual)[~np.isnan(outputs[:, 0])] ** 2
        return math.sqrt(in_order(squares) / len(squares)) if len(squares) else math.nan


class CVParameterSelectionModel(OneMemberModel):
    """`best_options` are the words that won, with which its one member was then fitted on all the rows."""

    learner: CVParameterSelection

    def __init__(
        self, learner: NativeLearner, header: Table, member: NativeModel, best_options: Words, fold_rows: int
    ) -> None:
        super().__init__(learner, header, [member])
        self.best_options, self._fold_rows = best_options, fold_rows

    def as_configured(self) -> CVParameterSelection:
        return replace(self.learner, classifier=self.members[0].as_configured())

    def describe(self) -> str:
        sizes = len(self.header.attributes), self._fold_rows
        return (
            f"Cross-validated Parameter selection.\nClassifier: {self.learner.classifier.full_name()}\n"
            + "".join(each.describe(*sizes) for each in self.learner.ranges)
            + f"Classifier Options: {weka_words(self.best_options)}\n\n{self.members[0].describe()}"
        )

    def outputs(self, table: Table) -> Floats:
        return self.members[0].outputs(table)

    def state(self) -> State:
        fields = {"best": self.best_options, "fold_rows": self._fold_rows}
        return self.state_with(fields=fields, children=self.members)
