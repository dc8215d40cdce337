"""The native twin of Weka's REPTree."""

from arfftools.core.table import Table
from arfftools.learners.training import TrainingData
from arfftools.learners.trees.grown_tree import GrownTree
from arfftools.schemes.capabilities import Capabilities
from arfftools.schemes.options import switch, value
from arfftools_native.arrays import Indices
from arfftools_native.trees.ranked.grower import Growth
from arfftools_native.weka.bags import Bags
from arfftools_native.weka.java_random import RandomState, each_seeded


class REPTree(GrownTree):
    """A quick tree for either kind of class, pruned with rows that it holds out."""

    capabilities = Capabilities(classes=("nominal", "numeric", "date"))
    leaf_figures = 5
    examples = ("-P", "-M 1 -N 4 -S 9 -V 0.1 -I 1", "-L 2 -P -I 3 -R -num-decimal-places 4", "-M 0 -N 2")

    min_leaf: int = value("-M", 2, "The least weight in at least two branches of a test")
    min_variance: float = value(
        "-V", 0.001, "For a numeric class, split no node with less than this share of all the variance"
    )
    pruning_folds: int = value("-N", 3, "Hold out one of this many folds for pruning", at_least=2)
    seed: int = value("-S", 1, "The seed that shuffles the rows")
    max_depth: int = value("-L", -1, "The greatest depth; -1 is no limit")
    pruned: bool = switch("-P", "Do not prune", means=False)
    initial_count: float = value("-I", 0.0, "A weight that each class starts with at every leaf", at_least=0)
    spreads_count: bool = switch("-R", "Divide that weight among the classes")

    def growth(self, header: Table) -> Growth:
        classes = len(header.class_attribute.labels)
        return Growth(
            min_weight=self.min_leaf,
            min_variance=self.min_variance,
            max_depth=self.max_depth if self.max_depth >= 0 else None,
            folds=self.pruning_folds,
            held_fold=0 if self.pruned else -1,
            prior=self.initial_count / (classes if self.spreads_count and classes else 1),
        )

    def generators(self, data: TrainingData, bags: Bags, seeds: Indices) -> RandomState:
        return each_seeded(seeds)

    def text(self, branches: str, size: int) -> str:
        return f"\nREPTree\n{'=' * 12}\n{branches}\n\nSize of the tree : {size}"
