import itertools

import numpy as np
import pytest
import scikit_posthocs
from scipy import stats

from arfftools.evaluation.rank_tests import friedman_test, wilcoxon_p
from arfftools.evaluation.significance import corrected_margin, corrected_t_test, holm, mcnemar_test


@pytest.mark.parametrize("seed", range(3))
def test_friedman_and_nemenyi_equal_scipys_and_scikit_posthocs_even_with_ties(seed):
    scores = np.random.default_rng(seed).integers(0, 5, (12, 5)) + np.arange(5.0)

    found = friedman_test(scores, 0.05)

    assert (found.statistic, found.p) == pytest.approx(tuple(stats.friedmanchisquare(*scores.T)))
    apart = np.abs(np.subtract.outer(found.ranks, found.ranks))
    theirs = scikit_posthocs.posthoc_nemenyi_friedman(scores).to_numpy()
    np.testing.assert_array_equal(apart >= found.critical_difference, theirs <= 0.05)
    # At the level of a pair's own p, the critical difference is that pair's difference.
    assert friedman_test(scores, theirs[0, 3]).critical_difference == pytest.approx(apart[0, 3])
    assert np.argmin(found.ranks) == 4


def test_means_that_differ_by_rounding_tie():
    found = friedman_test(np.array([[0.1 + 0.2, 0.3], [5.0, 5.0]]), 0.05)

    assert (found.ranks, found.p) == ([1.5, 1.5], 1)
    assert wilcoxon_p(np.array([0.1 + 0.2, 5]), np.array([0.3, 5])) == 1


@pytest.mark.parametrize(("count", "decimals"), [(8, 0), (9, 0), (8, 9), (30, 9), (80, 0)])
def test_wilcoxon_equals_scipys_with_ties_and_zeros(count, decimals):
    first, second = np.random.default_rng(count).normal([[0], [1]], 2, (2, count)).round(decimals)

    assert wilcoxon_p(first, second) == pytest.approx(stats.wilcoxon(first, second).pvalue)


def test_holms_correction_equals_scikit_posthocs():
    scores = np.random.default_rng(0).normal([[0], [0.3], [1], [2]], 1, (4, 15))

    found = holm([wilcoxon_p(*pair) for pair in itertools.combinations(scores, 2)])

    theirs = scikit_posthocs.posthoc_wilcoxon(list(scores), p_adjust="holm").to_numpy()
    assert found == pytest.approx(theirs[np.triu_indices(4, 1)].tolist())


def test_mcnemar_is_the_binomial_test_of_the_rows_that_differ():
    first, second = np.random.default_rng(0).random((2, 200)) < [[0.8], [0.7]]

    found = mcnemar_test(first, second)

    assert found.only_first - found.only_second == first.sum() - second.sum()
    assert found.p == pytest.approx(stats.binomtest(found.only_first, (first != second).sum()).pvalue)
    assert mcnemar_test(first, first).p == 1


def test_a_difference_at_the_margin_is_just_significant():
    noise = stats.zscore(np.random.default_rng(0).normal(size=20), ddof=1)

    found = corrected_t_test(noise + corrected_margin(1, 20, 0.25, 0.1), np.zeros(20), test_to_train=0.25)

    assert found.p == pytest.approx(0.1)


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
