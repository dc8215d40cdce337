import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from arfftools_native.image.convnet import Adam, Layer, gradients, log_odds, random_layers
from arfftools_native.image.warp import warp_patches
from arfftools_native.runtime.blas import one_blas_thread


def test_gradients_match_finite_differences():
    random = np.random.default_rng(0)
    layers = [
        Layer(layer.filters.astype(float), random.normal(0, 0.1, layer.biases.shape), layer.stride)
        for layer in random_layers((7, 9, 3), [(2, 1, 4), (3, 2, 5)], 6, random)
    ]
    inputs, is_positive = random.normal(size=(5, 7, 9, 3)), np.arange(5) < 2

    def loss():
        return np.logaddexp(0, np.where(is_positive, -1, 1) * log_odds(layers, inputs)).sum()

    arrays = [array for layer in layers for array in (layer.filters, layer.biases)]
    for array, slope in zip(arrays, gradients(layers, inputs, is_positive), strict=True):
        direction, before = random.normal(size=array.shape) * 1e-7, loss()
        array += direction
        assert loss() - before == pytest.approx((slope * direction).sum(), rel=1e-3)
        array -= direction


def test_training_learns_what_no_linear_model_can():
    random = np.random.default_rng(0)
    inputs = random.standard_normal((200, 1, 1, 2), np.float32)
    is_positive = inputs.prod(axis=3).ravel() > 0
    layers = random_layers((1, 1, 2), [], 16, random)
    optimiser = Adam(layers)

    for _ in range(150):
        optimiser.step(gradients(layers, inputs, is_positive), 0.03)

    assert np.mean((log_odds(layers, inputs) > 0) == is_positive) > 0.95


def test_blas_gets_its_threads_back_when_overlapping_callers_have_all_left():
    def threads():
        return [library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"]

    first, second = one_blas_thread(), one_blas_thread()
    with threadpool_limits(2, user_api="blas"):
        before = threads()
        first.__enter__()
        with second:
            first.__exit__(None, None, None)
            assert min(threads(), default=1) == 1
        assert threads() == before


def test_warping_turns_a_patch_and_repeats_its_border():
    patches = np.random.default_rng(0).integers(0, 256, (2, 8, 8), np.uint8)
    maps = np.array([[[0, -1, 0], [1, 0, 0]], [[1, 0, -100], [0, 1, 0]]], float)

    turned, shifted = warp_patches(patches, maps, np.zeros(2))

    np.testing.assert_allclose(turned, np.rot90(patches[0]), atol=0.6)
    np.testing.assert_allclose(shifted, patches[1, :, :1].repeat(8, axis=1), atol=0.6)
