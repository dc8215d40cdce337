"""The native twin of Weka's DecisionStump."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from arfftools.core.fitted import State
from arfftools.core.learning import likeliest
from arfftools.core.numbers import java_double
from arfftools.core.table import Table
from arfftools.learners.native import Fitter, NativeLearner, NativeModel
from arfftools.learners.training import Bag, TrainingData
from arfftools.learners.trees.ranked_data import ranked_columns, too_few_rows
from arfftools.learners.weka_graph import Outline
from arfftools.schemes.capabilities import Capabilities
from arfftools_native.arrays import Floats, Indices
from arfftools_native.trees.ranked.stump import Stump, StumpFinder


class DecisionStump(NativeLearner):
    """A tree with a single test. It is weak alone, and is meant for boosting."""

    capabilities = Capabilities(classes=("nominal", "numeric", "date"), weights="as copies")
    scores_poorly = True
    cells_worth_threads = 100_000

    def fitter(self, data: TrainingData) -> Fitter:
        finder = StumpFinder(ranked_columns(self.name(), data))

        def fit(bag: Bag) -> StumpModel:
            if not len(bag := data.labelled(bag)):
                raise too_few_rows(self.name(), 1, 0)
            return StumpModel(self, data.header, finder.fit(bag.rows, bag.weights))

        return fit

    def restored(self, state: State) -> StumpModel:
        header, column, point = (
            state.header,
            int(state.fields["column"]),
            float(state.array("point", np.float64, 1)[0]),
        )
        if column not in header.feature_indices or (
            header.attributes[column].is_nominal and point not in range(len(header.attributes[column].labels))
        ):
            raise ValueError("the test does not fit the attributes")
        outputs = state.array("outputs", np.float64, 3, max(1, len(header.class_attribute.labels)))
        return StumpModel(self, header, Stump(column, point, outputs))


class StumpModel(NativeModel):
    def __init__(self, learner: DecisionStump, header: Table, stump: Stump) -> None:
        super().__init__(learner, header)
        self.stump = stump

    def describe(self) -> str:
        name, labels = self.header.attributes[self.stump.column].name, self.header.class_attribute.labels
        branches = [
            (f"{name} {test}", row) for test, row in zip(self._tests(), self.stump.outputs, strict=True)
        ]
        text = "Decision Stump\n\nClassifications\n\n" + "".join(
            f"{test} : {self._answer(row)}\n" for test, row in branches
        )
        if labels:
            text += "\nClass distributions\n\n" + "".join(
                f"{test}\n{_tabbed(labels)}\n{_tabbed(map(java_double, row))}\n" for test, row in branches
            )
        return text

    def outline(self) -> Outline:
        """Each node's parent (-1 for the root), label and incoming branch."""
        name = self.header.attributes[self.stump.column].name
        return [-1, 0, 0, 0], [name, *map(self._answer, self.stump.outputs)], ["", *self._tests()]

    def outputs(self, table: Table) -> Floats:
        return self.stump.outputs.take(self._branches(table), axis=0)

    def verdicts(self, table: Table) -> tuple[Indices, Indices]:
        found = likeliest(self.stump.outputs).take(self._branches(table))
        return found, found

    def state(self) -> State:
        arrays = {"point": np.array([self.stump.point]), "outputs": self.stump.outputs}
        return self.state_with(fields={"column": self.stump.column}, arrays=arrays)

    def _tests(self) -> list[str]:
        attribute, point = self.header.attributes[self.stump.column], self.stump.point
        if attribute.is_nominal and attribute.labels:
            return [*(f"{sign} {attribute.labels[int(point)]}" for sign in ("=", "!=")), "is missing"]
        return [*(f"{sign} {java_double(point)}" for sign in ("<=", ">")), "is missing"]

    def _answer(self, outputs: Floats) -> str:
        labels = self.header.class_attribute.labels
        return labels[outputs.argmax()] if labels else java_double(outputs[0])

    def _branches(self, table: Table) -> Indices:
        column, point, _ = self.stump
        values = np.ascontiguousarray(table.column(column))
        is_left = values == point if self.header.attributes[column].is_nominal else values <= point
        branches: Indices = np.subtract(np.isnan(values), is_left, dtype=np.intp) + 1
        return branches


def _tabbed(cells: Iterable[str]) -> str:
    return "".join(f"{cell}\t" for cell in cells)
