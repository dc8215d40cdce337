import numpy as np
import pytest

from arfftools.core.errors import DataError, UsageError
from arfftools.core.table import Attribute, Table
from arfftools.prepare.folds import CrossValidationFolds
from arfftools.prepare.split import split, split_folds


@pytest.fixture
def table():
    """300 rows from 60 people, five each, in classes of 200, 75 and 25."""
    rows = np.arange(300)
    people = Attribute("person", "string", tuple(f"p{row // 5}" for row in rows))
    classes = np.searchsorted([200, 275], rows, side="right")
    return Table(
        [Attribute("id"), people, Attribute.nominal("class", "abc")], np.column_stack([rows, rows, classes])
    )


def balance(part):
    return np.bincount(part.class_values().astype(int), minlength=3).tolist()


def people(part):
    return set(part.column("id") // 5)


def test_a_percentage_keeps_the_balance_and_every_row(table):
    train, test = split(table, 80)
    assert (balance(train), balance(test)) == ([160, 60, 20], [40, 15, 5])
    assert sorted([*train.column("id"), *test.column("id")]) == list(range(300))
    assert split(table, 80)[1].column("id").tolist() == test.column("id").tolist()
    assert split(table, 80, seed=2)[1].column("id").tolist() != test.column("id").tolist()


def test_folds_are_those_of_cross_validation(table):
    for (train, test), fold in zip(
        split_folds(table, 7, seed=3), CrossValidationFolds(table, 7, seed=3), strict=True
    ):
        assert (train.column("id").tolist(), test.column("id").tolist()) == (
            sorted(fold.train),
            sorted(fold.test),
        )


@pytest.mark.parametrize("seed", range(3))
def test_a_group_never_lands_on_both_sides(table, seed):
    pairs = [split(table, 80, group="person", seed=seed), *split_folds(table, 5, group="person", seed=seed)]
    for train, test in pairs:
        assert not people(train) & people(test)
        assert balance(test) == [40, 15, 5]
    assert sorted(row for _, test in pairs[1:] for row in test.column("id")) == list(range(300))


def test_no_part_is_left_empty_by_uneven_groups(table):
    assert sorted(map(len, split(table, 99, group="class"))) == [25, 275]


def test_impossible_splits_are_refused(table):
    with pytest.raises(UsageError, match="leaves none to train"):
        split(table.take(range(10)), 0.8)
    with pytest.raises(DataError, match="3 groups cannot fill 4"):
        split_folds(table, 4, group="class")
    with pytest.raises(DataError, match="row 1 has no value"):
        split(table.replace(values=np.full((300, 3), np.nan)), group="id")
