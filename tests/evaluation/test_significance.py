import numpy as np
import pytest
from scipy import stats

from arfftools.evaluation.significance import corrected_t_test, two_sided_p


@pytest.mark.parametrize("freedom", [1, 2, 3, 4, 9, 99, 1000])
def test_p_is_students(freedom):
    for t in [0, 0.3, -1.98, 2.5, 12, 1e6]:
        assert two_sided_p(t, freedom) == pytest.approx(2 * stats.t.sf(abs(t), freedom), abs=1e-12)


def test_without_overlap_it_is_the_paired_t_test():
    first, second = np.random.default_rng(0).normal(size=(2, 30))

    found = corrected_t_test(first, second, test_to_train=0)

    assert found.p == pytest.approx(stats.ttest_rel(first, second).pvalue)
    assert corrected_t_test(first, second, test_to_train=1 / 9).p > found.p


def test_a_steady_difference_is_significant_but_rounding_is_not():
    scores = np.linspace(0.5, 0.9, 20)

    assert corrected_t_test(scores, scores + 0.01, test_to_train=0.1).sign(0.05) == -1
    assert corrected_t_test(scores + 1e-15, scores, test_to_train=0.1).sign(0.05) == 0


def test_undefined_scores_are_left_out_in_pairs():
    first, second = np.array([1, 2, 4, np.nan, 9]), np.array([0, 0, 1, 50, np.nan])

    assert corrected_t_test(first, second, test_to_train=0.1).difference == 2
