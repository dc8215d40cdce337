"""The native twin of Weka's ZeroR, which looks at nothing but the class."""

from collections.abc import Iterable, Iterator

import numpy as np

from arfftools.core.fitted import State
from arfftools.core.learning import Fold
from arfftools.core.numbers import java_double
from arfftools.core.table import Table, class_only
from arfftools.learners.native import Fitter, NativeLearner, NativeModel
from arfftools.learners.training import Bag, TrainingData
from arfftools.schemes.capabilities import ANY_TYPE, Capabilities
from arfftools_native.arrays import Floats
from arfftools_native.weka.sums import weight_in_order
from arfftools_native.weka.tolerance import TOLERANCE


class ZeroRModel(NativeModel):
    def __init__(self, learner: NativeLearner, header: Table, answer: Floats) -> None:
        super().__init__(learner, header)
        self.answer = answer

    def describe(self) -> str:
        target = self.header.class_attribute
        value = target.labels[self.answer.argmax()] if target.is_nominal else java_double(self.answer[0])
        return f"ZeroR predicts class value: {value}"

    def outputs(self, table: Table) -> Floats:
        return self.answer[np.newaxis].repeat(len(table), axis=0)

    def state(self) -> State:
        return self.state_with(arrays={"answer": self.answer})


class ZeroR(NativeLearner):
    """Predicts the shares of the classes, or the mean, whatever the row. Any real model should beat it."""

    capabilities = Capabilities(
        classes=("nominal", "numeric", "date"), attributes=ANY_TYPE, weights="as copies", sparse=True
    )
    scores_poorly = True
    cells_worth_threads = 10**9

    def fitter(self, data: TrainingData) -> Fitter:
        classes = len(data.header.class_attribute.labels)
        # Bags are shuffled, and narrow labels stay in the processor's cache while they are picked out.
        labels = np.fmax(data.targets, 0).astype(np.min_scalar_type(classes)) if classes else None

        def fit(bag: Bag) -> ZeroRModel:
            bag = data.labelled(bag)
            total = weight_in_order(bag.weights, start=classes)
            if labels is None:
                terms = data.targets.take(bag.rows)
                with np.errstate(all="ignore"):  # As in Weka, the mean may be infinite or missing.
                    terms *= bag.weights
                    weighted = terms.cumsum(out=terms)[-1:].sum()  # In row order, and 0 without rows.
                answer = np.array([weighted / (total if total > TOLERANCE else 1)])
            else:
                answer = np.ones(classes)
                np.add.at(answer, labels.take(bag.rows), bag.weights)  # In row order, as Weka adds.
                answer /= total
            return ZeroRModel(self, data.header, answer)

        return fit

    def fold_distributions(self, table: Table, folds: Iterable[Fold]) -> Iterator[Floats]:
        return super().fold_distributions(class_only(table), folds)

    def restored(self, state: State) -> ZeroRModel:
        outputs = max(1, len(state.header.class_attribute.labels))
        return ZeroRModel(self, state.header, state.array("answer", np.float64, outputs))
