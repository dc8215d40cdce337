"""The native twin of Weka's Stacking (Wolpert, 1992)."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from arfftools.core.fitted import State
from arfftools.core.learning import Fold
from arfftools.core.progress import track
from arfftools.core.scheme import CLASSIFIER
from arfftools.core.table import Attribute, Table
from arfftools.learners.meta.wrapper import (
    ANY_DATA,
    WrapperModel,
    for_inner_folds,
    inner_folds,
    restored_members,
    within,
)
from arfftools.learners.native import Fitter, NativeLearner
from arfftools.learners.training import Bag, TrainingData
from arfftools.schemes.capabilities import Capabilities
from arfftools.schemes.options import nested, value
from arfftools_native.arrays import Floats


class Stacking(NativeLearner):
    """A classifier that learns from the cross-validated answers of several others."""

    capabilities = replace(ANY_DATA, weights="refused")
    is_seeded = True
    scores_poorly = True
    examples = (
        '-B J48 -B NaiveBayes -B OneR -M "J48 -M 3" -X 3 -S 7',
        '-B "IBk -K 3" -B ZeroR -M "IBk -K 2" -X 4 -num-slots 2',
    )

    folds: int = value("-X", 10, "The folds that make the second level's training rows", at_least=2)
    meta_classifier: NativeLearner = nested(
        "-M", CLASSIFIER, "ZeroR", "What learns from the members' answers"
    )
    seed: int = value("-S", 1, "The seed of the folds")
    slots: int = value("-num-slots", 1, "Weka's threads; all cores are used anyway", at_least=0, inert=True)
    classifiers: tuple[NativeLearner, ...] = nested("-B", CLASSIFIER, ("ZeroR",), "A member; repeat for each")

    def takes(self) -> Capabilities:
        return within(self.capabilities, self.classifiers)

    def fitter(self, data: TrainingData) -> Fitter:
        header = self._second_level(data.header)
        self.meta_classifier.prepared(TrainingData(header))  # So that it refuses a class before the work.
        for_folds = [member.prepared(for_inner_folds(data)) for member in self.classifiers]
        for_all = for_folds if data.for_folds else [member.prepared(data) for member in self.classifiers]

        def fit(given: Bag) -> StackingModel:
            bag = replace(data.labelled(given), seed=None)
            folds = inner_folds(self.name(), data, bag, self.folds, given.seed_or(self.seed))

            def answers(fold: Fold) -> Floats:
                train, test = bag.take(fold.train), data.table.take(bag.rows[fold.test])
                return np.hstack(
                    [*(fit(train).outputs(test) for fit in for_folds), test.class_values()[:, None]]
                )

            rows = track(self.sharing(data.table)(answers, folds), "Stacking's folds", len(folds))
            second = TrainingData(
                header.replace(values=np.concatenate(list(rows)), weights=None), for_folds=data.for_folds
            )
            dealt = bag.take(np.concatenate([fold.test for fold in folds]))
            members = [*(fit(dealt) for fit in for_all), self.meta_classifier.prepared(second)(second.bag())]
            return StackingModel(self, data.header, members)

        return fit

    def restored(self, state: State) -> StackingModel:
        members = restored_members(state.children[:-1], state.header, len(self.classifiers))
        members += restored_members(state.children[-1:], self._second_level(state.header), 1)
        return StackingModel(self, state.header, members)

    def _second_level(self, header: Table) -> Table:
        """An attribute for each output of each member, and then the class."""
        target = header.class_attribute
        endings = [f":{label}" for label in target.labels] or [""]
        attributes = [
            Attribute(f"{member.full_name()}-{number}{ending}")
            for number, member in enumerate(self.classifiers, 1)
            for ending in endings
        ]
        return Table([*attributes, target], np.empty((0, len(attributes) + 1)), relation="Meta format")


class StackingModel(WrapperModel):
    """The last of its `members` is the one that combines the others."""

    learner: Stacking

    def as_configured(self) -> Stacking:
        *first_level, last = (each.as_configured() for each in self.members)
        return replace(self.learner, classifiers=tuple(first_level), meta_classifier=last)

    def describe(self) -> str:
        *first_level, last = (each.describe() for each in self.members)
        listing = "".join(f"{text}\n\n" for text in first_level)
        return f"Stacking\n\nBase classifiers\n\n{listing}\n\nMeta classifier\n\n{last}"

    def outputs(self, table: Table) -> Floats:
        *first_level, last = self.members
        answers = np.hstack(
            [*(each.outputs(table) for each in first_level), np.full((len(table), 1), np.nan)]
        )
        return last.outputs(last.header.replace(values=answers, weights=None))
