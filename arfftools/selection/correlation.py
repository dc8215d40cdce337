"""The native twin of Weka's CorrelationAttributeEval."""

import numpy as np

from arfftools.core.table import Table
from arfftools.schemes.capabilities import Capabilities
from arfftools.selection.base import AttributeEvaluator
from arfftools.selection.coding import class_position, variables, with_a_class
from arfftools_native.arrays import Floats
from arfftools_native.selection.correlation import Variable
from arfftools_native.weka.sums import in_order, sums_in_order


class CorrelationAttributeEval(AttributeEvaluator):
    """Pearson's correlation with the class, averaged over the labels of whichever is nominal."""

    capabilities = Capabilities(classes=("nominal", "numeric", "date"), weights="unlike Weka")

    def feature_merits(self, table: Table) -> Floats:
        columns = variables(self.name(), with_a_class(table), averages_again=True)
        return np.array([_merit(columns[at], columns[class_position(table)]) for at in table.feature_indices])

    def describe(self, header: Table) -> str:
        return "\tCorrelation Ranking Filter"


def _merit(attribute: Variable, target: Variable) -> float:
    found, rows = attribute.correlations(target), len(target.values)
    # Weka calls no lone number constant, and keeps the correlation that a constant's rounded mean leaves.
    is_constant = (attribute.values == attribute.values[0]).all() or not attribute.squares.all()
    if is_constant and (attribute.is_nominal or rows > 1):
        found = np.where(found == 1, 0.0, found)
    if target.is_nominal:
        found = sums_in_order(np.abs(found) * target.counts, 1)[:, None] / rows
    if attribute.is_nominal:
        return in_order(np.abs(found[:, 0]) * attribute.counts) / rows
    return float(found[0, 0])
