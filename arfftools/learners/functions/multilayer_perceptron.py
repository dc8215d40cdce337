"""The native twin of Weka's MultilayerPerceptron."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import Self

import numpy as np

from arfftools.core.errors import DataError, UsageError
from arfftools.core.fitted import State
from arfftools.core.numbers import java_double
from arfftools.core.progress import job
from arfftools.core.scheme import NotNativeError
from arfftools.core.table import Table
from arfftools.learners.inputs import Expansion, Inputs, Prepared
from arfftools.learners.native import Fitter, NativeLearner, NativeModel
from arfftools.learners.rules.zero_r import ZeroR, ZeroRModel
from arfftools.learners.training import Bag, TrainingData
from arfftools.schemes.capabilities import Capabilities
from arfftools.schemes.options import switch, value
from arfftools.schemes.storage import restore
from arfftools_native.arrays import Floats
from arfftools_native.functions.backpropagation import Schedule, Target
from arfftools_native.functions.perceptron import Examples, Network, first_layers
from arfftools_native.weka.java_random import RandomState, seeded, shuffled
from arfftools_native.weka.sums import sums_in_order
from arfftools_native.weka.tolerance import TOLERANCE

MAX_CONNECTIONS = 50_000_000

_LAYER = re.compile(r"[aiot]|[1-9][0-9]{0,8}")


class PerceptronModel(NativeModel):
    """`layers` are as `Network` takes them. `fallback` answers where the network cannot."""

    def __init__(
        self,
        learner: NativeLearner,
        inputs: Inputs,
        layers: list[Floats],
        target: Target,
        fallback: ZeroRModel,
    ) -> None:
        super().__init__(learner, inputs.expansion.header)
        self.inputs, self.layers, self.target, self.fallback = inputs, layers, target, fallback

    def outputs(self, table: Table) -> Floats:
        if not self.layers:
            return self.fallback.outputs(table)
        values = self.inputs.in_blocks(Network(self.layers, self.target).outputs, table)
        if self.target.is_numeric:
            return values * self.target.scale + self.target.centre
        totals = sums_in_order(values, 1)[:, None]
        return np.asarray(np.divide(values, totals, out=self.fallback.outputs(table), where=totals != 0))

    def describe(self) -> str:
        if not self.layers:
            warning = "Warning: No model could be built, hence ZeroR model is used:"
            return f"MultilayerPerceptron\n{'=' * 20}\n\n{warning}\n\n{self.fallback.describe()}"
        # The outputs are numbered first, and then the hidden layers from the inputs up.
        number, paragraphs = self.layers[-1].shape[1], []
        sources = [f"Attrib {name}" for name in self.inputs.names()]
        for layer in self.layers[:-1]:
            nodes = [f"Node {number + node}" for node in range(layer.shape[1])]
            paragraphs += _nodes_text("Sigmoid", nodes, sources, layer)
            number, sources = number + len(nodes), nodes
        labels = self.header.class_attribute.labels or ("",)
        nodes = [f"Node {node}" for node in range(len(labels))]
        paragraphs[:0] = _nodes_text(
            "Linear" if self.target.is_numeric else "Sigmoid", nodes, sources, self.layers[-1]
        )
        paragraphs += [
            f"Class {label}\n    Input\n    {node}\n" for label, node in zip(labels, nodes, strict=True)
        ]
        return "".join(paragraphs)

    def state(self) -> State:
        layers = {f"layer {number}": layer for number, layer in enumerate(self.layers)}
        arrays = {**self.inputs.arrays(), "target": np.array(self.target[1:]), **layers}
        return self.state_with(arrays=arrays, children=[self.fallback])


class MultilayerPerceptron(NativeLearner):
    """A neural network of sigmoid nodes, trained by backpropagation."""

    capabilities = Capabilities(classes=("nominal", "numeric", "date"), fewest_rows=1)
    is_seeded = True
    slow_on_wide_tables = True
    cells_worth_threads = 0
    examples = (
        *(
            "-N 20 -H 9,t,2 -S 3",
            "-N 30 -H 0 -L 0.1 -M 0.9 -D",
            "-N 40 -V 20 -E 3 -H i",
            "-N 20 -H o -B -C -I",
        ),
    )

    learning_rate: float = value("-L", 0.3, "The learning rate", above=0, at_most=1)
    momentum: float = value(
        "-M", 0.2, "The share of each change that is repeated in the next", at_least=0, at_most=1
    )
    epochs: int = value("-N", 500, "Passes over the training rows", at_least=1)
    validation_percent: int = value(
        "-V", 0, "The percentage of rows held out to tell when to stop", at_least=0, at_most=99
    )
    seed: int = value("-S", 0, "The seed for the first weights and the order of the rows", at_least=0)
    patience: int = value("-E", 20, "Under -V, how often the error may fail to fall", at_least=1)
    hidden_layers: str = value(
        "-H",
        "a",
        "The nodes in each hidden layer, with commas between: a number, i (as many as inputs), o (outputs), "
        "t (both) or a (half of that); 0 for none",
    )
    expands_labels: bool = switch("-B", "Feed in the numbers of labels, not an input for each", means=False)
    scales_class: bool = switch("-C", "Do not scale a numeric class", means=False)
    scales_inputs: bool = switch("-I", "Do not scale the attributes", means=False)
    restarts: bool = switch("-R", "Fail if training diverges, instead of halving the rate", means=False)
    decays: bool = switch("-D", "Divide the learning rate by the number of the epoch")

    def check(self) -> None:
        given = self.hidden_layers
        words = [
            word.strip()
            for word in (map(str, given) if isinstance(given, tuple | list) else str(given).split(","))
        ]
        if words != ["0"] and not (words and all(map(_LAYER.fullmatch, words))):
            raise UsageError(
                f"{self.name()} -H must list the sizes of layers, not {given!r}",
                hint="give whole numbers or a, i, o and t, as in -H 10,5; or 0 alone",
            )
        self.hidden_layers = ", ".join(words)

    def with_seed(self, seed: int) -> Self:
        return self if seed < 0 else super().with_seed(seed)

    def fitter(self, data: TrainingData) -> Fitter:
        expansion = self._expansion(data.header)
        expansion.check_size(self.name(), len(data.table))
        values, sizes, fit_fallback = data.sample.values, self._sizes(expansion), ZeroR().fitter(data)
        if (count := sum((inputs + 1) * nodes for inputs, nodes in pairwise(sizes))) > MAX_CONNECTIONS:
            raise DataError(
                f"{self.name()} would have {count:,} connections; the limit is {MAX_CONNECTIONS:,}",
                hint="choose a smaller hidden layer, as in -H 20",
            )

        def fit(bag: Bag) -> PerceptronModel:
            bag, seed = data.labelled(bag), bag.seed_or(self.seed)
            fallback = fit_fallback(bag)
            assert isinstance(fallback, ZeroRModel)
            random = seeded(self.seed if seed < 0 else seed)  # Weka ignores a wrapper's negative seed.
            bag = bag.take(shuffled(np.arange(len(bag)), random))
            prepared = Prepared(self.name(), expansion, values.take(bag.rows, axis=0), bag.weights, fill=None)
            inputs, target = self._scales(prepared)
            examples = Examples(prepared.dense(inputs), data.targets[bag.rows], bag.weights)
            layers = self._trained(examples, sizes, target, random) if sizes else []
            return PerceptronModel(self, inputs, layers, target, fallback)

        return fit

    def restored(self, state: State) -> PerceptronModel:
        expansion = self._expansion(state.header)
        inputs, shapes = Inputs.restored(expansion, state), pairwise(self._sizes(expansion))
        layers = [
            state.array(f"layer {at}", np.float64, rows + 1, nodes) for at, (rows, nodes) in enumerate(shapes)
        ]
        fallback = restore(state.children[0], ZeroRModel)
        if (
            len(inputs.columns) != len(expansion.features)
            or fallback.header.attributes != state.header.attributes
        ):
            raise ValueError("its parts have other attributes")
        target = Target(
            not state.header.class_attribute.is_nominal, *state.array("target", np.float64, 2).tolist()
        )
        return PerceptronModel(self, inputs, layers, target, fallback)

    def _expansion(self, header: Table) -> Expansion:
        return Expansion(header, "pairs as one" if self.expands_labels else "codes")

    def _sizes(self, expansion: Expansion) -> list[int]:
        """Of all layers from the inputs to the outputs, or of none if there are no inputs."""
        inputs, outputs = len(expansion.features), len(expansion.header.class_attribute.labels) or 1
        named = {"a": (inputs + outputs) // 2, "i": inputs, "o": outputs, "t": inputs + outputs}
        hidden = [
            named[word] if word in named else int(word)
            for word in self.hidden_layers.split(", ")
            if word != "0"
        ]
        return [inputs, *hidden, outputs] if inputs else []

    def _scales(self, prepared: Prepared) -> tuple[Inputs, Target]:
        """Columns run from -1 to 1. A missing value becomes 0, and so does a column that had no values."""
        inputs, (low, high) = prepared.inputs, prepared.extents
        is_known, column = low <= high, inputs.expansion.target
        low, high = np.where(is_known, low, 0), np.where(is_known, high, 0)
        centres, halves = (high + low) / 2, (high - low) / 2
        if self.scales_inputs:
            inputs = inputs.scaled(centres, np.where(halves > 0, halves, np.where(is_known, 1.0, np.inf)))
        target = Target(not inputs.expansion.header.class_attribute.is_nominal)
        if target.is_numeric and self.scales_class:
            target = Target(True, float(centres[column]), float(halves[column]))
        return inputs._replace(fillers=inputs.shifts), target

    def _trained(
        self, examples: Examples, sizes: list[int], target: Target, random: RandomState
    ) -> list[Floats]:
        held = (
            max(1, int(self.validation_percent / 100 * len(examples.weights)))
            if self.validation_percent
            else 0
        )
        held_out, training = (
            Examples(*(each[part] for each in examples)) for part in (np.s_[:held], np.s_[held:])
        )
        if not training.weights.any():
            raise NotNativeError(f"{self.name()} has no row with a class and some weight left to train on")
        first, rate = first_layers(sizes, random), self.learning_rate
        while True:
            with job("Training the network", self.epochs) as advance:
                schedule = Schedule(rate, self.momentum, self.decays)
                layers = Network(first, target).train(
                    training, held_out, schedule, self.epochs, self.patience, advance
                )
            if layers is not None:
                return layers
            if not self.restarts or rate <= TOLERANCE:
                raise DataError(f"{self.name()} diverges on this data", hint="lower -L or -M")
            rate /= 2


def _nodes_text(kind: str, nodes: list[str], sources: list[str], layer: Floats) -> list[str]:
    names = ["Threshold", *sources]
    return [
        f"{kind} {node}\n    Inputs    Weights\n"
        + "".join(
            f"    {name}    {java_double(weight)}\n" for name, weight in zip(names, weights, strict=True)
        )
        for node, weights in zip(nodes, layer.T.tolist(), strict=True)
    ]
