"""The native twin of Weka's SMO."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np

from arfftools.core.errors import DataError, UsageError
from arfftools.core.fitted import State
from arfftools.core.progress import track
from arfftools.core.scheme import CLASSIFIER, KERNEL, NotNativeError
from arfftools.core.sparse import SparseRows, as_sparse
from arfftools.filters.cells import rows_of
from arfftools.learners.functions.kernels import PolyKernel, RBFKernel
from arfftools.learners.functions.smo_machines import Machines, gathered, restored_machines
from arfftools.learners.functions.smo_model import SmoModel, margin_table
from arfftools.learners.inputs import Expansion, Inputs, Prepared, Values, rows_at
from arfftools.learners.native import Fitter, NativeLearner, NativeModel
from arfftools.learners.training import Bag, TrainingData
from arfftools.prepare.folds import CrossValidationFolds
from arfftools.schemes.capabilities import MAX_DENSE_CELLS, Capabilities, check_fillable
from arfftools.schemes.options import choice, nested, switch, value
from arfftools.schemes.storage import restore
from arfftools_native.arrays import Floats, Indices
from arfftools_native.functions.smo.similarity import cache_fits, is_linear
from arfftools_native.functions.smo.solver import Settings, Solution, solve
from arfftools_native.runtime.threads import parallel_map
from arfftools_native.weka.java_random import seeded, shuffled
from arfftools_native.weka.sums import in_order

MAX_CLASSES = 1_000

_SCALING_TEXTS = {"normalize": "(normalized) ", "standardize": "(standardized) ", "none": ""}
_SPARSE_SHARE = 0.08  # With fewer cells than this that are not 0, sparse rows are the quicker form.
_CELLS_WORTH_THREADS = 4_000  # In a pair. With fewer, its time goes to Python, where threads take turns.


class _Pair(NamedTuple):
    """Rows of two classes, in training order, with -1 for the first class and 1 for the second."""

    labels: Sequence[str]
    rows: Indices
    signs: Floats
    weights: Floats

    def take(self, places: Indices) -> _Pair:
        return _Pair(self.labels, self.rows[places], self.signs[places], self.weights[places])


class SMO(NativeLearner):
    """Support vector machines, one for each pair of classes."""

    capabilities = Capabilities(attributes=("nominal", "numeric"), sparse=True, fewest_rows=1)
    cells_worth_threads = 10_000
    examples = (
        *("-M", "-C 5 -N 1 -L 0.01 -W 7", "-K RBFKernel", '-K "PolyKernel -E 2 -L"'),
        '-M -V 3 -K "RBFKernel -G 2 -C 101"',
    )

    complexity: float = value(
        "-C", 1.0, "The cost of errors; larger fits the training rows more closely", above=0
    )
    tolerance: float = value("-L", 0.001, "How far from the optimum training may stop", above=0)
    epsilon: float = value("-P", 1e-12, "The smallest step that counts", above=0)
    scaling: str = choice(
        "-N",
        {"0": "normalize", "1": "standardize", "2": "none"},
        "normalize",
        "Scale the attributes to run from 0 to 1 (0), standardise them (1), or leave them (2)",
    )
    calibrates: bool = switch("-M", "Give probabilities instead of shares of the votes")
    calibration_folds: int = value(
        "-V", -1, "Under -M, folds for held-out outputs, or -1 to use the training rows'"
    )
    seed: int = value("-W", 1, "The seed for the order of the rows")
    kernel: PolyKernel | RBFKernel = nested("-K", KERNEL, "PolyKernel", "The kernel")
    calibrator: NativeLearner = nested(
        "-calibrator", CLASSIFIER, "Logistic", "Under -M, what turns outputs into probabilities"
    )

    def check(self) -> None:
        if self.calibrates and self.calibration_folds == 1:
            raise UsageError(
                "SMO -V needs at least 2 folds", hint="or leave it out, to use the training rows"
            )

    def fitter(self, data: TrainingData) -> Fitter:
        expansion, classes = Expansion(data.header, "pairs as one"), len(data.header.class_attribute.labels)
        if classes > MAX_CLASSES or classes * (classes - 1) // 2 * expansion.width > MAX_DENSE_CELLS:
            raise DataError(
                f"SMO would need {classes * (classes - 1) // 2:,} machines of {expansion.width - 1:,} inputs",
                hint="it has one for each pair of classes; choose another class with -c, or another scheme",
            )
        if not cache_fits(len(data.table), self.kernel.cache_size):
            raise NotNativeError(
                "the kernel's cache is too small for the native SMO", hint="raise the kernel's -C"
            )
        return partial(self._fit, expansion, self._in_best_form(data, expansion), data)

    def restored(self, state: State) -> SmoModel:
        inputs = Inputs.restored(Expansion(state.header, "pairs as one"), state)
        classes = len(state.header.class_attribute.labels)
        count = classes * (classes - 1) // 2
        machines = restored_machines(self.kernel.similarity(), state, count, len(inputs.columns))
        weights, counts = (
            state.array("pair_weights", np.float64, count),
            state.array("counts", np.intp, count, 2),
        )
        calibrators = [restore(child, NativeModel) for child in state.children]  # type: ignore[type-abstract]
        if (
            not classes
            or (count and not weights.any())
            or len(calibrators) != self.calibrates * np.count_nonzero(weights)
        ):
            raise ValueError("it lacks a machine or a calibrator")
        for header in (calibrator.header for calibrator in calibrators):
            if [len(each.labels) for each in header.attributes] != [0, 2] or header.class_index != 1:
                raise ValueError("a calibrator has other attributes")
        return SmoModel(self, inputs, machines, weights, calibrators, counts, **self._texts())

    def _texts(self) -> dict[str, str]:
        return {"kernel_text": self.kernel.describe(), "scaling_text": _SCALING_TEXTS[self.scaling]}

    def _in_best_form(self, data: TrainingData, expansion: Expansion) -> Values:
        """Dense or sparse rows give the same bits."""
        values, cells = data.table.values, len(data.table) * expansion.width
        if self.scaling == "standardize":
            check_fillable(self.name(), data.table)
            expansion.check_size(self.name(), len(data.table))
            return data.sample.values
        if expansion.width * _SPARSE_SHARE > 2:
            stored = len(values.data) if isinstance(values, SparseRows) else 8 * np.count_nonzero(values[::8])
            is_large = cells > MAX_DENSE_CELLS and (data.table.is_sparse or expansion.spreads)
            if stored < _SPARSE_SHARE * cells or is_large:
                return as_sparse(values)
        return data.sample.values

    def _fit(
        self, expansion: Expansion, values: Values, data: TrainingData, bag: Bag, *, counts: bool = False
    ) -> SmoModel:
        bag = data.labelled(bag)
        if not len(bag := bag.take(bag.weights > 0)):
            raise DataError("SMO needs at least one row that has a class and a weight above 0")
        prepared = Prepared(self.name(), expansion, rows_at(values, bag.rows), bag.weights, fill="modes")
        inputs = self._scaled(prepared)
        points, kernel = inputs.of_cells(prepared.cells), self.kernel.similarity()
        pairs = self._pairs(data.header.class_attribute.labels, data.targets[bag.rows], bag.weights)

        def train(pair: _Pair) -> tuple[Solution, NativeModel | None]:
            solution = self._solved(points, pair, counts=counts)
            calibrates = self.calibrates and len(pair.rows) and not counts
            return solution, self._calibrator(points, pair, solution) if calibrates else None

        cells = 2 * len(bag) * expansion.width / len(data.header.class_attribute.labels)
        share_out = parallel_map if cells * (1 if is_linear(kernel) else 4) > _CELLS_WORTH_THREADS else map
        trained = list(
            track(share_out(train, pairs), "Training a machine for each pair of classes", len(pairs))
        )
        solutions = [solution for solution, _ in trained]
        return SmoModel(
            self,
            inputs,
            gathered(
                kernel, points, [(pair.rows, each) for pair, each in zip(pairs, solutions, strict=True)]
            ),
            np.array([in_order(pair.weights) for pair in pairs], np.float64),
            [calibrator for _, calibrator in trained if calibrator is not None],
            np.array([solution.counts for solution in solutions], np.intp).reshape(-1, 2)
            if counts or kernel.is_radial
            else lambda: self._fit(expansion, values, data, bag, counts=True).counts,
            **self._texts(),
        )

    def _scaled(self, prepared: Prepared) -> Inputs:
        if self.scaling == "standardize":
            deviations = prepared.moments.deviations
            return prepared.inputs.scaled(prepared.moments.means, np.where(deviations > 0, deviations, 1.0))
        if self.scaling == "normalize":
            low, high = prepared.extents
            return prepared.inputs.scaled(low, np.where(high > low, high - low, np.inf))
        return prepared.inputs

    def _pairs(self, labels: Sequence[str], classes: Floats, weights: Floats) -> list[_Pair]:
        """One generator shuffles them all."""
        members, random = (
            [np.flatnonzero(classes == label) for label in range(len(labels))],
            seeded(self.seed),
        )
        pairs = []
        for first, second in combinations(range(len(labels)), 2):
            rows = shuffled(np.concatenate((members[first], members[second])), random)
            pairs.append(
                _Pair(
                    (labels[first], labels[second]),
                    rows,
                    np.where(classes[rows] == first, -1.0, 1.0),
                    weights[rows],
                )
            )
        return pairs

    def _solved(self, points: Values, pair: _Pair, *, counts: bool = False) -> Solution:
        total = pair.signs.sum()
        if abs(total) == len(pair.signs):  # With one class only, the machine always votes for it.
            return Solution(np.empty(0), np.empty(0, np.intp), -float(np.sign(total)), (-1, -1))
        settings = Settings(self.kernel.similarity(), self.kernel.cache_size, self.tolerance, self.epsilon)
        solution = solve(
            rows_of(rows_at(points, pair.rows)),
            pair.signs,
            self.complexity * pair.weights,
            settings,
            counts=counts,
        )
        if not np.isfinite(solution.bias):
            raise DataError(
                "SMO's sums overflow on this data", hint="scale the attributes with -N 0, or lower -C"
            )
        return solution

    def _calibrator(self, points: Values, pair: _Pair, solution: Solution) -> NativeModel:
        def margins(machine: Machines, rows: Indices) -> Floats:
            return machine.outputs(rows_at(points, rows))[:, 0]

        kernel, is_second = self.kernel.similarity(), (pair.signs + 1) / 2
        if self.calibration_folds <= 0:
            order, found = (
                np.arange(len(pair.rows)),
                margins(gathered(kernel, points, [(pair.rows, solution)]), pair.rows),
            )
        else:
            classes = margin_table(pair.labels, is_second, is_second)
            folds = list(
                CrossValidationFolds(classes, min(self.calibration_folds, len(classes)), seed=self.seed)
            )
            parts = [pair.take(fold.train) for fold in folds]
            machines = (gathered(kernel, points, [(part.rows, self._solved(points, part))]) for part in parts)
            order = np.concatenate([fold.test for fold in folds])
            found = np.concatenate(
                [margins(each, pair.rows[fold.test]) for each, fold in zip(machines, folds, strict=True)]
            )
        data = TrainingData(margin_table(pair.labels, found, is_second[order], pair.weights[order]))
        return self.calibrator.prepared(data)(data.bag())
