"""LinearSVM: the detector's support vector machine as a classifier for tables. Weka has no twin of it."""

from __future__ import annotations

import numpy as np

from arfftools.core.errors import DataError, note
from arfftools.core.fitted import State
from arfftools.core.table import Table
from arfftools.learners.native import Fitter, NativeLearner, NativeModel, in_dense_blocks
from arfftools.learners.training import Bag, TrainingData, columns_of
from arfftools.schemes.capabilities import MAX_DENSE_CELLS, too_large
from arfftools.schemes.options import value
from arfftools_native.arrays import Floats, Indices
from arfftools_native.functions.linear_svm import DEFAULT_LAMBDA, Hyperplane, fit_linear_svm
from arfftools_native.runtime.threads import parallel_map


class LinearSvmModel(NativeModel):
    """Weights and a bias for each class, in the data's own units. `means` stand in for missing values."""

    def __init__(
        self, learner: NativeLearner, header: Table, means: Floats, weights: Floats, biases: Floats
    ) -> None:
        super().__init__(learner, header)
        self._means, self._weights, self._biases = means, weights, biases

    def outputs(self, table: Table) -> Floats:
        """A softmax of the classes' margins: it ranks rows well, but is not a calibrated probability."""

        def predict(values: Floats) -> Floats:
            inputs = _inputs(self.header, values)
            margins = np.where(np.isnan(inputs), self._means, inputs) @ self._weights.T + self._biases
            odds = np.exp(margins - margins.max(axis=1, keepdims=True))
            return np.asarray(odds / odds.sum(axis=1, keepdims=True))

        return in_dense_blocks(predict, table)

    def describe(self) -> str:
        labels, lines = self.header.class_attribute.labels, ["Linear SVM"]
        for index in [1] if len(labels) == 2 else range(len(labels)):
            lines += [
                "",
                f"Margin for {labels[index]} against {labels[0] if len(labels) == 2 else 'the rest'}:",
                "",
            ]
            terms = zip(self._weights[index], _input_names(self.header), strict=True)
            lines += [f"{weight:+14.6g} * {name}" for weight, name in terms]
            lines.append(f"{self._biases[index]:+14.6g}")
        return "\n".join(lines) + "\n"

    def state(self) -> State:
        return self.state_with(
            arrays={"means": self._means, "weights": self._weights, "biases": self._biases}
        )


class LinearSVM(NativeLearner):
    """A quick linear support vector machine. Three classes or more go one against the rest."""

    is_in_weka = False

    regularisation: float = value("-L", DEFAULT_LAMBDA, "Lambda; larger gives smaller weights", above=0)
    seed: int = value("-S", 1, "The seed for the order of the rows")

    def fitter(self, data: TrainingData) -> Fitter:
        inputs = _inputs(data.header, data.sample.values)

        def fit(bag: Bag) -> LinearSvmModel:
            bag = data.labelled(bag)
            if not bag.weights.sum() > 0:
                raise DataError("LinearSVM needs at least one row that has a class and a weight above 0")
            return self._fit(
                data.header, inputs[bag.rows], data.targets[bag.rows].astype(np.intp), bag.weights
            )

        return fit

    def restored(self, state: State) -> LinearSvmModel:
        classes, width = len(state.header.class_attribute.labels), len(_input_names(state.header))
        if not classes:
            raise ValueError("its class has no labels")
        shapes = {"means": (width,), "weights": (classes, width), "biases": (classes,)}
        return LinearSvmModel(
            self, state.header, *(state.array(name, np.float64, *shapes[name]) for name in shapes)
        )

    def _fit(self, header: Table, inputs: Floats, labels: Indices, weights: Floats) -> LinearSvmModel:
        means, ranges = _standardise(inputs, weights)
        points, classes = inputs.astype(np.float32), len(header.class_attribute.labels)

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
        return LinearSvmModel(self, header, means, slopes, biases)


def _standardise(inputs: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Give each column, in place, a mean of 0 and a range of 1. Returns the old means and ranges."""
    is_missing = np.isnan(inputs)
    ranges = np.fmax.reduce(inputs) - np.fmin.reduce(inputs)
    ranges = np.where(ranges > 0, ranges, 1.0)
    inputs[is_missing] = 0
    known = np.einsum("i,ij->j", weights, ~is_missing)
    means = np.einsum("i,ij->j", weights, inputs) / np.where(known > 0, known, 1.0)
    inputs -= means
    inputs /= ranges
    inputs[is_missing] = 0
    return means, ranges


def _inputs(header: Table, values: Floats) -> Floats:
    """The attributes as numbers, with a 0-or-1 column for each label of a nominal one. Missing stays NaN."""
    arity, features = columns_of(header)
    widths = np.maximum(arity[features], 1)
    if len(values) * int(widths.sum()) > MAX_DENSE_CELLS:
        raise DataError(
            f"LinearSVM would need {len(values):,} rows of {widths.sum():,} inputs, one for each label",
            hint="drop attributes that have very many labels, such as identifiers",
        )
    sources = features.repeat(widths)
    inputs = values.take(sources, axis=1)
    if (is_huge := (np.abs(inputs) > 1e150).any(axis=0)).any():
        raise too_large("LinearSVM", header.attributes[sources[is_huge.argmax()]])
    nominal = arity[sources] > 0
    labels = np.arange(len(sources)) - (widths.cumsum() - widths).repeat(widths)
    codes = inputs[:, nominal]
    inputs[:, nominal] = np.where(np.isnan(codes), np.nan, codes == labels[nominal])
    return inputs


def _input_names(header: Table) -> list[str]:
    names = []
    for attribute in (header.attributes[index] for index in header.feature_indices):
        names += [f"{attribute.name}={label}" for label in attribute.labels] or [attribute.name]
    return names
