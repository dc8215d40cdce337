"""LinearSVM: the detector's support vector machine as a classifier for tables. Weka has no twin of it."""

from __future__ import annotations

import numpy as np

from arfftools.core.errors import DataError, note
from arfftools.core.fitted import State
from arfftools.core.table import Table
from arfftools.learners.inputs import Expansion, Inputs, Prepared
from arfftools.learners.native import Fitter, NativeLearner, NativeModel
from arfftools.learners.training import Bag, TrainingData
from arfftools.schemes.options import value
from arfftools_native.arrays import Floats, Indices
from arfftools_native.functions.linear_svm import DEFAULT_LAMBDA, Hyperplane, fit_linear_svm
from arfftools_native.runtime.threads import parallel_map


class LinearSvmModel(NativeModel):
    """Weights and a bias for each class, in the data's own units."""

    def __init__(self, learner: NativeLearner, inputs: Inputs, weights: Floats, biases: Floats) -> None:
        super().__init__(learner, inputs.expansion.header)
        self._inputs, self._weights, self._biases = inputs, weights, biases

    def outputs(self, table: Table) -> Floats:
        """A softmax of the classes' margins: it ranks rows well, but is not a calibrated probability."""
        margins = self._inputs.in_blocks(lambda inputs: inputs @ self._weights.T, table) + self._biases
        odds = np.exp(margins - margins.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))

    def describe(self) -> str:
        labels, lines = self.header.class_attribute.labels, ["Linear SVM"]
        for index in [1] if len(labels) == 2 else range(len(labels)):
            lines += [
                "",
                f"Margin for {labels[index]} against {labels[0] if len(labels) == 2 else 'the rest'}:",
                "",
            ]
            terms = zip(self._weights[index], self._inputs.names(), strict=True)
            lines += [f"{weight:+14.6g} * {name}" for weight, name in terms]
            lines.append(f"{self._biases[index]:+14.6g}")
        return "\n".join(lines) + "\n"

    def state(self) -> State:
        means = self._inputs.fillers[self._inputs.columns]
        return self.state_with(arrays={"means": means, "weights": self._weights, "biases": self._biases})


class LinearSVM(NativeLearner):
    """A quick linear support vector machine. Three classes or more go one against the rest."""

    is_in_weka = False

    regularisation: float = value("-L", DEFAULT_LAMBDA, "Lambda; larger gives smaller weights", above=0)
    seed: int = value("-S", 1, "The seed for the order of the rows")

    def fitter(self, data: TrainingData) -> Fitter:
        expansion = Expansion(data.header, "every label")
        expansion.check_size(self.name(), len(data.table))
        values = data.sample.values

        def fit(bag: Bag) -> LinearSvmModel:
            bag = data.labelled(bag)
            if not bag.weights.sum() > 0:
                raise DataError("LinearSVM needs at least one row that has a class and a weight above 0")
            prepared = Prepared(self.name(), expansion, values[bag.rows], bag.weights, fill="means")
            return self._fit(prepared, data.targets[bag.rows].astype(np.intp), bag.weights)

        return fit

    def restored(self, state: State) -> LinearSvmModel:
        expansion = Expansion(state.header, "every label")
        classes, width = len(state.header.class_attribute.labels), len(expansion.features)
        if not classes:
            raise ValueError("its class has no labels")
        fillers = np.zeros(expansion.width)
        fillers[expansion.features] = state.array("means", np.float64, width)
        weights, biases = (
            state.array("weights", np.float64, classes, width),
            state.array("biases", np.float64, classes),
        )
        return LinearSvmModel(self, Inputs.unscaled(expansion, fillers), weights, biases)

    def _fit(self, prepared: Prepared, labels: Indices, weights: Floats) -> LinearSvmModel:
        inputs, (low, high) = prepared.inputs, prepared.extents
        scaled = inputs.scaled(inputs.fillers, np.where(high > low, high - low, 1.0))
        means, ranges = scaled.shifts[scaled.columns], scaled.divisors[scaled.columns]
        points = prepared.dense(scaled).astype(np.float32)
        classes = len(inputs.expansion.header.class_attribute.labels)

        def separate(label: int) -> Hyperplane:
            return fit_linear_svm(
                points,
                labels == label,
                regularisation=self.regularisation,
                row_weights=weights,
                seed=self.seed,
            )

        planes = list(parallel_map(separate, [1] if classes == 2 else range(classes)))
        if not all(plane.converged for plane in planes):
            note("LinearSVM stopped a little short of the optimum. A larger -L converges sooner.")
        slopes = np.array([plane.weights / ranges for plane in planes])
        biases = np.array([plane.bias for plane in planes]) - slopes @ means
        if classes == 2:
            slopes, biases = np.vstack([-slopes, slopes]), np.append(-biases, biases)
        return LinearSvmModel(self, inputs, slopes, biases)
