"""What the native classifiers share: checking tables, fitting folds on all cores, predicting in blocks."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import ClassVar

import numpy as np

from arfftools.core.errors import DataError
from arfftools.core.learning import Fold, Learner
from arfftools.core.progress import job
from arfftools.core.refused_columns import refuse_types
from arfftools.core.scheme import NotNativeError, Options, Scheme
from arfftools.core.table import Attribute, Table
from arfftools.formats.frames import fits_frames
from arfftools.learners.base import FittedModel
from arfftools_native.arrays import Flags, Floats, Indices
from arfftools_native.runtime.threads import parallel_map
from arfftools_native.sample import Sample

MAX_DENSE_CELLS = 250_000_000
_CELLS_PER_BLOCK = 4_000_000
_FOLDS_PER_BATCH = 128


class NativeModel(FittedModel):
    """A model that predicts from dense rows of its header's values."""

    def __init__(self, header: Table, scheme: str) -> None:
        super().__init__(header, scheme, "native")

    @abstractmethod
    def predictor(self) -> Callable[[Floats], Floats]:
        """The function that gives distributions for the successive blocks of one table's checked values."""

    def _distribution(self, table: Table) -> Floats:
        predict, parts = self.predictor(), []
        for block in _blocks(table):
            values = block.to_numpy()
            check_labels(table.attributes, values, table.feature_indices)
            parts.append(predict(values))
        return parts[0] if len(parts) == 1 else np.concatenate(parts)


# From distinct rows that have a class, and the same rows with those that have none, to a model.
Fitter = Callable[[Indices, Indices], NativeModel]


class NativeLearner(Learner):
    """A learner for numeric and nominal attributes."""

    takes_dates: ClassVar[bool] = True
    takes_numeric_class: ClassVar[bool] = False
    # The folds of a smaller table spend so much of their time in Python that threads only take turns.
    cells_worth_threads: ClassVar[int] = 20_000

    def __init__(self, scheme: Scheme) -> None:
        super().__init__(str(scheme), "native")
        self._name = scheme.short_name
        options = Options(scheme)
        self.take_options(options)
        options.finish()

    @abstractmethod
    def take_options(self, options: Options) -> None:
        """Take the options that this learner has. Any that are left send the job to Weka."""

    @abstractmethod
    def fitter(self, header: Table, sample: Sample, *, for_folds: bool) -> Fitter:
        """Do the work that all fits to rows of `sample` share."""

    @fits_frames(labelled=True)
    def fit(self, table: Table) -> NativeModel:
        with job(f"Fitting {self._name}"):
            sample, has_class = self._sample(table)
            fit, rows = self.fitter(table.header(), sample, for_folds=False), np.arange(len(table))
            return fit(rows if has_class.all() else rows[has_class], rows)

    def fold_distributions(self, table: Table, folds: Iterable[Fold]) -> Iterator[Floats]:
        sample, has_class = self._sample(table)
        fit, positions = self.fitter(table.header(), sample, for_folds=True), np.arange(len(table))

        def distribution(fold: Fold) -> Floats:
            rows = positions[fold.train]
            if np.bincount(rows).max(initial=0) > 1:  # A row can have only one place in a shared sort.
                return self.fit(table.take(rows)).distribution(table.take(fold.test))
            return fit(rows[has_class[rows]], rows).predictor()(sample.values.take(fold.test, axis=0))

        if sample.values.size < self.cells_worth_threads:
            return map(distribution, folds)
        # In batches, so that leave-one-out never holds all its training sets at once.
        waiting = iter(folds)
        batches = iter(lambda: list(islice(waiting, _FOLDS_PER_BATCH)), [])
        return chain.from_iterable(parallel_map(distribution, batch) for batch in batches)

    def _sample(self, table: Table) -> tuple[Sample, Flags]:
        self._check_types(table)
        if table.is_sparse and len(table) * len(table.attributes) > MAX_DENSE_CELLS:
            raise NotNativeError(
                f"the native {self._name} would need {len(table) * len(table.attributes) / 2**27:,.1f} GiB "
                "to fill in this sparse data",
                hint="use fewer attributes, or a scheme of Weka's",
            )
        check_weights(table)
        values, is_nominal = table.to_numpy(), table.class_attribute.is_nominal
        check_labels(table.attributes, values, range(len(table.attributes)))
        classes = np.ascontiguousarray(table.class_values())
        has_class = ~np.isnan(classes)
        labels = np.where(has_class & is_nominal, classes, 0).astype(np.uint32)
        sample = Sample(values, labels, table.weights, len(table.class_attribute.labels), *columns_of(table))
        return sample, has_class

    def _check_types(self, table: Table) -> None:
        target = table.class_attribute
        if self.takes_numeric_class and target.type == "date":
            raise NotNativeError(f"the native {self._name} cannot predict dates", hint="use --engine weka")
        if not (target.is_nominal or (self.takes_numeric_class and target.is_numeric)):
            to_nominal = "StringToNominal" if target.type == "string" else "NumericToNominal"
            raise DataError(
                f"{self._name} needs a nominal class, but {target.name!r} is {target.type}",
                hint=f"choose another class with -c, or convert it with the {to_nominal} filter",
            )
        if target.is_nominal and not target.labels:
            raise DataError(f"the class {target.name!r} declares no labels")
        refuse_types(self._name, table, ["string", "relational"] + ["date"] * (not self.takes_dates))


def columns_of(header: Table) -> tuple[Indices, Indices]:
    """Each attribute's number of labels (0 unless it is nominal), and the positions of all but the class."""
    arity = [len(attribute.labels) if attribute.is_nominal else 0 for attribute in header.attributes]
    return np.array(arity, np.intp), np.array(header.feature_indices, np.intp)


def _blocks(table: Table) -> Iterator[Table]:
    """A dense table whole, and a sparse one in parts that are small when filled in."""
    size = max(1, _CELLS_PER_BLOCK // len(table.attributes))
    if not table.is_sparse or len(table) <= size:
        yield table
        return
    for start in range(0, len(table), size):
        yield table.take(np.arange(start, min(start + size, len(table))))


def check_weights(table: Table) -> None:
    if len(table) and not 0 <= table.weights.min() <= table.weights.sum() < np.inf:
        raise DataError("row weights must be finite, and none may be negative")


def check_labels(attributes: Sequence[Attribute], values: Floats, columns: Sequence[int]) -> None:
    """Kernels index with nominal values, and a table that was built in a program may hold anything."""
    nominal = [column for column in columns if attributes[column].is_nominal]
    if not nominal:
        return
    arity, size = (
        np.array([len(attributes[column].labels) for column in nominal], float),
        1 + 50_000 // len(nominal),
    )
    for start in range(0, len(values), size):
        codes = values[start : start + size].take(nominal, axis=1)
        if (unfit := (codes < 0) | (codes >= arity) | (codes > np.floor(codes))).any():
            row, index = np.argwhere(unfit)[0]
            raise DataError(
                f"{codes[row, index]:g} is not the index of one of the {arity[index]:g} labels of attribute "
                f"{attributes[nominal[index]].name!r}"
            )


def too_large(name: str, attribute: Attribute) -> DataError:
    return DataError(
        f"{name} cannot use attribute {attribute.name!r}, whose values are infinite or too large",
        hint="make those values missing, or drop the attribute",
    )
