import json
from dataclasses import replace

import numpy as np
import pytest

from arfftools.bridge.instances import to_instances
from arfftools.bridge.java import java
from arfftools.bridge.worker import in_worker
from arfftools.core.errors import DataError, UsageError
from arfftools.selection.ranking import rank_attributes
from tests.filters.tables import awkward_table, with_missing_classes
from tests.oracles.weka_files import weka_read, weka_write


def without_text(table):
    """And without attribute weights, which Weka's evaluators refuse."""
    table = table.select([name for name in table.names if name != "text"])
    return table.replace(attributes=[replace(attribute, weight=1.0) for attribute in table.attributes])


def merits(ranking):
    return {one.name: one.merit for one in ranking.attributes}


@in_worker
def rankers_order(table):
    selection = java("weka.attributeSelection.AttributeSelection")()
    selection.setEvaluator(java("weka.attributeSelection.InfoGainAttributeEval")())
    selection.setSearch(java("weka.attributeSelection.Ranker")())
    selection.SelectAttributes(to_instances(table))
    return [int(index) for index, _ in selection.rankedAttributes()]


@pytest.mark.parametrize("evaluator", ["InfoGainAttributeEval", "InfoGainAttributeEval -M"])
@pytest.mark.parametrize("seed", range(12))
def test_gains_equal_wekas(seed, evaluator):
    table = without_text(awkward_table(seed)).replace(weights=None)
    table = with_missing_classes(table) if seed >= 8 else table
    ours, theirs = (rank_attributes(table, evaluator, engine=engine) for engine in ("native", "weka"))
    assert merits(ours) == pytest.approx(merits(theirs), abs=1e-12)
    assert max(merits(ours).values()) > 0.2


@pytest.mark.parametrize("seed", range(2))
def test_a_weight_counts_as_so_many_copies_of_the_row(seed):
    table = without_text(awkward_table(seed))
    copies = np.random.default_rng(seed).integers(1, 4, len(table))
    repeated = rank_attributes(table.take(np.repeat(np.arange(len(table)), copies)), engine="weka")
    assert merits(rank_attributes(table.replace(weights=copies))) == pytest.approx(
        merits(repeated), abs=1e-12
    )


@pytest.mark.parametrize("name", ["labor", "credit-g", "glass", "soybean", "ionosphere", "segment-test"])
def test_the_order_is_the_rankers_even_on_ties(name, public_data):
    table = weka_read(public_data / "arff" / "real" / "weka" / f"{name}.arff")
    assert [one.index for one in rank_attributes(table).attributes] == rankers_order(table)


def test_what_native_lacks_goes_to_weka_unless_native_is_demanded():
    table = without_text(awkward_table(0))
    for evaluator in ("SymmetricalUncertAttributeEval", "InfoGainAttributeEval -B"):
        assert rank_attributes(table, evaluator).engine == "weka"
        with pytest.raises(UsageError):
            rank_attributes(table, evaluator, engine="native")


def test_data_that_cannot_be_ranked_is_explained():
    table = awkward_table(0)
    with pytest.raises(DataError, match="--ignore "):
        rank_attributes(table)
    with pytest.raises(DataError, match="needs a nominal class"):
        rank_attributes(without_text(table).with_class("smooth"))
    with pytest.raises(DataError, match="no row has a value"):
        rank_attributes(table.take(np.arange(0)))


def test_the_command_shows_the_best_first(cli, tmp_path):
    weka_write(without_text(awkward_table(0)), data := tmp_path / "data.arff")
    ranking = json.loads(cli("rank", "-t", data, "--top", 3, "--json").stdout)["ranking"]
    assert [one["position"] - 1 for one in ranking] == rankers_order(weka_read(data))[:3]
    outcome = cli("rank", "-t", data, "--report", tmp_path / "rank.txt")
    assert f"{ranking[0]['merit']:.5f}" in outcome.stdout
    assert "smooth" in (tmp_path / "rank.txt").read_text()
