"""The native twin of Weka's Ranker."""

import numpy as np

from arfftools.core.table import Table
from arfftools.selection import base
from arfftools.selection.base import AttributeEvaluator, Found, NativeEvaluator, NativeSearch
from arfftools.selection.text import positions_text, threshold_line
from arfftools_native.arrays import Floats, Indices
from arfftools_native.weka.sort import sorted_like_weka


class Ranker(NativeSearch):
    """Puts the attributes in the order of their own scores."""

    examples = ("-N 2", "-T 0.05 -P 1")

    ignored: str = base.start_option("The attributes to leave out")
    threshold: float = base.threshold_option()
    count: int = base.count_option()

    def search(self, evaluator: NativeEvaluator, table: Table) -> Found:
        assert isinstance(evaluator, AttributeEvaluator)
        ignored = base.listed_positions(self.ignored, table)
        features = np.array(table.feature_indices, np.intp)
        is_ranked = ~np.isin(features, ignored)
        features, merits = features[is_ranked], evaluator.feature_merits(table)[is_ranked]
        ranking = [(int(features[at]), float(merits[at])) for at in rising_order(merits)[::-1]]
        text = "\tAttribute ranking.\n"
        text += f"\tIgnored attributes: {positions_text(ignored, table)}\n" * bool(ignored)
        chosen = base.best_of(ranking, self.count, self.threshold)
        return Found(chosen, text + threshold_line(self.threshold), ranking=ranking)


def rising_order(values: Floats) -> Indices:
    """Ties fall as they do in Weka's sort."""
    return sorted_like_weka(values.reshape(-1, 1).copy(), np.arange(len(values)), np.zeros(1, np.intp))
