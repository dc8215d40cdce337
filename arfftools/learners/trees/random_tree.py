"""The native twin of Weka's RandomTree."""

from dataclasses import replace

from arfftools.core.errors import UsageError
from arfftools.core.table import Table
from arfftools.learners.native import NativeLearner
from arfftools.learners.resampling import data_generators
from arfftools.learners.training import TrainingData
from arfftools.learners.trees.grown_tree import GrownTree
from arfftools.schemes.capabilities import Capabilities
from arfftools.schemes.options import switch, value
from arfftools_native.arrays import Indices
from arfftools_native.trees.ranked.grower import Growth
from arfftools_native.weka.bags import Bags
from arfftools_native.weka.java_random import RandomState


class RandomTreeOptions(NativeLearner):
    """What a forest passes on to its trees."""

    capabilities = Capabilities(classes=("nominal", "numeric"))

    max_features: int = value("-K", 0, "Attributes to try at a node; 0 is log2 of their number, plus 1")
    min_leaf: float = value("-M", 1.0, "Split no node that weighs less than twice this")
    min_variance: float = value(
        "-V", 0.001, "For a numeric class, split no node with less than this share of all the variance"
    )
    seed: int = value("-S", 1, "The seed of the random numbers")
    max_depth: int = value("-depth", 0, "The greatest depth; 0 is no limit", at_least=0, quiet=True)
    backfit_folds: int = value(
        "-N",
        0,
        "Hold out one of this many folds, and take the leaves' answers from it",
        at_least=0,
        quiet=True,
    )
    abstains: bool = switch("-U", "Give no answer at a leaf that no training row reached")
    breaks_ties_randomly: bool = switch("-B", "Of attributes that gain the same, take the first one drawn")

    def check(self) -> None:
        if self.backfit_folds == 1:
            raise UsageError(f"{self.name()} -N must be 2 or more, or 0 to hold nothing out")


class RandomTree(RandomTreeOptions, GrownTree):
    """An unpruned tree that tries a few attributes, drawn at random, at each node."""

    leaf_figures = 3
    examples = ("-K 1 -M 3 -V 0.05 -S 7 -B", "-depth 3 -K 99 -M 0 -num-decimal-places 4", "-N 3", "-N 2 -U")

    def growth(self, header: Table) -> Growth:
        features = len(header.attributes) - 1
        return Growth(
            tries=min(self.max_features, features)
            if self.max_features > 0
            else max(1, features.bit_length()),
            min_weight=self.min_leaf,
            min_variance=self.min_variance,
            max_depth=self.max_depth or None,
            folds=self.backfit_folds,
            held_fold=1 if self.backfit_folds else -1,
            first_drawn_wins=self.breaks_ties_randomly,
            abstains=self.abstains,
        )

    def settled(self, header: Table) -> GrownTree:
        return replace(self, max_features=self.growth(header).tries)

    def generators(self, data: TrainingData, bags: Bags, seeds: Indices) -> RandomState:
        return data_generators(data, bags, seeds)

    def text(self, branches: str, size: int) -> str:
        limit = f"\nMax depth of tree: {self.max_depth}" if self.max_depth else ""
        return f"\nRandomTree\n{'=' * 10}\n{branches}\n\nSize of the tree : {size}{limit}"
