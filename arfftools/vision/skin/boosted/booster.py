"""Fitting boosted trees with scikit-learn, and taking them over in our own flat form."""

from typing import Any

import numpy as np

from arfftools.core.errors import require
from arfftools_native.arrays import Flags, Singles
from arfftools_native.trees.boosted_sum import Forest, forest_of
from arfftools_native.trees.flat import FlatTree, binary_tree


def new_booster(seed: int) -> Any:
    """Few features to a split, because a few dozen photos are easily learned by heart."""
    return require("sklearn.ensemble", extra="sklearn").HistGradientBoostingClassifier(
        max_iter=150,
        learning_rate=0.1,
        max_leaf_nodes=25,
        max_depth=6,
        max_features=0.12,
        min_samples_leaf=100,
        l2_regularization=10,
        max_bins=63,
        early_stopping=False,
        random_state=seed % 2**32,
    )


def fit_forest(booster: Any, rows: Singles, is_skin: Flags) -> Forest:
    """Fit `booster`, and return a forest whose sum is its log odds of skin."""
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1, user_api="openmp"):  # Its sums would otherwise depend on the number of threads.
        booster.fit(rows, is_skin)
    trees: list[FlatTree] = []
    for (predictor,) in booster._predictors:  # scikit-learn has no public way to these trees.
        nodes = predictor.nodes
        left = np.where(nodes["is_leaf"], -1, nodes["left"].astype(np.intp))
        value = nodes["value"] + (0 if trees else booster._baseline_prediction.item())
        trees.append(binary_tree(nodes["feature_idx"], nodes["num_threshold"], left, nodes["right"], value))
    return forest_of(trees)
