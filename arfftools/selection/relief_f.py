"""The native twin of Weka's ReliefFAttributeEval."""

import numpy as np

from arfftools.core.errors import note
from arfftools.core.progress import job
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Table, label_counts
from arfftools.schemes.capabilities import Capabilities, refuse_beyond
from arfftools.schemes.options import switch, value
from arfftools.selection.base import AttributeEvaluator
from arfftools.selection.coding import class_position, with_a_class
from arfftools_native.arrays import Floats, Indices
from arfftools_native.selection.relief import relief_scores
from arfftools_native.weka.java_math import java_exps
from arfftools_native.weka.java_random import seed_draw, seeded
from arfftools_native.weka.tolerance import TOLERANCE

_LARGEST_VALUE = 1e307  # Past this a range could overflow.


class ReliefFAttributeEval(AttributeEvaluator):
    """How much more an attribute differs between near rows of different classes than of the same class."""

    capabilities = Capabilities(classes=("nominal", "numeric"), classes_in_weka=("date",), weights="refused")
    examples = ("-K 3 -M 20 -D 5", "-W -A 3")

    weighs_by_rank: bool = switch("-W", "Let nearer neighbours count for more")
    sampled: int = value("-M", -1, "How many rows to visit; -1 for all")
    seed: int = value("-D", 1, "The seed for -M")
    neighbours: int = value("-K", 10, "The neighbours from each class", at_least=1)
    sigma: int = value(
        "-A",
        2,
        "How slowly the weights of -W fall",
        at_least=1,
        needs=(lambda scheme: scheme.weighs_by_rank, "-A needs -W"),
    )

    def feature_merits(self, table: Table) -> Floats:
        with_a_class(table)
        visits, ranks = self._visits(len(table)), np.arange(min(self.neighbours, len(table))) / self.sigma
        with job("Finding neighbours", len(visits)) as advance:
            return relief_scores(
                self._scaled(table),
                label_counts(table),
                class_position(table),
                visits,
                neighbours=self.neighbours,
                rank_weights=java_exps(-ranks * ranks) if self.weighs_by_rank else None,
                advance=advance,
            )

    def describe(self, header: Table) -> str:
        influence = "Equal influence nearest neighbours"
        if self.weighs_by_rank:
            influence = "Exponentially decreasing (with distance) influence for\n\tnearest neighbours. "
            influence += f"Sigma: {self.sigma}"
        return (
            "\tReliefF Ranking Filter\n"
            f"\tInstances sampled: {'all' if self.sampled == -1 else self.sampled}\n"
            f"\tNumber of nearest neighbours (k): {self.neighbours}\n\t{influence}\n"
        )

    def _visits(self, rows: int) -> Indices:
        if not 0 <= self.sampled < rows:
            return np.arange(rows)
        random = seeded(self.seed)
        return np.array([abs(seed_draw(random)) % rows for _ in range(self.sampled)], np.intp)

    def _scaled(self, table: Table) -> Floats:
        """Numbers from 0 to 1. In Weka a sparse row's zeros are not in the range, and dates never differ."""
        refuse_beyond(self.name(), table, _LARGEST_VALUE)
        values = table.to_numpy()
        seen = np.where(values == 0, np.nan, values) if isinstance(table.values, SparseRows) else values
        low, high = np.fmin.reduce(seen), np.fmax.reduce(seen)
        types = np.array([each.type for each in table.attributes])
        varies, is_nominal = (high - low >= TOLERANCE) & (types == "numeric"), types == "nominal"
        scaled = (values - np.where(varies, low, 0)) / np.where(
            varies, high - low, np.where(is_nominal, 1, np.inf)
        )
        spans = np.fmax.reduce(values) - np.fmin.reduce(values) if table.is_sparse else high - low
        if unseen := np.count_nonzero(~varies & (types == "numeric") & (spans >= TOLERANCE)):
            note(
                f"As in Weka, ReliefF leaves the zeros of sparse rows out of each range, so {unseen:,} of "
                "the attributes seem constant and score 0. To avoid that, convert the data with --dense."
            )
        scaled[:, types == "date"] = 0
        return np.asarray(scaled)
