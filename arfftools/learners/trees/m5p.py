"""The native twin of Weka's M5P."""

from __future__ import annotations

import math

import numpy as np

from arfftools.core.errors import note
from arfftools.core.fitted import State
from arfftools.core.numbers import weka_number
from arfftools.core.table import Attribute, Table
from arfftools.learners.inputs import Expansion, Inputs, Prepared
from arfftools.learners.native import Fitter, NativeLearner, NativeModel, decimals_option
from arfftools.learners.training import Bag, TrainingData
from arfftools.learners.trees.ranked_data import too_few_rows
from arfftools.learners.trees.tree_model import TreeModel
from arfftools.learners.weka_graph import Outline
from arfftools.schemes.capabilities import Capabilities
from arfftools.schemes.options import switch, value
from arfftools_native.arrays import Floats
from arfftools_native.trees.flat import AT_MOST, LEAF, checked_tree
from arfftools_native.trees.m5.model_tree import ModelTree, model_tree
from arfftools_native.trees.predict import predict
from arfftools_native.weka.sums import sums_in_order


class M5P(NativeLearner):
    """A tree for a numeric class, with a linear model at each leaf."""

    capabilities = Capabilities(classes=("numeric", "date"), weights="refused")
    cells_worth_threads = 2_000
    slow_on_wide_tables = True
    examples = ("-N -M 10 -L", "-U -num-decimal-places 3", "-R", "-N -U -R -M 1")

    pruned: bool = switch("-N", "Do not prune", means=False)
    smoothed: bool = switch("-U", "Do not blend a leaf's model with those above it", means=False)
    means_only: bool = switch("-R", "Give the leaves means in place of linear models")
    min_rows: float = value("-M", 4.0, "Split no node with fewer rows than this")
    decimals: int = decimals_option(4)
    keeps_rows: bool = switch("-L", "Keep the training rows for Weka's tree viewer", inert=True, last=True)

    def fitter(self, data: TrainingData) -> Fitter:
        expansion, values = Expansion(data.header, "ranked"), data.sample.values
        expansion.check_size(self.name(), len(values))

        def fit(bag: Bag) -> M5PModel:
            if not len(bag := data.labelled(bag)):
                raise too_few_rows(self.name(), 1, 0)
            prepared = Prepared(
                self.name(), expansion, values.take(bag.rows, axis=0), bag.weights, fill="modes"
            )
            fitted, has_slipped = model_tree(
                prepared.dense(prepared.inputs),
                data.targets[bag.rows],
                expansion.target,
                min_rows=self.min_rows,
                pruned=self.pruned,
                smoothed=self.smoothed,
                means_only=self.means_only,
            )
            if has_slipped:
                note("M5P mixes up coefficients here, as Weka's does. Make the class the last attribute.")
            return M5PModel(self, prepared.inputs, fitted)

        return fit

    def restored(self, state: State) -> M5PModel:
        inputs = Inputs.restored(Expansion(state.header, "ranked"), state)
        tree = checked_tree(state.arrays, features=len(inputs.columns), outputs=1)
        leaves = int(np.count_nonzero(tree.test == LEAF))
        if np.any(tree.test > AT_MOST) or not np.isin(tree.output, np.arange(leaves)).all():
            raise ValueError("the tree does not fit its linear models")
        lines = state.array("lines", np.float64, leaves, len(inputs.columns) + 1)
        sizes, errors = state.array("sizes", np.intp, leaves), state.array("errors", np.float64, leaves)
        return M5PModel(self, inputs, ModelTree(tree, lines, sizes, errors))


class M5PModel(NativeModel):
    """The tree and its lines work on `inputs`, in which nominal attributes have become columns of 0 and 1."""

    learner: M5P

    def __init__(self, learner: M5P, inputs: Inputs, fitted: ModelTree) -> None:
        super().__init__(learner, inputs.expansion.header)
        self.inputs, self.fitted = inputs, fitted

    def outputs(self, table: Table) -> Floats:
        return self.inputs.in_blocks(self._predicted, table)

    def describe(self) -> str:
        learner, listing, names = self.learner, _Listing(self), self.inputs.names()
        kind = "regression" if learner.means_only else "model"
        title = f"M5 {'pruned' if learner.pruned else 'unpruned'} {kind} tree:\n"
        parts = [title, "(using smoothed linear models)\n" * learner.smoothed]
        for visit in listing.walk():
            if visit.node:
                parts.append(f"\n{'|   ' * (visit.depth - 1)}{visit.attribute} {visit.branch} : ")
            if listing.tree.test[visit.node] == LEAF:
                parts.append(listing.leaf_text(visit.node))
        parts.append("\n")
        for number, line in enumerate(self.fitted.lines.tolist(), 1):
            parts.append(
                f"\nLM num: {number}\n{self.header.class_attribute.name} = {self._line_text(line, names)}\n"
            )
        return f"{''.join(parts)}\nNumber of Rules : {len(self.fitted.lines)}"

    def outline(self) -> Outline:
        """Each node's parent (-1 for the root), label and incoming branch, in the order of the text."""
        return _Listing(self).outline()

    def state(self) -> State:
        tree, lines, sizes, errors = self.fitted
        arrays = {"lines": lines, "sizes": sizes, "errors": errors, **tree._asdict(), **self.inputs.arrays()}
        return self.state_with(arrays=arrays)

    def _predicted(self, inputs: Floats) -> Floats:
        leaves = np.fmax(predict(self.fitted.tree, inputs)[:, 0], 0).astype(np.intp)
        terms = self.fitted.lines.take(leaves, axis=0, mode="clip")
        terms[:, :-1] *= inputs
        return sums_in_order(terms, 1)[:, None]

    def _line_text(self, line: list[float], names: list[str]) -> str:
        decimals, text = self.learner.decimals, ""
        for coefficient, name in zip(line, names, strict=False):
            if coefficient:
                number = _signed(coefficient, decimals) if text else weka_number(coefficient, decimals)
                text += f"\n\t{number} * {name} "
        return f"{text}\n\t{_signed(line[-1], decimals)}"


class _Listing(TreeModel):
    """The tree under the names of its inputs, for its text alone."""

    def __init__(self, model: M5PModel) -> None:
        names = model.inputs.names()
        super().__init__(
            model.learner, Table(map(Attribute, names), np.empty((0, len(names)))), model.fitted.tree
        )
        self._model, self._decimals = model, max(0, model.learner.decimals - 1)

    def describe(self) -> str:
        return self._model.describe()

    def state(self) -> State:
        return self._model.state()

    def branch_texts(self, node: int) -> list[str]:
        threshold = weka_number(self.tree.threshold[node], self._decimals)
        return [f"<= {threshold}", f">  {threshold}"]

    def leaf_text(self, node: int) -> str:
        leaf, fitted = int(self.tree.output[node, 0]), self._model.fitted
        error = (
            "" if math.isnan(fitted.errors[leaf]) else f"/{weka_number(fitted.errors[leaf], self._decimals)}%"
        )
        return f"LM{leaf + 1} ({fitted.sizes[leaf]}{error})"


def _signed(number: float, decimals: int) -> str:
    return f"{'-' if number < 0 else '+'} {weka_number(abs(number), decimals)}"
