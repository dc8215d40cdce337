"""Ranking attributes by what each says about the class."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from arfftools.core.errors import DataError, UsageError
from arfftools.core.learning import Engine
from arfftools.core.progress import job, track
from arfftools.core.refused_columns import naming_columns, refuse_types
from arfftools.core.scheme import NotNativeError, Options, Scheme
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Data, Table
from arfftools.filters.base import labelled_rows, nominal_class
from arfftools.filters.cells import stored_columns
from arfftools.formats.frames import as_table
from arfftools_native.arrays import Floats, Indices
from arfftools_native.columns.discretize import bin_indices, mdl_cuts
from arfftools_native.runtime.threads import parallel_map
from arfftools_native.selection.information_gain import information_gain
from arfftools_native.weka.sort import sorted_like_weka

INFORMATION_GAIN = "InfoGainAttributeEval"
_ROWS_WORTH_THREADS = 5_000


@dataclass(frozen=True)
class RankedAttribute:
    """`index` counts from 0."""

    index: int
    name: str
    merit: float


@dataclass(frozen=True)
class Ranking:
    """Every attribute but the class, best first, in the order of Weka's Ranker."""

    attributes: tuple[RankedAttribute, ...]
    evaluator: str
    engine: Engine


def rank_attributes(
    table: Data, evaluator: str = INFORMATION_GAIN, *, engine: Engine | None = None
) -> Ranking:
    """Score each attribute on its own: by default its information gain about the class, in bits.

    Any other of Weka's attribute evaluators, such as "ReliefFAttributeEval -K 5", runs in Weka.
    """
    if engine not in (None, "native", "weka"):
        raise UsageError(f"ranking runs on the native or weka engine, not {engine!r}")
    table = labelled_rows(as_table(table, labelled=True))
    if len(table) == 0:
        raise DataError(f"no row has a value for the class {table.class_attribute.name!r}")
    scheme = Scheme.parse(evaluator)
    with naming_columns(table):
        merits, used = _merits(table, scheme, engine)
    features = table.feature_indices
    rising = sorted_like_weka(merits[:, np.newaxis], np.arange(len(merits)), np.zeros(1, np.intp))
    ranked = (
        RankedAttribute(features[place], table.attributes[features[place]].name, float(merits[place]))
        for place in rising[::-1]
    )
    return Ranking(tuple(ranked), str(scheme), used)


def _merits(table: Table, scheme: Scheme, engine: Engine | None) -> tuple[Floats, Engine]:
    if engine != "weka":
        try:
            return _information_gains(table, scheme), "native"
        except NotNativeError:
            if engine == "native":
                raise
    from arfftools.bridge.ranking import weka_merits

    with job(f"Running {scheme.short_name} in Weka"):
        return weka_merits(scheme, table), "weka"


@dataclass(frozen=True, eq=False)
class _Column:
    """An attribute's cells, with the class and weight of each."""

    index: int
    values: Floats
    classes: Indices
    weights: Floats


def _information_gains(table: Table, scheme: Scheme) -> Floats:
    if not scheme.is_named(f"weka.attributeSelection.{INFORMATION_GAIN}"):
        raise NotNativeError(f"there is no native evaluator {scheme.name}", hint="use --engine weka")
    options = Options(scheme)
    spreads_missing = not options.flag("-M")
    options.finish()
    class_count = len(nominal_class(table, "information gain").labels)
    refuse_types(INFORMATION_GAIN, table)

    def gain(column: _Column) -> float:
        attribute, codes = table.attributes[column.index], column.values
        code_count = len(attribute.labels)
        if attribute.is_numeric:
            (cuts,) = mdl_cuts(
                codes[:, np.newaxis], [0], column.classes, column.weights, class_count, penalty="candidates"
            )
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
