"""The native twin of Weka's J48."""

from functools import partial

import numpy as np

from arfftools.core.errors import DataError, note
from arfftools.core.fitted import State
from arfftools.core.numbers import java_double
from arfftools.core.scheme import NotNativeError
from arfftools.core.table import Table
from arfftools.learners.native import Fitter, NativeLearner, in_dense_blocks
from arfftools.learners.training import Bag, TrainingData
from arfftools.learners.trees.class_tree import ClassTreeModel
from arfftools.schemes.capabilities import Capabilities
from arfftools.schemes.options import switch, value
from arfftools_native.arrays import Indices
from arfftools_native.sample import columns_with
from arfftools_native.trees.c45 import C45, C45Settings
from arfftools_native.trees.flat import parents
from arfftools_native.trees.predict import predict
from arfftools_native.weka.tolerance import TOLERANCE, majorities

_PRUNES = (lambda j48: j48.pruned, "-U does no pruning, so it takes no -S or -R")
_ESTIMATES_ERRORS = (
    lambda j48: j48.pruned and not j48.reduced_error_pruning,
    "takes no -C with -U, which does no pruning, or with -R, which prunes with held-out rows",
)
_HOLDS_OUT = (lambda j48: j48.pruned and j48.reduced_error_pruning, "-N and -Q need -R")


class J48(NativeLearner):
    """C4.5 decision trees."""

    capabilities = Capabilities(weights="as copies", sparse=True)
    takes_any_bag = False
    examples = (
        *("-U", "-B -A", "-S -doNotMakeSplitPointActualValue", "-U -O -M 1", "-C 0.05 -M 1 -J"),
        *("-B -U -J -M 0", "-O -C 0.6 -L"),
    )

    keeps_rows: bool = switch("-L", "Keep the training rows for Weka's tree viewer", inert=True)
    collapse: bool = switch("-O", "Keep subtrees that do not lower the training errors", means=False)
    pruned: bool = switch("-U", "Do not prune", means=False)
    subtree_raising: bool = switch("-S", "Do not raise subtrees", means=False, needs=_PRUNES)
    reduced_error_pruning: bool = switch("-R", "Prune with held-out rows", needs=_PRUNES)
    binary_splits: bool = switch("-B", "Test nominal attributes as one label against the rest")
    laplace: bool = switch("-A", "Smooth the probabilities by Laplace's rule")
    mdl_correction: bool = switch("-J", "No description-length correction for numeric tests", means=False)
    actual_thresholds: bool = switch(
        "-doNotMakeSplitPointActualValue", "Keep thresholds midway between values", means=False
    )
    pruning_folds: int = value(
        "-N", 3, "Under -R, hold out one of this many folds", at_least=2, needs=_HOLDS_OUT
    )
    seed: int = value("-Q", 1, "Under -R, the seed that shuffles the other rows", needs=_HOLDS_OUT)
    confidence: float = value(
        "-C", 0.25, "Confidence for pruning; smaller prunes more", above=0, below=1, needs=_ESTIMATES_ERRORS
    )
    min_leaf: int = value("-M", 2, "The least weight in at least two branches of a test", at_least=0)

    def fitter(self, data: TrainingData) -> Fitter:
        holds_out = self.pruned and self.reduced_error_pruning
        if self.pruned and not holds_out and self.confidence > 0.5:
            note("With -C above 0.5, J48 prunes by training errors alone, as Weka does.")
        settings = C45Settings(
            confidence=self.confidence,
            min_weight=self.min_leaf,
            pruned=self.pruned,
            collapsed=self.collapse,
            raising=self.subtree_raising,
            binary=self.binary_splits,
            laplace=self.laplace,
            mdl_correction=self.mdl_correction,
            actual_thresholds=self.actual_thresholds,
            holdout_folds=self.pruning_folds if holds_out else None,
            seed=self.seed,
        )
        if columns_with(np.isinf, data.lean_sample).any():
            # Weka sorts missing values between the largest number and infinity, and its cuts show it.
            raise NotNativeError("the native J48 takes no infinite values", hint="use --engine weka")
        c45 = C45(data.lean_sample, settings, share_sort=data.for_folds)

        def fit(bag: Bag) -> J48Model:
            rows = data.labelled(bag).rows
            if holds_out and len(rows) < self.pruning_folds:
                raise DataError(
                    f"J48 -R cannot make {self.pruning_folds} folds from {len(rows)} rows",
                    hint="leave out -R, or lower -N",
                )
            return J48Model(self, data.header, c45.fit(rows, bag.rows))

        return fit

    def restored(self, state: State) -> "J48Model":
        return J48Model.from_state(self, state)


class J48Model(ClassTreeModel):
    learner: J48
    has_loose_ties = True

    @property
    def title(self) -> str:
        return f"J48 {'pruned' if self.learner.pruned else 'unpruned'} tree"

    def verdicts(self, table: Table) -> tuple[Indices, Indices]:
        """Asked for a class, J48 leaves out the smoothing of -A."""
        scored, named = super().verdicts(table)
        if not self.learner.laplace:
            return scored, named
        tree, weight = self.tree, self._nodes.weight
        weight = np.where(weight > TOLERANCE, weight, weight[np.maximum(parents(tree), 0)])[:, None]
        shares = (tree.output * (weight + tree.output.shape[1]) - 1) / np.where(weight > 0, weight, np.inf)
        return scored, majorities(in_dense_blocks(partial(predict, tree._replace(output=shares)), table))

    def threshold_text(self, threshold: float) -> str:
        return java_double(threshold) if self.learner.binary_splits else super().threshold_text(threshold)
