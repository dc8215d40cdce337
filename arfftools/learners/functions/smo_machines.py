"""The fitted machines of SMO, one for each pair of classes: their outputs, their text and their arrays."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from arfftools.core.fitted import Arrays, State
from arfftools.core.numbers import aligned_number, weka_number
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Attribute, Table
from arfftools.filters.cells import rows_of
from arfftools.learners.inputs import Values, rows_at
from arfftools.schemes.storage import stored_table, table_arrays
from arfftools_native.arrays import Floats, Indices, Int32s
from arfftools_native.columns.statistics import Rows
from arfftools_native.functions.dot_products import dot_products
from arfftools_native.functions.smo.similarity import Similarity, before_exp, is_linear
from arfftools_native.functions.smo.solver import Solution
from arfftools_native.weka.java_math import java_exps

_CELLS_PER_BLOCK = 250_000


@dataclass(frozen=True, eq=False)
class LinearMachines:
    """A row of `weights` and a bias for each."""

    weights: Floats
    biases: Floats

    def outputs(self, inputs: Values) -> Floats:
        """(rows, machines) margins, which are positive for a pair's second class."""
        return dot_products(self.weights, rows_of(inputs)).T - self.biases

    def texts(self, names: Sequence[str], class_place: int) -> Iterator[str]:
        for weights, bias in zip(self.weights, self.biases, strict=True):
            terms = [
                f"{aligned_number(weights[at], 12, 4)} * {names[at]}\n"
                for at in np.flatnonzero(weights).tolist()
            ]
            heading = "Machine linear: showing attribute weights, not support vectors.\n\n"
            yield heading + "   " * bool(terms) + " + ".join(terms) + _bias_text(bias)

    def arrays(self) -> Arrays:
        return {"planes": self.weights, "biases": self.biases}


@dataclass(frozen=True, eq=False)
class KernelMachines:
    """The machines share their support vectors. Each has the terms from one of `starts` to the next.

    A term is one of the `supports`, its signed multiplier, and its place among the pair's training rows.
    """

    kernel: Similarity
    supports: Values
    starts: Indices
    members: Int32s
    multipliers: Floats
    places: Indices
    biases: Floats

    def outputs(self, inputs: Values) -> Floats:
        """(rows, machines) margins, which are positive for a pair's second class."""
        (count, width), supports = inputs.shape, rows_of(self.supports)
        terms = Rows(self.multipliers, self.members, self.starts, len(self._lengths))
        size, out = 16 + _CELLS_PER_BLOCK // max(width, terms.width, 1), np.empty((count, len(self.biases)))
        for start in range(0, count, size):
            rows = np.arange(start, min(start + size, count))
            block = rows_at(inputs, rows)
            lengths = _squared_lengths(block)[:, np.newaxis]
            values = before_exp(self.kernel, dot_products(_dense(block), supports), lengths, self._lengths)
            out[rows] = dot_products(java_exps(values) if self.kernel.is_radial else values, terms)
        return out - self.biases

    def texts(self, names: Sequence[str], class_place: int) -> Iterator[str]:
        vectors = [_vector_text(row, class_place) for row in _dense_rows(self.supports)]
        for start, stop, bias in zip(self.starts, self.starts[1:], self.biases, strict=False):
            terms = start + self.places[start:stop].argsort()
            lines = "".join(_term_text(self.multipliers[at], vectors[self.members[at]]) for at in terms)
            yield f"{lines.removeprefix(' + ')}{_bias_text(bias)}\n\nNumber of support vectors: {len(terms)}"

    def arrays(self) -> Arrays:
        own = {name: getattr(self, name) for name in ("starts", "members", "multipliers", "places", "biases")}
        return {**own, **table_arrays(_as_table(self.supports))}

    @cached_property
    def _lengths(self) -> Floats:
        return _squared_lengths(self.supports)


Machines = LinearMachines | KernelMachines


def gathered(kernel: Similarity, inputs: Values, solved: Sequence[tuple[Indices, Solution]]) -> Machines:
    """The machines that were each solved for some rows of `inputs`."""
    biases = np.array([solution.bias for _, solution in solved])
    if is_linear(kernel):
        weights = np.zeros((len(solved), inputs.shape[1]))
        for plane, (_, solution) in zip(weights, solved, strict=True):
            plane[: len(solution.weights)] = solution.weights
        return LinearMachines(weights, biases)
    none = np.empty(0, np.intp)
    used, members = np.unique(
        np.concatenate([none, *(rows[each.supports] for rows, each in solved)]), return_inverse=True
    )
    return KernelMachines(
        kernel,
        rows_at(inputs, used),
        np.cumsum([0, *(len(solution.supports) for _, solution in solved)]),
        members.astype(np.int32),
        np.concatenate([np.empty(0), *(solution.weights for _, solution in solved)]),
        np.concatenate([none, *(solution.supports for _, solution in solved)]),
        biases,
    )


def restored_machines(kernel: Similarity, state: State, count: int, width: int) -> Machines:
    """From their `arrays`, which may be damaged."""
    biases = state.array("biases", np.float64, count)
    if is_linear(kernel):
        return LinearMachines(state.array("planes", np.float64, count, width), biases)
    supports = stored_table(replace(state, header=_as_table(np.empty((0, width)))))
    starts, members = state.array("starts", np.intp, count + 1), state.array("members", np.int32, None)
    if starts[0] or starts[-1] != len(members) or np.any(np.diff(starts) < 0):
        raise ValueError("its machines overlap")
    if np.any((members < 0) | (members >= len(supports))):
        raise ValueError("it lacks a support vector")
    terms = state.array("multipliers", np.float64, len(members)), state.array("places", np.intp, len(members))
    return KernelMachines(kernel, supports.values, starts, members, *terms, biases)


def _as_table(values: Values) -> Table:
    return Table([Attribute("input")] * values.shape[1], values, class_index=None)


def _dense(values: Values) -> Floats:
    return values.to_dense() if isinstance(values, SparseRows) else values


def _dense_rows(values: Values) -> Iterator[Floats]:
    if isinstance(values, SparseRows):
        return (values.take(np.array([row])).to_dense()[0] for row in range(values.shape[0]))
    return iter(values)


def _squared_lengths(values: Values) -> Floats:
    """`bincount` adds in order, as Weka does."""
    rows = rows_of(values)
    owners = np.arange(values.shape[0]).repeat(np.diff(rows.indptr))
    return np.bincount(owners, rows.data * rows.data, values.shape[0]).astype(np.float64)


def _vector_text(row: Floats, class_place: int) -> str:
    """Weka leaves a blank where the class stands."""
    words = ["0"] * len(row)
    for at in np.flatnonzero(row).tolist():
        words[at] = weka_number(row[at], 6)
    words.insert(class_place, "")
    return " ".join(words)


def _term_text(multiplier: float, vector: str) -> str:
    return f" {'+' if multiplier > 0 else '-'} {aligned_number(abs(multiplier), 12, 4)} * <{vector}> * X]\n"


def _bias_text(bias: float) -> str:
    return f" - {aligned_number(bias, 12, 4)}" if bias > 0 else f" + {aligned_number(-bias, 12, 4)}"
