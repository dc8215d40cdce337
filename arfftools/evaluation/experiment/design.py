"""An experiment's data sets, and how their rows are divided."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from arfftools.core.errors import UsageError
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Table
from arfftools.evaluation.protocols import Groups, Protocol, cross_validation, one_fold, percentage_split
from arfftools.prepare.folds import stratified_split_fold
from arfftools_native.arrays import Floats


@dataclass(frozen=True, eq=False)
class DataSet:
    """A table, and all else about it that decides a score. `positive` is a label's index."""

    table: Table
    positive: int = 0
    groups: Groups | None = None
    costs: Floats | None = None

    @property
    def cell_count(self) -> int:
        return len(self.table) * len(self.table.attributes)

    @cached_property
    def digest(self) -> str:
        extras = (self.groups.numbers if self.groups else None, self.costs)
        parts = (
            _table_digest(self.table),
            self.positive,
            *(each is not None and each.tobytes() for each in extras),
        )
        return hashlib.sha256(repr(parts).encode()).hexdigest()


@dataclass(frozen=True)
class Design:
    """One run for each of `seeds`: a cross-validation or, with `split`, one fold that trains on that percent.

    `sizes` are the percentages of the training rows, below 100, at which a learning curve is measured.
    """

    seeds: range
    folds: int = 10
    split: float | None = None
    sizes: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        if not self.seeds or (self.split is None and self.folds < 2):
            raise UsageError("an experiment needs at least 1 run and 2 folds")
        if self.split is not None and not 0 < self.split < 100:
            raise UsageError(f"the percentage to train on must lie between 0 and 100, not {self.split:g}")

    def protocol(self, data: DataSet, seed: int) -> Protocol:
        if self.split is None:
            drawn = cross_validation(data.table, self.folds, seed=seed, group=data.groups)
        elif data.groups:
            drawn = percentage_split(data.table, self.split, seed=seed, group=data.groups)
        else:
            drawn = one_fold(data.table, stratified_split_fold(data.table, self.split, seed=seed), str(self))
        return drawn.with_costs(data.costs)

    def __str__(self) -> str:
        if self.split is None:
            return f"{len(self.seeds):,} x {self.folds:,}-fold cross-validation"
        return f"{len(self.seeds):,} x a random split that trains on {self.split:g}%"


def _table_digest(table: Table) -> str:
    """A hash of everything in a table that a learner can see."""
    digest = hashlib.sha256(repr((table.attributes, table.class_index, table.is_sparse, len(table))).encode())
    values = table.values
    arrays = (values.data, values.indices, values.indptr) if isinstance(values, SparseRows) else (values,)
    for array in (*arrays, table.weights):
        digest.update(np.ascontiguousarray(array).ravel().data)
    for attribute in table.attributes:
        for bag in attribute.bags:
            digest.update(_table_digest(bag).encode())
    return digest.hexdigest()
