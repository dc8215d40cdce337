import numpy as np
import pytest

from arfftools import Attribute, Table, UsageError
from arfftools.core.numbers import java_double, weka_number
from arfftools.core.scheme import Scheme
from arfftools.core.sparse import SparseRows


@pytest.mark.parametrize("seed", range(10))
def test_sparse_tables_behave_as_dense_ones(seed):
    rng = np.random.default_rng(seed)
    values = rng.choice([0, 0, 0, 1.5, np.nan], (8, 5))
    table = Table(map(Attribute, "abcde"), SparseRows.from_dense(values))
    rows, columns = rng.integers(8, size=6), rng.permutation(5)[:3].tolist()
    np.testing.assert_array_equal(table.take(rows).select(columns).to_numpy(), values[rows][:, columns])
    np.testing.assert_array_equal(table.column("c"), values[:, 2])


def test_the_class_is_chosen_as_in_weka_or_by_name():
    table = Table(map(Attribute, ["width", "height", "kind"]), np.zeros((1, 3)))
    assert [table.with_class(c).class_index for c in ("first", "last", "2", "height", 0)] == [0, 2, 1, 1, 0]
    with pytest.raises(UsageError, match="did you mean 'height'"):
        table.with_class("Height")


def test_nested_schemes_survive_parsing_and_printing():
    scheme = Scheme.parse(r'IBk -A "LinearNNSearch -A \"EuclideanDistance -R first-last\"" -K 3')
    assert scheme.options == ("-A", 'LinearNNSearch -A "EuclideanDistance -R first-last"', "-K", "3")
    assert Scheme.parse(str(scheme)) == scheme


def test_numbers_print_as_in_weka():
    assert [weka_number(value, 2) for value in (0.125, 2.675, -0.001, 100.0)] == ["0.13", "2.67", "-0", "100"]
    assert [java_double(value) for value in (127, 1e7, 0.00012)] == ["127.0", "1.0E7", "1.2E-4"]
