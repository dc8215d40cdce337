"""The native twin of Weka's InfoGainAttributeEval."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from arfftools.core.progress import track
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Table
from arfftools.filters.cells import stored_columns
from arfftools.schemes.capabilities import Capabilities
from arfftools.selection.base import AttributeEvaluator, spreads_missing_option
from arfftools.selection.coding import with_a_class
from arfftools.selection.text import missing_line
from arfftools_native.arrays import Floats, Indices
from arfftools_native.columns.discretize import bin_indices, mdl_cuts
from arfftools_native.runtime.threads import parallel_map
from arfftools_native.selection.information_gain import information_gain

_ROWS_WORTH_THREADS = 5_000


class InfoGainAttributeEval(AttributeEvaluator):
    """The bits that an attribute tells about the class, on its own."""

    capabilities = Capabilities(weights="unlike Weka", sparse=True, weka_takes_unlabelled=False)
    examples = ("-M",)

    spreads_missing: bool = spreads_missing_option()

    def feature_merits(self, table: Table) -> Floats:
        return _information_gains(with_a_class(table), spreads_missing=self.spreads_missing)

    def describe(self, header: Table) -> str:
        return "\tInformation Gain Ranking Filter\n" + missing_line(self.spreads_missing)


@dataclass(frozen=True, eq=False)
class _Column:
    """An attribute's cells, with the class and weight of each."""

    index: int
    values: Floats
    classes: Indices
    weights: Floats


def _information_gains(table: Table, *, spreads_missing: bool) -> Floats:
    class_count = len(table.class_attribute.labels)

    def gain(column: _Column) -> float:
        attribute, codes = table.attributes[column.index], column.values
        code_count = len(attribute.labels)
        if attribute.is_numeric:
            (cuts,) = mdl_cuts(
                codes[:, np.newaxis], [0], column.classes, column.weights, class_count, penalty="candidates"
            )
            if not len(cuts) and (spreads_missing or not np.isnan(codes).any()):
                return 0.0  # As for most words of a text.
            codes, code_count = bin_indices(codes, cuts), len(cuts) + 1
        shape = (code_count, class_count)
        return information_gain(codes, column.classes, column.weights, shape, spread_missing=spreads_missing)

    share_out = parallel_map if len(table) >= _ROWS_WORTH_THREADS and not table.is_sparse else map
    gains = share_out(gain, _columns(table, class_count))
    return np.fromiter(track(gains, "Ranking attributes", len(table.feature_indices)), dtype=np.float64)


def _columns(table: Table, class_count: int) -> Iterator[_Column]:
    classes, features = table.class_values().astype(np.intp), table.feature_indices
    if not isinstance(table.values, SparseRows):
        yield from (_Column(index, table.column(index), classes, table.weights) for index in features)
        return
    # A sparse column's zeros stand as one heavy cell per class, so the work follows the non-zeros.
    sizes, totals = (np.bincount(classes, weights, class_count) for weights in (None, table.weights))
    for index, (rows, values) in zip(features, stored_columns(table.values, features), strict=True):
        own_classes, own_weights = classes[rows], table.weights[rows]
        with_zeros = np.flatnonzero(np.bincount(own_classes, minlength=class_count) < sizes)
        zero_weights = totals - np.bincount(own_classes, own_weights, class_count)
        yield _Column(
            index,
            np.append(values, np.zeros(len(with_zeros))),
            np.append(own_classes, with_zeros),
            np.append(own_weights, zero_weights[with_zeros]),
        )
