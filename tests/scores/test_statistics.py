"""Areas and confusion matrices, against their definitions."""

import numpy as np
import pytest

from arfftools import Attribute
from arfftools.scores.statistics import Statistics
from arfftools.scores.truth import Truth


def truth_with(actual, weights, labels):
    rows = np.arange(len(actual))
    target = Attribute.nominal("class", map(str, range(labels)))
    return Truth(target, actual.astype(float), weights, rows, rows * 2 // len(rows), None)


@pytest.mark.parametrize("pooled", [True, False])
@pytest.mark.parametrize("weighted", [True, False])
@pytest.mark.parametrize("scores", [[0, -0.0, 5e-324, 0.5, 1], [0, 1, 2, 1e300], [-1, 0, 0.5, np.nan]])
def test_the_roc_area_is_the_share_of_pairs_in_the_right_order(scores, weighted, pooled):
    rng = np.random.default_rng(0)
    truth = truth_with(rng.integers(0, 3, 60), rng.random(60) if weighted else np.ones(60), 3)
    given = rng.choice(scores, (60, 3))
    areas = Statistics(truth, given, pooled=pooled).by_class["roc_area"]
    for (part, label), area in np.ndenumerate(areas):
        ranks, weights = (
            np.nan_to_num(given[:, label], nan=-9),
            truth.weights * (pooled | (truth.folds == part)),
        )
        pairs = np.outer(weights * (truth.actual == label), weights * (truth.actual != label))
        assert area == pytest.approx(np.average((np.sign(ranks[:, None] - ranks) + 1) / 2, weights=pairs))


@pytest.mark.parametrize("labels", [3, 200])
def test_confusion_leaves_out_rows_without_a_class_or_an_answer(labels):
    truth = truth_with(np.array([0, 2, np.nan, 1, 2, 2]), np.arange(1.0, 7), labels)
    given = np.eye(labels)[[0, 1, 1, 1, 0, 0]]
    given[3] = 0
    expected = np.zeros((2, labels, labels))
    expected[0, 0, 0], expected[0, 2, 1], expected[1, 2, 0] = 1, 2, 11
    np.testing.assert_array_equal(Statistics(truth, given).confusion, expected)
