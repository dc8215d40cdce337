import json

import numpy as np
import pytest
from scipy.stats import chi2_contingency

import arfftools
from arfftools import DataError, UsageError, rank_attributes, select_attributes
from arfftools.core.sparse import as_sparse
from arfftools.core.table import Attribute, Table
from tests.filters.tables import assert_same, plain_table


@pytest.fixture
def iris(tmp_path):
    return arfftools.write_samples(tmp_path, ["iris"])[0]


@pytest.mark.parametrize("name", ["weather", "iris", "wine"])
def test_chi_squared_is_scipys_on_the_discretised_data(name):
    table = arfftools.sample(name)
    binned = arfftools.make_filter("supervised.Discretize -E").fit(table).output
    for ranked in rank_attributes(table, "ChiSquaredAttributeEval").attributes:
        counts = np.zeros((len(binned.attributes[ranked.index].labels), len(table.class_attribute.labels)))
        np.add.at(counts, (binned.column(ranked.index).astype(int), table.class_values().astype(int)), 1)
        assert ranked.merit == pytest.approx(chi2_contingency(counts, correction=False).statistic)


def test_chi_squared_spreads_missing_values_or_counts_them_apart():
    rows = [[0, 0]] * 6 + [[0, 1]] * 2 + [[1, 1]] * 4 + [[np.nan, 0]] * 3
    table = Table([Attribute.nominal("a", "xyz"), Attribute.nominal("class", "pq")], rows)
    for options, counts in (("", [[8, 2], [1, 4]]), ("-M", [[6, 2], [0, 4], [3, 0]])):
        (ranked,) = rank_attributes(table, f"ChiSquaredAttributeEval {options}").attributes
        assert ranked.merit == pytest.approx(chi2_contingency(counts, correction=False).statistic)


def test_the_command_gives_the_names_the_folds_and_the_reduced_data(cli, iris, tmp_path):
    outcome = cli("select", "CfsSubsetEval", "-t", iris, "-x", 5, "-o", tmp_path / "less.csv", "--json")
    found, names = json.loads(outcome.stdout), arfftools.read(iris).names

    assert (found["selected"], found["engine"]) == (names[2:4], "native")
    assert [each["chosen"] for each in found["across_folds"]] == [0, 0, 5, 5]
    assert arfftools.read(tmp_path / "less.csv").names == names[2:]
    assert "Merit of best subset found:    0.8" in cli("select", "-t", iris).stdout


def test_the_reduced_data_does_not_replace_the_input(cli, iris):
    before = iris.read_bytes()

    assert cli("select", "-t", iris, "-o", iris).code != 0
    assert iris.read_bytes() == before


def test_principal_components_are_ranked_under_their_own_names():
    table = arfftools.sample("iris")
    found = select_attributes(table, "PrincipalComponents")

    assert [each.name for each in rank_attributes(table, "PrincipalComponents").attributes] == found.selected
    assert len(found.selected) == 2
    assert all(f" {name}\n" in found.text and name not in table.names for name in found.selected)
    assert (found.reduced.names, len(found.reduced)) == ([*found.selected, table.names[-1]], 150)
    with pytest.raises(UsageError, match="cannot be cross-validated"):
        select_attributes(table, "PrincipalComponents", folds=3)


def test_any_other_evaluator_runs_in_weka_with_the_search_that_suits_it():
    found = select_attributes(plain_table(0), "ClassifierSubsetEval -T -B NaiveBayes")

    assert (found.engine, found.search) == ("weka", "BestFirst")
    assert "smooth" in found.selected
    assert 0.5 < found.merit <= 1


@pytest.mark.parametrize("engine", ["native", "weka"])
def test_a_search_that_does_not_suit_the_evaluator_is_explained(engine):
    with pytest.raises(UsageError, match="cannot rank single ones"):
        rank_attributes(plain_table(0), "CfsSubsetEval", engine=engine)
    with pytest.raises(UsageError, match="leave out --search"):
        select_attributes(plain_table(0), "GainRatioAttributeEval", "BestFirst", engine=engine)


@pytest.mark.parametrize("evaluator", ["ReliefFAttributeEval", "CorrelationAttributeEval"])
def test_an_infinite_value_is_refused_by_name(evaluator):
    table = plain_table(0)
    table.values[3, 0] = np.inf
    with pytest.raises(DataError, match="'smooth'"):
        select_attributes(table, evaluator)


@pytest.mark.parametrize("options", ["", '-E ReliefFAttributeEval -S "Ranker -N 2"'])
@pytest.mark.parametrize("target", ["class", "smooth", None])
def test_the_filter_gives_wekas_output(options, target):
    train, test = (plain_table(seed).with_class(target) for seed in (0, 1))
    ours, theirs = (
        arfftools.make_filter(f"AttributeSelection {options}", engine=engine).fit(train)
        for engine in ("native", "weka")
    )
    assert_same(ours.output, theirs.output)
    assert_same(ours.apply(test), theirs.apply(test))


def test_relief_says_when_sparse_rows_hide_an_attribute():
    values = np.column_stack([np.arange(20) % 2] * 2).astype(float)
    dense = Table([Attribute("word"), Attribute.nominal("class", "ab")], values)
    with pytest.warns(arfftools.Note, match="--dense"):
        hidden = rank_attributes(dense.replace(values=as_sparse(values)), "ReliefFAttributeEval")

    assert hidden.attributes[0].merit == 0
    assert rank_attributes(dense, "ReliefFAttributeEval").attributes[0].merit == pytest.approx(1)


def test_a_lone_row_correlates_as_in_weka(iris):
    row = arfftools.read(iris).take([0])
    ours, theirs = (select_attributes(row, "CorrelationAttributeEval", engine=e) for e in ("native", "weka"))
    assert ours.text == theirs.text


def test_cfs_names_an_identifier_before_it_fills_the_memory():
    rows = np.arange(40_000)
    sizes = {"customer": 40_000, "street": 4_000, "class": 2}
    attributes = [Attribute.nominal(name, map(str, range(size))) for name, size in sizes.items()]
    table = Table(attributes, np.column_stack([rows % size for size in sizes.values()]))
    with pytest.raises(DataError, match="'customer' with 'street'") as refusal:
        select_attributes(table, "CfsSubsetEval")
    assert "--ignore customer" in refusal.value.hint
