"""The native twin of Weka's GainRatioAttributeEval."""

from arfftools.core.table import Table
from arfftools.schemes.capabilities import Capabilities
from arfftools.selection.base import AttributeEvaluator, spreads_missing_option
from arfftools.selection.coding import class_position, coded, with_a_class
from arfftools.selection.text import missing_line
from arfftools_native.arrays import Floats
from arfftools_native.selection.contingency import gain_ratios


class GainRatioAttributeEval(AttributeEvaluator):
    """An attribute's information gain, as a share of the information in the attribute itself."""

    capabilities = Capabilities(weights="refused", weka_takes_unlabelled=False)
    examples = ("-M",)

    spreads_missing: bool = spreads_missing_option()

    def feature_merits(self, table: Table) -> Floats:
        codes, sizes = coded(with_a_class(table))
        ratios = gain_ratios(codes, sizes, class_position(table), spread_missing=self.spreads_missing)
        return ratios[table.feature_indices]

    def describe(self, header: Table) -> str:
        return "\tGain Ratio feature evaluator\n" + missing_line(self.spreads_missing)
