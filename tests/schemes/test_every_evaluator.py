"""What holds for every native attribute evaluator and search: Weka's choice and text, dense or sparse."""

from dataclasses import replace

import pytest

from arfftools.core.errors import ArffToolsError
from arfftools.core.scheme import EVALUATOR, SEARCH, Scheme
from arfftools.core.sparse import as_sparse
from arfftools.schemes.capabilities import ANY_TYPE
from arfftools.schemes.engines import choose
from arfftools.selection.selecting import select_attributes
from tests.filters.tables import awkward_table
from tests.learners.tables import parity_table
from tests.oracles.weka_capabilities import weka_capabilities
from tests.oracles.weka_explorer import cross_validated_selection
from tests.schemes.walking import declared, variants

PAIRS = [(evaluator, None) for evaluator in variants(EVALUATOR)] + [
    ("GainRatioAttributeEval" if search.startswith("Ranker") else "CfsSubsetEval", search)
    for search in variants(SEARCH)
]


def tables_for(evaluator):
    takes, is_slow = choose(EVALUATOR, evaluator, "native").takes(), evaluator.startswith("Wrapper")
    for seed in range(8 if is_slow else 28):
        yield seed, parity_table(seed, takes, rows=40 if is_slow else None)
    for seed in () if is_slow else (0, 1):  # With dates, constants and an empty column.
        table = awkward_table(seed).without(["text"])
        yield -1 - seed, table.replace(attributes=[replace(each, weight=1.0) for each in table.attributes])


@pytest.mark.parametrize(("evaluator", "search"), PAIRS)
def test_awkward_tables_give_wekas_choice_and_text(evaluator, search):
    compared = []
    for seed, table in tables_for(evaluator):
        try:
            theirs = select_attributes(table, evaluator, search, engine="weka")
        except ArffToolsError:
            continue  # Weka throws on some of these, and then there is nothing to agree with.
        ours = select_attributes(table, evaluator, search, engine="native")
        assert (ours.text, ours.indices) == (theirs.text, theirs.indices), f"seed {seed}"
        merits = [[each.merit for each in found.ranking or ()] for found in (ours, theirs)]
        assert merits[0] == pytest.approx(merits[1], abs=1e-12, nan_ok=True), f"seed {seed}"
        compared.append(seed)
    assert len(compared) >= 4


@pytest.mark.parametrize(
    ("evaluator", "search"),
    [
        ("CfsSubsetEval", "BestFirst"),
        ("CfsSubsetEval", "GreedyStepwise -R"),
        ("ReliefFAttributeEval", "Ranker"),
    ],
)
@pytest.mark.parametrize("seed", [0, 1, 5])
def test_cross_validation_gives_wekas_text(evaluator, search, seed):
    table = parity_table(seed, choose(EVALUATOR, evaluator).takes(), rows=60)
    theirs = cross_validated_selection(evaluator, search, table, 4, 7)

    assert select_attributes(table, evaluator, search, folds=4, seed=7, engine="native").text == theirs


@pytest.mark.parametrize("name", [each.name() for each in declared(EVALUATOR)])
def test_answers_do_not_depend_on_compiling_and_sparse_rows_are_taken(name, monkeypatch):
    table = parity_table(6, choose(EVALUATOR, name).takes(), rows=20)
    expected = select_attributes(table, name).text
    assert select_attributes(table.replace(values=as_sparse(table.values)), name).engine == "native"
    monkeypatch.setenv("ARFFTOOLS_JIT", "never")

    assert select_attributes(table, name).text == expected


@pytest.mark.parametrize("text", [each.name() for each in declared(EVALUATOR) if each.is_in_weka])
def test_an_evaluators_capabilities_are_wekas(text):
    takes, theirs = (
        choose(EVALUATOR, text, "native").takes(),
        weka_capabilities(Scheme.parse(text), EVALUATOR),
    )
    classes = {kind for kind in ANY_TYPE if f"{kind.upper()}_CLASS" in theirs}
    if text == "CorrelationAttributeEval":  # It never checks its data, and works on a date as on any number.
        classes.add("date")

    assert {*takes.classes, *takes.classes_in_weka} == classes
    assert set(takes.attributes) == {kind for kind in ANY_TYPE if f"{kind.upper()}_ATTRIBUTES" in theirs}
