"""The one training contract: data that is prepared once, and bags of its rows that are each fitted."""

from __future__ import annotations

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, TypeVar

import numpy as np

from arfftools.core.errors import DataError
from arfftools.core.sparse import SparseRows, stored_cells, taken_rows, without_zeros
from arfftools.core.table import Table, label_counts
from arfftools.schemes.capabilities import check_labels
from arfftools_native.arrays import Flags, Floats, Indices, StoredCells
from arfftools_native.sample import Sample, flags_of

T = TypeVar("T")

_TABLES_KEPT = 2  # The one that is being finished, and the one that other threads have begun.
_CHEAP_CELLS = 200_000


@dataclass(frozen=True, eq=False)
class Bag:
    """What one fit learns from: positions in the data, in training order, and a weight for each.

    Rows may repeat, and may lack a class. `seed`, unless it is None, replaces the scheme's own.
    """

    rows: Indices
    weights: Floats
    seed: int | None = None

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, entries: Indices | Flags) -> Bag:
        return replace(self, rows=self.rows[entries], weights=self.weights[entries])

    def seed_or(self, own: int) -> int:
        return own if self.seed is None else self.seed


class TrainingData:
    """A checked table, dense or sparse, with either kind of class, and what all fits to its rows can share.

    The folds of a cross-validation and the members of an ensemble are bags of one `TrainingData`. Its models
    are never printed if it is `for_folds`.
    """

    def __init__(self, table: Table, *, for_folds: bool = False) -> None:
        check_weights(table)
        check_labels(table, range(len(table.attributes)))
        if isinstance(table.values, SparseRows) and not table.values.data.all():
            table = table.replace(values=without_zeros(table.values))  # Weka stores no minus zero.
        self.table, self.header, self.for_folds = table, table.header(), for_folds
        self.targets: Floats = np.ascontiguousarray(table.class_values())
        self.has_class: Flags = ~np.isnan(self.targets)
        self._all_have_class, self._is_unweighted = (
            bool(self.has_class.all()),
            bool((table.weights == 1).all()),
        )
        self._shared: dict[Callable[..., Any], Any] = {}
        self._lock = threading.RLock()

    @cached_property
    def sample(self) -> Sample:
        """The table as dense kernels take it, with sparse rows filled in."""
        return self._sample(self.table.to_numpy(), None)

    @cached_property
    def lean_sample(self) -> Sample:
        """`sample` for kernels that also take sparse rows, which it keeps unless filling them in is cheap."""
        values = self.table.values
        if not isinstance(values, SparseRows) or math.prod(values.shape) < _CHEAP_CELLS + 4 * len(
            values.data
        ):
            return self.sample
        return self._sample(np.empty((len(self.table), 0)), stored_cells(values))

    def _sample(self, values: Floats, stored: StoredCells | None) -> Sample:
        table, target = self.table, self.table.class_attribute
        labels = np.where(self.has_class & target.is_nominal, self.targets, 0).astype(np.uint32)
        return Sample(values, labels, table.weights, len(target.labels), *columns_of(table), stored)

    def shared(self, prepare: Callable[[TrainingData], T]) -> T:
        """`prepare(self)`, worked out once for all the schemes and threads that ask for it."""
        with self._lock:
            if prepare not in self._shared:
                self._shared[prepare] = prepare(self)
            found: T = self._shared[prepare]
            return found

    def bag(self, rows: Indices | None = None) -> Bag:
        """These rows, or all, with their own weights."""
        if rows is None:
            return Bag(np.arange(len(self.table)), self.table.weights)
        if self._is_unweighted and len(rows) <= len(self.table):
            return Bag(rows, self.table.weights[: len(rows)])
        return Bag(rows, self.table.weights[rows])

    def labelled(self, bag: Bag) -> Bag:
        """`bag` without the rows that lack a class."""
        return bag if self._all_have_class else bag.take(self.has_class[bag.rows])

    def table_of(self, bag: Bag) -> Table:
        """A copy of the rows of `bag`, with its weights."""
        return self.table.replace(values=taken_rows(self.table.values, bag.rows), weights=bag.weights)

    def is_plain(self, bag: Bag) -> bool:
        """Whether `bag` holds each row at most once, and with its own weight."""
        is_distinct = np.count_nonzero(flags_of(bag.rows, len(self.table))) == len(bag)
        return is_distinct and not np.count_nonzero(bag.weights != self.bag(bag.rows).weights)


def row_blocks(table: Table, size: int) -> list[Indices]:
    """The positions of all the rows, `size` at a time."""
    return [np.arange(start, min(start + size, len(table))) for start in range(0, len(table), size)]


def _new_fold_data(table: Table) -> TrainingData:
    return TrainingData(table, for_folds=True)


_fold_data: ContextVar[Callable[[Table], TrainingData]] = ContextVar("fold_data", default=_new_fold_data)


def data_for_folds(table: Table) -> TrainingData:
    return _fold_data.get()(table)


@contextmanager
def keeping_fold_data() -> Iterator[None]:
    """Inside this block, cross-validations of one table share its checks and sorting. It must not change."""
    token = _fold_data.set(lru_cache(_TABLES_KEPT)(_new_fold_data))
    try:
        yield
    finally:
        _fold_data.reset(token)


def columns_of(header: Table) -> tuple[Indices, Indices]:
    """Each attribute's number of labels (0 unless it is nominal), and the positions of all but the class."""
    return label_counts(header), np.array(header.feature_indices, np.intp)


def check_weights(table: Table) -> None:
    if len(table) and not 0 <= table.weights.min() <= table.weights.sum() < np.inf:
        raise DataError("row weights must be finite, and none may be negative")
