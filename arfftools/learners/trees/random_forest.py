"""The native twin of Weka's RandomForest."""

from __future__ import annotations

import numpy as np

from arfftools.core.fitted import State
from arfftools.core.numbers import aligned_number
from arfftools.learners.meta.bagged import Bagged, BaggedModel
from arfftools.learners.native import Fitter
from arfftools.learners.training import Bag, TrainingData
from arfftools.learners.trees.random_tree import RandomTree, RandomTreeOptions
from arfftools.schemes.options import switch, value
from arfftools_native.arrays import Floats
from arfftools_native.weka.sort import sorted_like_weka

_IMPORTANCE = (
    "Attribute importance based on average impurity decrease (and number of nodes using that attribute)"
)


class RandomForest(Bagged, RandomTreeOptions):
    """Averages many RandomTrees, each grown on rows that are drawn with replacement."""

    cells_worth_threads = 500
    flag_order = "-P -O -store-out-of-bag-predictions -print -attribute-importance -I -num-slots -K -M -V -S"
    examples = (
        "-I 5 -O -print -attribute-importance -P 60 -S 4",
        "-I 4 -K 2 -M 2 -depth 4 -B -attribute-importance -num-decimal-places 4",
        "-I 3 -N 3 -U -O",
    )

    prints_importance: bool = switch("-attribute-importance", "Show each attribute's mean gain in the text")
    iterations: int = value("-I", 100, "The number of trees", at_least=1)

    def member(self) -> RandomTree:
        options = {field: getattr(self, field) for field in RandomTree.options()}
        options["checks_capabilities"] = False  # Weka's forest says so in its text.
        return RandomTree(**options)

    def weighs_copies(self) -> bool:
        return True

    def fitter(self, data: TrainingData) -> Fitter:
        fit = self.fit_members(data)

        def fit_forest(bag: Bag) -> ForestModel:
            # Its text shows the seed, even one that a wrapper drew for it.
            shown = self if bag.seed is None or data.for_folds else self.with_seed(bag.seed)
            return ForestModel(shown, data.header, fit(bag))

        return fit_forest

    def restored(self, state: State) -> ForestModel:
        return ForestModel(self, state.header, self.restored_ensemble(state))


class ForestModel(BaggedModel):
    learner: RandomForest

    @property
    def attribute_importance(self) -> dict[str, float]:
        """Each attribute's mean gain at the nodes that test it, whatever their size, or 0 if none does."""
        names, means = self.header.names, self._mean_gains()[0].tolist()
        return {names[at]: means[at] for at in self.header.feature_indices}

    def describe(self) -> str:
        text = f"RandomForest\n\n{super().describe()}"
        if not self.learner.prints_importance:
            return text
        (means, tests), names, decimals = self._mean_gains(), self.header.names, self.learner.decimals
        order = sorted_like_weka(means[:, None], np.arange(len(means)), np.zeros(1, np.intp))
        lines = [
            f"{aligned_number(means[at], 10, decimals)} ({aligned_number(tests[at], 6, 0)})  {names[at]}\n"
            for at in order[::-1]
            if at != self.header.class_index
        ]
        return f"{text}\n\n{_IMPORTANCE}\n\n{''.join(lines)}"

    def _mean_gains(self) -> tuple[Floats, Floats]:
        """For every attribute, the class included, and the numbers of their tests."""
        totals, tests = np.insert(self._gains, self.header.class_index or 0, 0, axis=0).T
        return totals / np.maximum(tests, 1), tests
