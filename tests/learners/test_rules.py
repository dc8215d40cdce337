"""What is particular to the rule learners. tests/schemes compares each with Weka on awkward tables."""

import operator
from contextlib import contextmanager

import numpy as np
import pytest

from arfftools import Attribute, Table, learner
from arfftools.core.progress import listening
from arfftools_native.rules import part, ripper
from tests.learners.tables import parity_table, random_folds
from tests.schemes.walking import assert_twins

COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "is missing": lambda cell, value: False,
}


def by_the_rules(rules, table):
    """What a program would do that had only the rules as plain data."""
    for cells in table.to_numpy():
        row = {
            each.name: None if np.isnan(cell) else each.labels[int(cell)] if each.is_nominal else cell
            for each, cell in zip(table.attributes, cells, strict=True)
        }
        left, shares = 1.0, 0.0
        for rule in rules:
            passed = np.prod(
                [
                    test.if_missing
                    if row[test.attribute] is None
                    else COMPARISONS[test.operator](row[test.attribute], test.value)
                    for test in rule.conditions
                ]
            )
            left, shares = left * (1 - passed), shares + left * passed * np.array(rule.probabilities)
        yield shares


def noisy_table(rows, *, missing=0.0):
    """Features of few and of many values, and a class that takes many rules."""
    rng = np.random.default_rng(rows)
    columns = [rng.integers(5, size=rows), rng.integers(12, size=rows), *rng.normal(size=(3, rows)).round(3)]
    signal = columns[0] + columns[1] // 3 + (columns[2] > 0) + 2 * (columns[3] > columns[4])
    values = np.column_stack([*columns, (signal + (rng.random(rows) < 0.1)) % 4])
    values[:, :-1][rng.random((rows, 5)) < missing] = np.nan
    numbers = (Attribute(name) for name in "bcde")
    return Table([Attribute.nominal("a", "vwxyz"), *numbers, Attribute.nominal("class", "pqrs")], values)


@pytest.mark.parametrize("scheme", ["OneR", "JRip", "PART", "PART -B"])
def test_the_rules_as_plain_data_give_the_models_predictions(scheme):
    for seed in range(8):
        table = parity_table(seed, learner(scheme).takes(), rows=60)
        model = learner(scheme).fit(table)

        np.testing.assert_allclose(
            list(by_the_rules(model.rules, table)), model.distribution(table), atol=1e-5
        )


@pytest.mark.parametrize("scheme", ["JRip -O 1", "PART", "PART -B -U"])
@pytest.mark.parametrize("missing", [0, 0.05])
def test_many_rules_are_wekas_even_if_the_kernel_runs_out_of_room(scheme, missing, monkeypatch):
    monkeypatch.setattr(ripper, "_FIRST_ROOM", 2)
    monkeypatch.setattr(part, "_FIRST_ROOM", 1)
    monkeypatch.setattr(part, "_RULES_PER_CALL", 7)

    assert_twins(scheme, noisy_table(1500, missing=missing), random_folds(1500)[:1])


def test_part_prints_the_weight_that_a_leafs_parent_counted():
    table = parity_table(80, learner("PART").takes())  # One leaf weighs 20.025, give or take a last digit.

    assert_twins("PART -U -M 1", table, random_folds(len(table))[:1])


@pytest.mark.parametrize("scheme", ["JRip", "PART"])
def test_progress_reaches_its_total(scheme):
    left = []

    @contextmanager
    def listener(description, total):
        amounts = []
        yield amounts.append
        left.extend([total - sum(amounts)] if total else [])

    with listening(listener):
        learner(scheme).fit(noisy_table(300))

    assert left == [pytest.approx(0)]


@pytest.mark.parametrize("scheme", ["OneR", "JRip", "PART"])
def test_an_attribute_without_a_single_number_is_passed_over(scheme):
    table = noisy_table(100).select(["a", "b", "class"])
    table.values[:, 1], table.values[:, 2] = np.nan, table.column("a") % 4
    rules = learner(scheme).fit(table).rules

    assert {test.attribute for rule in rules for test in rule.conditions} == {"a"}
