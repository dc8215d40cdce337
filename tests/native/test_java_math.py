import numpy as np
import pytest

from arfftools_native.weka.java_math import java_exps, java_logs
from tests.oracles.java_math import in_java, needs_x86_java

pytestmark = [needs_x86_java, pytest.mark.usefixtures("both_jit_modes")]

COUNT = 10_000
EDGES = [0.0, -0.0, 1.0, -1.0, 2.0, 0.5, np.inf, -np.inf, np.nan, 5e-324, 2.0**-1022, np.finfo(float).max]


def test_the_exponential_is_javas_from_underflow_to_overflow():
    rng = np.random.default_rng(1)
    spans = [(-1, 1), (-50, 50), (-760, 760), (-746, -700), (-709, -708), (700, 710)]
    any_double = rng.integers(-(2**63), 2**63, COUNT).view(float)
    values = np.concatenate([EDGES, any_double, *(rng.uniform(*span, COUNT) for span in spans)])

    np.testing.assert_array_equal(java_exps(values), in_java("exp", values))


def test_the_logarithm_is_javas_for_doubles_of_every_size():
    rng = np.random.default_rng(1)
    any_double = rng.integers(-(2**60), 2**63, COUNT).view(float)
    subnormal = rng.integers(1, 2**52, COUNT).view(float)
    spans = [(0, 1), (0.99, 1.01), (1, 2)]
    values = np.concatenate(
        [EDGES, any_double, subnormal, np.arange(COUNT), *(rng.uniform(*span, COUNT) for span in spans)]
    )

    np.testing.assert_array_equal(java_logs(values), in_java("log", values))


def test_arrays_keep_their_shape_and_are_left_unchanged():
    values = np.ones((2, 3)).T
    assert java_logs(values).tolist() == [[0, 0]] * 3
    assert (values == 1).all()
