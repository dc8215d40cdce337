import numpy as np
import pytest

from arfftools.evaluation.boxes import Detection, evaluate_boxes
from arfftools_native.image.boxes import overlaps, suppressors

LEFT, RIGHT, FAR = (0, 0, 9, 9), (4, 0, 13, 9), (50, 50, 59, 59)


def test_average_precision_pools_images_and_raises_each_precision():
    found = [[Detection(FAR, 3), Detection(LEFT, 2)], [Detection(LEFT, 4), Detection(FAR, 1)]]

    scored = evaluate_boxes(found, [[LEFT], [LEFT, FAR, (90, 90, 99, 99)]])

    assert scored.is_hit.tolist() == [True, False, True, True]
    assert scored.average_precision == pytest.approx((1 + 3 / 4 + 3 / 4) / 4)
    assert (scored.recall_at(0), scored.recall_at(1), scored.counts_at(2)) == (0.25, 0.75, (2, 1))


def test_a_detection_whose_best_box_is_claimed_gets_no_second_choice():
    scored = evaluate_boxes([[Detection(LEFT, 2), Detection((1, 0, 10, 9), 1)]], [[LEFT, RIGHT]])

    assert scored.claims.tolist() == [0, -1]


@pytest.mark.parametrize(("box", "is_hit"), [((0, 0, 2, 9), True), ((0, 0, 2, 8), False)])
def test_boxes_are_inclusive_and_an_overlap_of_exactly_the_limit_is_a_hit(box, is_hit):
    assert evaluate_boxes([[Detection(box, 0)]], [[LEFT]]).is_hit.tolist() == [is_hit]


def test_no_detections_score_nothing():
    scored = evaluate_boxes([[]], [[LEFT]])

    assert (scored.average_precision, scored.recall_at(10), scored.counts_at(0)) == (0, 0, (0, 0))


@pytest.mark.parametrize("overlap", [0.0, 0.3])
@pytest.mark.parametrize("seed", range(3))
def test_suppression_matches_brute_force(seed, overlap):
    random = np.random.default_rng(seed)
    corners, sides = random.uniform(0, 200, (150, 2)), random.uniform(5, 60, (150, 1))
    boxes, scores = np.hstack([corners, corners + sides]), random.integers(0, 20, 150).astype(float)
    shares, areas = overlaps(boxes, boxes), sides**2
    shared = shares * (areas + areas.T) / (1 + shares)
    covers = (shares > overlap) | (shared > 2 * overlap * np.minimum(areas, areas.T))
    expected = np.full(150, -1)
    for best in np.argsort(-scores, kind="stable"):
        if expected[best] < 0:
            expected[covers[best] & (expected < 0)] = best

    np.testing.assert_array_equal(suppressors(boxes, scores, overlap=overlap), expected)
