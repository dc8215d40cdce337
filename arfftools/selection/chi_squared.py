"""Ranking by the chi-squared statistic, which Weka has only as an add-on."""

from arfftools.core.table import Table
from arfftools.schemes.capabilities import Capabilities
from arfftools.selection.base import AttributeEvaluator, spreads_missing_option
from arfftools.selection.coding import class_position, coded, with_a_class
from arfftools.selection.text import missing_line
from arfftools_native.arrays import Floats
from arfftools_native.selection.contingency import chi_squares


class ChiSquaredAttributeEval(AttributeEvaluator):
    """Pearson's chi-squared statistic for an attribute against the class."""

    is_in_weka = False
    capabilities = Capabilities(weights="refused")
    examples = ("-M",)

    spreads_missing: bool = spreads_missing_option()

    def feature_merits(self, table: Table) -> Floats:
        codes, sizes = coded(with_a_class(table))
        found = chi_squares(codes, sizes, class_position(table), spread_missing=self.spreads_missing)
        return found[table.feature_indices]

    def describe(self, header: Table) -> str:
        return "\tChi-squared Ranking Filter\n" + missing_line(self.spreads_missing)
