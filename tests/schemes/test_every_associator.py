"""What holds for every native associator: Weka's rules and text, dense or sparse. Then the command."""

import json

import numpy as np
import pytest

import arfftools
from arfftools import Attribute, DataError, Table, UsageError, associator
from arfftools.associations import apriori
from arfftools.core.scheme import ASSOCIATOR
from arfftools.core.sparse import as_sparse
from arfftools_native.associations import itemsets, rules
from tests.schemes.walking import variants


def baskets(seed):
    """Columns that follow a hidden kind of shopper, in few rows, for many ties. Odd seeds are sparse."""
    rng = np.random.default_rng(seed)
    rows, sizes = int(rng.choice([1, 7, 20, 64, 130])), rng.integers(1, 4, rng.integers(2, 8))
    kinds = rng.integers(3, size=(rows, 1))
    values = np.where(rng.random((rows, len(sizes))) < 0.8, kinds, rng.integers(3, size=(rows, 1))) % sizes
    values = np.where(rng.random(values.shape) < rng.choice([0, 0.1, 0.4], len(sizes)), np.nan, values)
    attributes = [Attribute.nominal(f"a {at}", ["no", "yes", "a b"][:size]) for at, size in enumerate(sizes)]
    return Table(attributes, as_sparse(values) if seed % 2 else values)


@pytest.mark.parametrize("scheme", [*variants(ASSOCIATOR), "Apriori -T 1", "Apriori -N 1000 -M 0 -C 0.5"])
def test_awkward_tables_give_wekas_rules_and_text(scheme):
    found = 0
    for seed in range(30):
        ours, theirs = (associator(scheme, engine=each).fit(baskets(seed)) for each in ("native", "weka"))
        assert ours.text == theirs.text, f"seed {seed}"
        assert ours.rules == theirs.rules, f"seed {seed}"
        found += len(ours.rules)
    assert found > 30


@pytest.mark.parametrize("scheme", variants(ASSOCIATOR))
def test_answers_do_not_depend_on_compiling_or_on_batches(scheme, monkeypatch):
    expected = [associator(scheme).fit(baskets(seed)).text for seed in range(4)]
    monkeypatch.setenv("ARFFTOOLS_JIT", "never")
    monkeypatch.setattr(itemsets, "_CANDIDATES_AT_ONCE", 7)
    monkeypatch.setattr(rules, "_RULES_AT_ONCE", 40)

    assert [associator(scheme).fit(baskets(seed)).text for seed in range(4)] == expected


@pytest.mark.parametrize("scheme", ["Apriori", "FPGrowth", "Apriori -A -C 0.3", "FilteredAssociator"])
def test_the_command_saves_rules_whose_figures_are_the_datas(scheme, cli, tmp_path):
    (path,) = arfftools.write_samples(tmp_path, ["baskets"])
    found = json.loads(cli("associate", scheme, "-t", path, "-o", tmp_path / "rules.csv", "--json").stdout)
    table, saved = arfftools.read(path), arfftools.read(tmp_path / "rules.csv")

    def having(items):
        pairs = [(table.index_of(item.split("=")[0]), item.split("=")[1]) for item in items]
        return np.all(
            [table.column(at) == table.attributes[at].labels.index(label) for at, label in pairs], 0
        )

    assert found["engine"] == ("native" if scheme == "Apriori" else "weka")
    assert len(saved) == len(found["rules"]) > 0
    for rule, lift in zip(found["rules"], saved.column("lift"), strict=True):
        left, right = having(rule["premise"]), having(rule["consequence"])
        assert rule["rows"] == (left & right).sum()
        assert rule["lift"] == lift == pytest.approx(right[left].mean() / right.mean())


def test_no_rules_are_an_empty_table():
    found = associator("Apriori -C 2").fit(arfftools.sample("baskets")).to_table()

    assert (len(found), found.names[:2]) == (0, ["premise", "consequence"])


def test_numbers_and_a_flood_of_itemsets_are_explained(monkeypatch):
    with pytest.raises(DataError, match=r"(?s)nor are 3 more.*Discretize"):
        associator().fit(arfftools.sample("iris"))
    monkeypatch.setattr(apriori, "MAX_ITEMSETS", 100)
    with pytest.raises(UsageError, match="add -Z"):
        associator().fit(Table([Attribute.nominal(f"a{at}", "ft") for at in range(12)], np.zeros((5, 12))))


def test_a_first_label_that_means_present_is_pointed_out(cli, tmp_path):
    (path := tmp_path / "bought.csv").write_text("milk,bread\n" + "yes,yes\n" * 4 + "no,no\n" * 8)

    assert "--missing no" in cli("associate", "Apriori -Z", "-t", path).stderr
    assert "milk=yes 4 ==> bread=yes 4" in cli("associate", "-t", path, "--missing", "no").stdout
