"""The native twin of Weka's CfsSubsetEval."""

import shlex
import sys
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from arfftools.core.errors import DataError
from arfftools.core.table import Table
from arfftools.schemes.capabilities import Capabilities, refuse_beyond
from arfftools.schemes.options import switch, value
from arfftools.selection.base import Judge, Subset, SubsetEvaluator, spreads_missing_option
from arfftools.selection.coding import class_position, coded, variables, with_a_class
from arfftools_native.arrays import Floats, Indices, Singles
from arfftools_native.selection.contingency import symmetric_uncertainties
from arfftools_native.selection.correlation import Variable
from arfftools_native.selection.subset_merit import merits_after
from arfftools_native.weka.sums import in_order

MAX_LABEL_PAIRS = 100_000_000


class CfsSubsetEval(SubsetEvaluator):
    """Prefers attributes that are correlated with the class, and not with each other."""

    capabilities = Capabilities(classes=("nominal", "numeric", "date"), weights="refused")
    examples = ("-M -L",)

    spreads_missing: bool = spreads_missing_option()
    adds_local: bool = switch("-L", "Do not add locally predictive attributes after the search", means=False)
    precomputes: bool = switch("-Z", "Weka works out all correlations first", inert=True)
    pool: int = value("-P", 1, "Weka's pool of threads", inert=True)
    threads: int = value("-E", 1, "Weka's threads; the native engine uses every core", inert=True)

    def judge(self, table: Table) -> Judge:
        table, target = with_a_class(table), class_position(table)
        if table.class_attribute.is_nominal:
            refuse_beyond(self.name(), table, sys.float_info.max)
            codes, sizes = coded(table)

            def uncertainties(column: int) -> Singles:
                _check_pairs(table, sizes, column)
                found = symmetric_uncertainties(codes, sizes, column, spread_missing=self.spreads_missing)
                return found if column == target else np.where(found == 0, np.float32(1), found)

            return _Judge(uncertainties, np.ones(len(sizes)), target, self.adds_local)
        columns = variables(self.name(), table, fills_labels=self.spreads_missing, averages_again=False)

        def correlations(column: int) -> Singles:
            found = [_correlation(each, columns[column], column == target) for each in columns]
            return np.array(found, np.float32)

        return _Judge(correlations, np.array(list(map(_deviation, columns))), target, self.adds_local)

    def describe(self, header: Table) -> str:
        return (
            "\tCFS Subset Evaluator\n"
            + "\tTreating missing values as a separate value\n" * (not self.spreads_missing)
            + "\tIncluding locally predictive attributes\n" * self.adds_local
        )


class _Judge(Judge):
    """An attribute's correlations with all others are worked out when it first joins a subset."""

    def __init__(
        self, correlations: Callable[[int], Singles], deviations: Floats, target: int, adds_local: bool
    ) -> None:
        self._correlations, self._deviations = cache(correlations), deviations
        self._target, self._adds_local = target, adds_local

    def merits(self, subset: Subset, changes: Sequence[int]) -> list[float]:
        members, with_class = np.array(sorted(subset), np.intp), self._correlations(self._target)
        found = merits_after(
            members, np.array(changes, np.intp), self._rows(subset), with_class, self._deviations
        )
        return list(found.tolist())

    def finished(self, subset: Subset) -> Subset:
        """Add each attribute that has no less to do with the class than with any that is chosen."""
        with_class, closest = self._correlations(self._target), self._rows(subset).max(axis=0, initial=0)
        for at in np.argsort(-with_class, kind="stable").tolist() if self._adds_local else ():
            if at != self._target and at not in subset and closest[at] <= with_class[at]:
                subset, closest = subset | {at}, np.maximum(closest, self._correlations(at))
        return subset

    def _rows(self, subset: Subset) -> Singles:
        rows = [self._correlations(at) for at in sorted(subset)]
        return np.array(rows, np.float32).reshape(len(rows), len(self._deviations))


def _check_pairs(table: Table, sizes: Indices, column: int) -> None:
    """Two attributes are compared by a table with a cell for each pair of labels."""
    other = int(np.where(np.arange(len(sizes)) == column, 0, sizes).argmax())
    if other != column and (pairs := int(sizes[column]) * int(sizes[other])) > MAX_LABEL_PAIRS:
        few, many = (table.attributes[at].name for at in sorted((column, other), key=sizes.__getitem__))
        raise DataError(
            f"CfsSubsetEval cannot compare {many!r} with {few!r}: they have {pairs:,} pairs of labels, "
            f"and the limit is {MAX_LABEL_PAIRS:,}",
            hint=f"if it is an identifier, add --ignore {shlex.quote(many)}",
        )


def _correlation(first: Variable, second: Variable, is_with_class: bool) -> float:
    """What never varies is no help with the class, and counts as a copy of any other attribute."""
    found, rows = np.abs(first.correlations(second)), len(first.values)
    if is_with_class:
        found *= np.outer(first.squares, second.squares) > 0
    if not (first.is_nominal or second.is_nominal):
        return float(found[0, 0])
    ones, others = (each.values.astype(np.intp) if each.is_nominal else 0 for each in (first, second))
    shares = np.bincount(ones * found.shape[1] + others, minlength=found.size) / rows
    return in_order(shares * found.ravel()) or float(not is_with_class)


def _deviation(variable: Variable) -> float:
    rows = len(variable.values)
    return float(np.sqrt(in_order(variable.counts / rows * (variable.squares / rows)))) or 1.0
