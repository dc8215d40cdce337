import re

import numpy as np
import pytest

from arfftools.core.errors import ArffToolsError
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Attribute, Table
from arfftools.filters.base import FittedFilter
from arfftools.filters.factory import make_filter
from arfftools.schemes.storage import restore


def mixed_table(seed, rows=40, numbers=5):
    """Correlated numbers, a constant, nominals of two and three labels, gaps, and a class amid them."""
    random = np.random.default_rng(seed)
    values = np.column_stack(
        [
            *(random.integers(0, labels, rows) for labels in (2, 3, 2)),
            np.full(rows, 7),
            random.normal(size=(rows, numbers)) @ random.normal(size=(numbers, numbers)) + 50,
        ]
    )
    values[random.random(values.shape) < 0.05] = np.nan
    nominals = [Attribute.nominal(*pair) for pair in (("a", "xy"), ("b", "pqr"), ("class", "01"))]
    attributes = [*nominals, Attribute("constant"), *(Attribute(f"n{i}") for i in range(numbers))]
    return Table(attributes, values, class_index=2)


VARIANTS = {
    "plain": lambda table: table,
    "classless": lambda table: table.with_class(None),
    "sparse": lambda table: table.replace(values=SparseRows.from_dense(table.values)),
    "wide": lambda table: table.take(range(7)),
}


def unsigned(name):
    return re.sub(r"[-+ ]", "", name)


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("options", ["", "-C", "-R 0.6 -A 2", "-C -R 1 -M 3 -A -1"])
def test_equals_weka_up_to_sign_on_training_and_test_data(variant, options):
    train, test = (VARIANTS[variant](mixed_table(seed)) for seed in (1, 2))
    ours, wekas = (
        make_filter(f"PrincipalComponents {options}", engine=e).fit(train) for e in ("native", "weka")
    )
    signs = np.sign(np.nansum(ours.output.to_numpy() * wekas.output.to_numpy(), axis=0))

    for found, expected in ((ours.output, wekas.output), (ours.apply(test), wekas.apply(test))):
        np.testing.assert_allclose(found.to_numpy() * signs, expected.to_numpy(), atol=1e-8)
        assert (found.class_index, found.is_sparse) == (expected.class_index, expected.is_sparse)
    for sign, name, expected_name in zip(signs, ours.output.names, wekas.output.names, strict=True):
        assert name == expected_name if sign > 0 else unsigned(name) == unsigned(expected_name)


def test_a_restored_filter_gives_the_same_values():
    fitted = make_filter("PrincipalComponents").fit(mixed_table(1))

    restored = restore(fitted.state(), FittedFilter)

    np.testing.assert_array_equal(restored.apply(mixed_table(2)).values, fitted.apply(mixed_table(2)).values)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (mixed_table(1).replace(weights=np.arange(40)), "row weights"),
        (mixed_table(1).take([0]), "2 or more training rows"),
        (mixed_table(1).take([0, 0, 0]), "two different values"),
        (Table([Attribute("s", "string", ("a",)), Attribute("y")], [[0, 1], [0, 2]]), "string attribute 's'"),
        (Table([Attribute("x"), Attribute("y")], [[np.inf, 1], [0, 2]]), "infinite"),
    ],
)
def test_unusable_data_is_explained(table, cause):
    with pytest.raises(ArffToolsError, match=cause):
        make_filter("PrincipalComponents", engine="native").fit(table)
