"""What SMO fits: a machine for each pair of classes, whose votes or probabilities are pooled."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from arfftools.core.fitted import State
from arfftools.core.numbers import weka_number
from arfftools.core.table import Attribute, Table
from arfftools.learners.functions.smo_machines import Machines
from arfftools.learners.inputs import Inputs, Values
from arfftools.learners.native import NativeLearner, NativeModel
from arfftools_native.arrays import Floats, Indices
from arfftools_native.functions.smo.coupling import coupled


class SmoModel(NativeModel):
    """`pair_weights` is the weight of each pair's rows. A pair with none abstains, and has no calibrator.

    `counts` is each pair's kernel evaluations and cache hits, which only the text needs. It may be a function
    that works them out, by training again.
    """

    def __init__(
        self,
        learner: NativeLearner,
        inputs: Inputs,
        machines: Machines,
        pair_weights: Floats,
        calibrators: Sequence[NativeModel],
        counts: Indices | Callable[[], Indices],
        *,
        kernel_text: str,
        scaling_text: str,
    ) -> None:
        super().__init__(learner, inputs.expansion.header)
        self.inputs, self.machines, self.pair_weights, self.calibrators = (
            inputs,
            machines,
            pair_weights,
            calibrators,
        )
        self._counts, self._kernel_text, self._scaling_text = counts, kernel_text, scaling_text

    @property
    def counts(self) -> Indices:
        if callable(counts := self._counts):
            self._counts = counts = counts()
        return counts

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_counts": self.counts}  # A copy should not carry the training rows.

    def outputs(self, table: Table) -> Floats:
        return self.inputs.in_blocks(self._pooled, table, sparse=True, wide=len(self.pair_weights))

    def _pooled(self, inputs: Values) -> Floats:
        rows, classes, voters = (
            inputs.shape[0],
            len(self.header.class_attribute.labels),
            np.flatnonzero(self.pair_weights),
        )
        if classes == 1:
            return np.ones((rows, 1))
        margins = self.machines.outputs(inputs)
        if not self.calibrators:
            first, second = np.array(list(combinations(range(classes), 2)))[voters].T
            votes = np.where(margins[:, voters] > 0, second, first) + classes * np.arange(rows)[:, np.newaxis]
            return np.bincount(votes.ravel(), minlength=rows * classes).reshape(rows, classes) / len(voters)
        firsts = np.zeros_like(margins)
        for pair, calibrator in zip(voters, self.calibrators, strict=True):
            shares = calibrator.outputs(
                margin_table(calibrator.header.class_attribute.labels, margins[:, pair])
            )
            firsts[:, pair] = shares[:, 0]
        return shares if classes == 2 else coupled(firsts, self.pair_weights, classes)

    def describe(self) -> str:
        names = [self._scaling_text + name for name in self.inputs.names()]
        pairs, calibrators = combinations(self.header.class_attribute.labels, 2), iter(self.calibrators)
        bodies = self.machines.texts(names, self.inputs.expansion.target)
        parts = ["SMO", f"Kernel used:\n  {self._kernel_text}"]
        for (first, second), body, weight, counts in zip(
            pairs, bodies, self.pair_weights, self.counts.tolist(), strict=True
        ):
            parts.append(f"Classifier for classes: {first}, {second}")
            if not weight:
                parts.append("BinarySMO: No model built yet.\n")
                parts += ["No calibration model has been fit.\n"] * bool(self.calibrators)
                continue
            parts += ["BinarySMO", body, _counts_text(*counts)]
            if self.calibrators:
                parts.append(f"Calibration model fit to the output:\n{next(calibrators).describe()}")
        return "\n\n".join([*parts, ""])

    def state(self) -> State:
        own = {"pair_weights": self.pair_weights, "counts": self.counts}
        return self.state_with(
            arrays={**self.machines.arrays(), **own, **self.inputs.arrays()}, children=self.calibrators
        )


def margin_table(
    labels: Sequence[str], margins: Floats, classes: Floats | None = None, weights: Floats | None = None
) -> Table:
    """What a calibrator sees: one machine's outputs, and which of its two labels each row has."""
    values = np.column_stack((margins, np.full(len(margins), np.nan) if classes is None else classes))
    return Table([Attribute("pred"), Attribute.nominal("class", labels)], values, weights=weights)


def _counts_text(evaluations: int, hits: int) -> str:
    text = f"Number of kernel evaluations: {evaluations}"
    if evaluations <= 0 or hits < 0:
        return text
    return f"{text} ({weka_number((1 - evaluations / (hits + evaluations)) * 100, 3)}% cached)"
