"""The native twin of Weka's Bagging."""

from __future__ import annotations

from dataclasses import replace

from arfftools.core.errors import UsageError
from arfftools.core.fitted import State
from arfftools.core.scheme import CLASSIFIER
from arfftools.learners.meta.bagged import Bagged, BaggedModel
from arfftools.learners.meta.wrapper import ANY_DATA, within
from arfftools.learners.native import Fitter, NativeLearner
from arfftools.learners.training import TrainingData
from arfftools.schemes.capabilities import Capabilities
from arfftools.schemes.options import switch, wrapped


class Bagging(Bagged):
    """Averages copies of a classifier, each fitted to rows that are drawn with replacement."""

    capabilities = ANY_DATA
    flag_order = (
        "-P -O -store-out-of-bag-predictions -represent-copies-using-weights -print -S -num-slots -I -W"
    )
    examples = (
        "-O -print -P 70 -S 3 -I 4",
        "-represent-copies-using-weights -print -I 3 -W REPTree -- -P",
        "-O -print -I 3 -W J48",
        "-print -I 3 -W DecisionStump",
        "-O -I 3 -W RandomTree -- -U",
    )

    copies_as_weights: bool = switch(
        "-represent-copies-using-weights", "Give a member each drawn row once, weighted by its count"
    )
    classifier: NativeLearner = wrapped("-W", CLASSIFIER, "REPTree", "The classifier to copy")

    def check(self) -> None:
        if self.copies_as_weights and not self.classifier.takes().weka_takes_weights:
            raise UsageError(
                f"{self.classifier.name()} takes no weights", hint="leave out -represent-copies-using-weights"
            )

    def takes(self) -> Capabilities:
        return within(ANY_DATA, [self.classifier])

    def member(self) -> NativeLearner:
        is_set = self.batch_size != Bagging.batch_size
        return replace(self.classifier, batch_size=self.batch_size) if is_set else self.classifier

    def weighs_copies(self) -> bool:
        return self.copies_as_weights

    def fitter(self, data: TrainingData) -> Fitter:
        fit = self.fit_members(data)
        return lambda bag: BaggedModel(self, data.header, fit(bag))

    def restored(self, state: State) -> BaggedModel:
        return BaggedModel(self, state.header, self.restored_ensemble(state))
