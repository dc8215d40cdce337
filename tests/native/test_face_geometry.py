import numpy as np

from arfftools_native.image.local_patterns import pattern_histograms
from arfftools_native.image.shapes import best_rotation, spline_weights


def test_a_spline_passes_through_its_knots_and_keeps_affine_maps():
    random = np.random.default_rng(0)
    knots, places, matrix = random.random((12, 2)), random.random((5, 2)), random.random((2, 2))

    np.testing.assert_allclose(spline_weights(knots, knots, 0), np.eye(12), atol=1e-8)
    np.testing.assert_allclose(spline_weights(knots, places, 0.1) @ (knots @ matrix + 3), places @ matrix + 3)


def test_a_rotation_is_recovered():
    random = np.random.default_rng(0)
    points, rotation = random.random((10, 3)), np.linalg.qr(random.random((3, 3)))[0]

    np.testing.assert_allclose(best_rotation(points, points @ rotation + 5), rotation)


def test_a_slope_has_one_pattern_in_each_ring():
    slope = np.tile(np.arange(12, dtype=np.float32), (12, 1))

    middle = pattern_histograms(slope, cell_size=4, radius=1)[:, 1, 1]

    assert np.flatnonzero(middle == 1).tolist() == [0b0110, 16 + 0b0010]  # The neighbours on the right.
