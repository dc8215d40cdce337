"""The native twin of Weka's LinearRegression."""

from __future__ import annotations

from typing import cast

import numpy as np

from arfftools.core.errors import DataError, note
from arfftools.core.fitted import State
from arfftools.core.numbers import aligned_number
from arfftools.core.table import Table
from arfftools.learners.inputs import Expansion, Inputs, Prepared, rows_at
from arfftools.learners.native import Fitter, NativeLearner, NativeModel, decimals_option
from arfftools.learners.training import Bag, TrainingData
from arfftools.schemes.capabilities import MAX_DENSE_CELLS, Capabilities
from arfftools.schemes.options import choice, switch, value
from arfftools_native.arrays import Floats
from arfftools_native.columns.statistics import Rows
from arfftools_native.functions.dot_products import dot_products
from arfftools_native.functions.least_squares import GREEDY, KEEP_ALL, SMALLEST_FIRST, fit_line
from arfftools_native.weka.sums import in_order

_SELECTIONS = {"m5": SMALLEST_FIRST, "none": KEEP_ALL, "greedy": GREEDY}
_MAX_INPUTS = int((MAX_DENSE_CELLS / 2.5) ** 0.5)


class LinearRegressionModel(NativeModel):
    """A coefficient for each input, in the data's own units, and then the intercept."""

    def __init__(self, learner: NativeLearner, inputs: Inputs, coefficients: Floats) -> None:
        super().__init__(learner, inputs.expansion.header)
        self.inputs, self.coefficients = inputs, coefficients

    def outputs(self, table: Table) -> Floats:
        slopes = self.coefficients[np.newaxis, :-1]
        sums = self.inputs.in_blocks(lambda inputs: dot_products(slopes, Rows.dense(inputs)).T, table)
        return np.asarray(sums + self.coefficients[-1])

    def describe(self) -> str:
        *slopes, intercept = (aligned_number(each, 12, self.learner.decimals) for each in self.coefficients)
        terms = " +\n".join(
            f"{slope} * {name}" for slope, name in zip(slopes, self.inputs.names(), strict=True)
        )
        return f"\nLinear Regression Model\n\n{self.header.class_attribute.name} =\n\n{terms} +\n{intercept}"

    def state(self) -> State:
        return self.state_with(arrays={**self.inputs.arrays(), "coefficients": self.coefficients})


class LinearRegression(NativeLearner):
    """Predicts a number as a weighted sum of the attributes, leaving out those that do not help."""

    capabilities = Capabilities(classes=("numeric", "date"), fewest_rows=1)
    slow_on_wide_tables = True
    cells_worth_threads = 50_000
    examples = ("-S 1 -C", "-S 2", "-S 1 -R 0.5 -num-decimal-places 3")

    selection: str = choice(
        "-S",
        {"0": "m5", "1": "none", "2": "greedy"},
        "m5",
        "Drop the weakest attribute while that helps (0), drop none (1), or try dropping each (2)",
    )
    drops_collinear: bool = switch("-C", "Keep attributes that are collinear with others", means=False)
    ridge: float = value("-R", 1e-8, "The ridge; larger gives smaller coefficients", at_least=0)
    decimals: int = decimals_option(4)

    def fitter(self, data: TrainingData) -> Fitter:
        expansion, name = Expansion(data.header, "ranked"), self.name()
        expansion.check_size(name, len(data.table))
        if len(expansion.features) > _MAX_INPUTS:
            raise DataError(
                f"{name} takes up to {_MAX_INPUTS:,} inputs, and this data has {len(expansion.features):,}",
                hint="drop some attributes, above all those with very many labels",
            )
        values = data.sample.values

        def fit(bag: Bag) -> LinearRegressionModel:
            is_lone, bag = len(bag) == 1, data.labelled(bag)
            prepared = Prepared(name, expansion, rows_at(values, bag.rows), bag.weights, fill="means")
            if in_order(bag.weights) <= 1 and len(expansion.features) and not is_lone:
                note(f"{name} predicts nothing, as in Weka: its rows must weigh more than 1 in all.")
                return LinearRegressionModel(
                    self, prepared.inputs, np.full(len(expansion.features) + 1, np.nan)
                )
            line = fit_line(
                cast(Floats, prepared.cells),
                bag.weights,
                prepared.moments,
                expansion.target,
                expansion.features,
                ridge=self.ridge,
                selection=_SELECTIONS[self.selection],
                drops_collinear=self.drops_collinear,
            )
            if not np.isfinite(line.intercept):
                raise DataError(f"{name} finds no single best fit to these attributes", hint="raise -R")
            coefficients = np.concatenate((line.coefficients, [line.intercept]))
            return LinearRegressionModel(self, prepared.inputs._replace(columns=line.columns), coefficients)

        return fit

    def restored(self, state: State) -> LinearRegressionModel:
        inputs = Inputs.restored(Expansion(state.header, "ranked"), state)
        return LinearRegressionModel(
            self, inputs, state.array("coefficients", np.float64, len(inputs.columns) + 1)
        )
