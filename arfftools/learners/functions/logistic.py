"""The native twin of Weka's Logistic."""

from __future__ import annotations

import numpy as np

from arfftools.core.errors import DataError
from arfftools.core.fitted import State
from arfftools.core.numbers import java_double, weka_number
from arfftools.core.table import Table
from arfftools.learners.inputs import Expansion, Inputs, Prepared, rows_at
from arfftools.learners.native import Fitter, NativeLearner, NativeModel, decimals_option
from arfftools.learners.training import Bag, TrainingData
from arfftools.schemes.capabilities import Capabilities
from arfftools.schemes.options import switch, value
from arfftools_native.arrays import Flags, Floats
from arfftools_native.columns.statistics import Rows
from arfftools_native.functions.dot_products import dot_products
from arfftools_native.functions.logistic import fit_logistic
from arfftools_native.weka.java_math import java_exps
from arfftools_native.weka.sums import in_order, sums_in_order

MAX_COEFFICIENTS = 20_000  # The optimiser keeps a number for each pair of them, which is then 1.6 GB.

_MOST_DISTINCT_PERCENT = 99
_LARGEST_PLAIN_ODDS = 1e10


class LogisticModel(NativeModel):
    """For each class but the last, an intercept and then a coefficient per input, in the data's own units."""

    learner: Logistic

    def __init__(self, learner: Logistic, inputs: Inputs, coefficients: Floats) -> None:
        super().__init__(learner, inputs.expansion.header)
        self.inputs, self.coefficients = inputs, coefficients

    def outputs(self, table: Table) -> Floats:
        return self.inputs.in_blocks(self._probabilities, table, wide=(len(self.coefficients) + 1) ** 2)

    def _probabilities(self, inputs: Floats) -> Floats:
        rows, scores = (
            np.ones((len(inputs), inputs.shape[1] + 1)),
            np.zeros((len(self.coefficients) + 1, len(inputs))),
        )
        rows[:, 1:] = inputs
        scores[:-1] = dot_products(self.coefficients, Rows.dense(rows))
        return np.ascontiguousarray(1 / sums_in_order(java_exps(scores[:, np.newaxis] - scores), 0).T)

    def describe(self) -> str:
        decimals, labels, names = (
            self.learner.decimals,
            self.header.class_attribute.labels[:-1],
            self.inputs.names(),
        )
        intercepts, *slopes = ([weka_number(each, decimals) for each in row] for row in self.coefficients.T)
        odds = [
            [java_double(each) if each > _LARGEST_PLAIN_ODDS else weka_number(each, decimals) for each in row]
            for row in java_exps(self.coefficients.T[1:])
        ]
        margin = 2 + max(map(len, ["Intercept", *names]))
        width = 2 + max(len(cell) for row in [["Class"], labels, *slopes, *odds] for cell in row)

        def table(title: str, rows: list[tuple[str, list[str]]]) -> str:
            # The intercepts have no say in the width, and Weka cuts those that are too long.
            lines = [
                name.ljust(margin) + "".join(cell[:width].rjust(width) for cell in cells)
                for name, cells in [("", ["Class"]), ("Variable", list(labels)), *rows]
            ]
            lines.insert(2, "=" * (margin + len(labels) * width))
            return "\n".join([title, *lines, ""])

        return (
            f"Logistic Regression with ridge parameter of {java_double(self.learner.ridge)}\n"
            + table("Coefficients...", [*zip(names, slopes, strict=True), ("Intercept", intercepts)])
            + table("\n\nOdds Ratios...", [*zip(names, odds, strict=True)])
        )

    def state(self) -> State:
        return self.state_with(arrays={**self.inputs.arrays(), "coefficients": self.coefficients})


class Logistic(NativeLearner):
    """Logistic regression: class probabilities from weighted sums of the attributes."""

    capabilities = Capabilities(fewest_rows=1)
    cells_worth_threads = 500
    examples = ("-R 2", "-M 5 -num-decimal-places 6", "-S -R 0.01")

    standardises: bool = switch("-S", "Do not standardise the attributes", means=False)
    ridge: float = value("-R", 1e-8, "The ridge; larger gives smaller coefficients", at_least=0)
    iterations: int = value("-M", -1, "The most iterations, or -1 for no limit", at_least=-1)
    decimals: int = decimals_option(4)

    def fitter(self, data: TrainingData) -> Fitter:
        expansion = Expansion(data.header, "pairs as one")
        expansion.check_size(self.name(), len(data.table))
        values = data.sample.values

        def fit(bag: Bag) -> LogisticModel:
            bag = data.labelled(bag)
            if len(bag) > 1 and in_order(bag.weights) <= 1:
                raise DataError(
                    "Logistic needs row weights that add up to more than 1",
                    hint="multiply the weights by the number of rows",
                )
            prepared = Prepared(self.name(), expansion, rows_at(values, bag.rows), bag.weights, fill="modes")
            return self._fit(prepared, data.targets[bag.rows], bag.weights)

        return fit

    def restored(self, state: State) -> LogisticModel:
        inputs = Inputs.restored(Expansion(state.header, "pairs as one"), state)
        shape = len(state.header.class_attribute.labels) - 1, len(inputs.columns) + 1
        return LogisticModel(self, inputs, state.array("coefficients", np.float64, *shape))

    def _fit(self, prepared: Prepared, labels: Floats, weights: Floats) -> LogisticModel:
        inputs, found = prepared.inputs.keeping(_is_useful(prepared, len(labels))), prepared.moments
        classes, columns = len(inputs.expansion.header.class_attribute.labels), inputs.columns
        if (count := (classes - 1) * (len(columns) + 1)) > MAX_COEFFICIENTS:
            raise DataError(
                f"Logistic would have {count:,} coefficients; the limit is {MAX_COEFFICIENTS:,}",
                hint='use fewer attributes, SMO, or "Logistic -C", which runs in Weka',
            )
        means, spare = found.means, np.where(found.weight > 1, found.weight - 1, np.inf)
        deviations = np.sqrt(np.abs(found.squares - found.weight * means * means) / spare)
        is_scaled = (deviations != 0) & self.standardises
        scaled = inputs.scaled(np.where(is_scaled, means, 0.0), np.where(is_scaled, deviations, 1.0))
        iterations = None if self.iterations < 0 else self.iterations
        fitted = fit_logistic(
            prepared.dense(scaled),
            labels.astype(np.intp),
            weights,
            classes,
            ridge=self.ridge,
            iterations=iterations,
        )
        if fitted is None:
            raise DataError(
                "Logistic's search broke down on this data", hint="raise -R, or rescale the attributes"
            )
        fitted[:, 1:] /= scaled.divisors[columns]
        fitted[:, 0] = sums_in_order(fitted * np.concatenate(([1], -scaled.shifts[columns])), 1)
        return LogisticModel(self, inputs, fitted)


def _is_useful(prepared: Prepared, rows: int) -> Flags:
    """The columns of attributes that vary, other than nominal ones with a label for almost every row."""
    expansion, (low, high) = prepared.inputs.expansion, prepared.extents
    varying = np.bincount(expansion.sources, low < high, len(expansion.arity))
    distinct = np.where(expansion.arity == 2, 2 * varying, varying * expansion.is_spread)
    is_useful: Flags = (varying > 0) & ~(distinct / rows * 100 > _MOST_DISTINCT_PERCENT)
    return is_useful[expansion.sources]
