"""The native twin of Weka's ZeroR, which looks at nothing but the class."""

import numpy as np

from arfftools.core.fitted import State
from arfftools.core.numbers import java_double
from arfftools.core.table import Table
from arfftools.learners.native import Fitter, NativeLearner, NativeModel
from arfftools.learners.training import Bag, TrainingData
from arfftools.schemes.capabilities import ANY_TYPE, Capabilities
from arfftools_native.arrays import Floats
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
        return np.tile(self.answer, (len(table), 1))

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

        def fit(bag: Bag) -> ZeroRModel:
            bag = data.labelled(bag)
            values, weights = data.targets[bag.rows], bag.weights
            # cumsum and bincount add in row order, as Weka does; sum would add in pairs.
            total = np.cumsum(np.append(classes, weights))[-1]
            if classes:
                labels = np.append(np.arange(classes), values).astype(np.intp)
                answer = np.bincount(labels, np.append(np.ones(classes), weights)) / total
            else:
                answer = np.cumsum(np.append(0, weights * values))[-1:] / (total if total > TOLERANCE else 1)
            return ZeroRModel(self, data.header, answer)

        return fit

    def restored(self, state: State) -> ZeroRModel:
        outputs = max(1, len(state.header.class_attribute.labels))
        return ZeroRModel(self, state.header, state.array("answer", np.float64, outputs))
