"""Numbers whose sums or squares leave the range of a float."""

import statistics
import warnings

import numpy as np
import pytest

import arfftools
from arfftools import Attribute, Table


@pytest.mark.parametrize("size", [1e-300, 1e-160, 1, 1e160, 1e307, 1e308])
@pytest.mark.parametrize("least", [-1, 0.5])
def test_a_summary_holds_for_values_of_any_size(size, least):
    values = np.append([0, 0], np.linspace(least, 1.5, 41) * size)
    batches = [Table([Attribute("x")], part[:, None]) for part in np.split(values, [2, 9])]
    (found,) = arfftools.summarize(batches).attributes
    assert found.mean == pytest.approx(statistics.mean(values.tolist()), rel=1e-12, abs=0)
    assert found.deviation == pytest.approx(statistics.stdev(values.tolist()), rel=1e-12, abs=0)
    assert (sum(found.counts), found.counts[-1] < 9) == (43, True)


def test_a_summary_of_small_values_and_then_huge_ones():
    parts = [[1e-200, 3e-200], [1.0, 5.0], [1e307, 1.7e308]]
    (found,) = arfftools.summarize([Table([Attribute("x")], np.c_[part]) for part in parts]).attributes
    values = [value for part in parts for value in part]
    assert (found.mean, found.deviation) == pytest.approx((statistics.mean(values), statistics.stdev(values)))


@pytest.mark.parametrize("scheme", ["supervised.Discretize", "Discretize -F -B 3"])
@pytest.mark.parametrize("start", [-1.7, 0.5, 1.0])
def test_huge_values_are_binned_as_in_weka_without_a_warning(scheme, start):
    classes = np.repeat([0, 1, 2], 10)
    values = (start + 0.3 * classes + 0.001 * np.arange(30)) * 1e308
    table = Table([Attribute("x"), Attribute.nominal("c", "abc")], np.c_[values, classes], class_index=1)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        ours, wekas = (arfftools.make_filter(scheme, engine=e).fit(table).output for e in ("native", "weka"))
    assert ours.attributes == wekas.attributes
    np.testing.assert_array_equal(ours.to_numpy(), wekas.to_numpy())
