"""Weka's trees and their ensembles, on what the small tables of tests/schemes cannot reach."""

import os
import signal
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from arfftools.core.errors import DataError, Note, UsageError
from arfftools.core.progress import listening
from arfftools.core.table import Attribute, Table
from arfftools.learners.factory import learner
from arfftools.learners.saved import load_model, save_model
from arfftools_native.trees.ranked import grow, orders, stump, wholeness
from tests.learners.tables import awkward_table, random_folds
from tests.schemes.walking import answers, assert_twins

FIXTURES = Path(__file__).with_name("fixtures")
SAVED = (
    "RandomTree",
    "REPTree",
    "DecisionStump",
    "M5P",
    "RandomForest -I 2 -O",
    "Bagging -I 2",
    "AdaBoostM1 -I 2",
)


def large_table(target, *, gaps=0.0, rows=3000, repeats=1):
    """Columns of 3 to 3,000 levels. The class is `target` labels, or "whole" or "fractional" numbers."""
    rng = np.random.default_rng(1)
    values = np.column_stack(
        [rng.integers(levels, size=rows) / levels for levels in (3, 40, 70, 900, 10**6) * repeats]
    )
    signal = values[:, :5].sum(axis=1) + rng.normal(size=rows) / 4
    values[rng.random(values.shape) < gaps] = np.nan
    attributes = [Attribute(f"a{at}") for at in range(values.shape[1])]
    if isinstance(target, int):
        labels = np.floor(signal * target / 3) % target
        return Table(
            [*attributes, Attribute.nominal("y", map(str, range(target)))], np.column_stack([values, labels])
        )
    numbers = np.rint(signal * 50) if target == "whole" else signal
    return Table([*attributes, Attribute("y")], np.column_stack([values, numbers]))


def with_class_of(table, values):
    return table.replace(values=np.column_stack([table.values[:, :-1], values]))


@pytest.mark.parametrize("gaps", [0, 0.002, 0.1])
@pytest.mark.parametrize("target", [2, 3, 9, "whole", "fractional"])
def test_large_nodes_are_split_as_in_weka(target, gaps):
    table = large_table(target, gaps=gaps)
    for scheme in ("RandomTree", "REPTree -P", "DecisionStump", "AdaBoostM1 -I 3", "M5P"):
        if table.class_attribute.type in learner(scheme).takes().classes:
            assert_twins(scheme, table, [])


@pytest.mark.parametrize(
    ("scheme", "target"),
    [
        ("RandomForest -I 7 -O -attribute-importance -num-decimal-places 20", 3),
        ("Bagging -I 3 -O -print", "fractional"),
        ("AdaBoostM1 -I 3", 2),
        ("M5P", "fractional"),
    ],
)
def test_threads_change_no_digit(scheme, target, monkeypatch):
    table, found = large_table(target, gaps=0.01, repeats=9), []
    for threads in "13":
        monkeypatch.setenv("ARFFTOOLS_THREADS", threads)
        found.append(answers(scheme, "native", table, []))

    assert found[0][0] == found[1][0]
    np.testing.assert_array_equal(found[0][1], found[1][1])


@pytest.mark.parametrize("scheme", ["RandomTree", "REPTree", "AdaBoostM1 -I 2"])
def test_columns_with_too_many_levels_to_count_are_sorted_a_few_at_a_time(scheme, monkeypatch):
    monkeypatch.setattr(wholeness, "_MOST_TALLY_CELLS", 150)
    for module in (orders, stump):
        monkeypatch.setattr(module, "_CELLS_PER_CALL", 1000)
    assert_twins(scheme, large_table(3, rows=500), [])


def test_growing_carries_on_where_it_left_off(monkeypatch):
    monkeypatch.setenv("ARFFTOOLS_JIT", "never")  # Compiled code keeps the old constant.
    monkeypatch.setattr(grow, "_VISITS_PER_CALL", 1)
    assert_twins("RandomForest -I 2 -print", awkward_table(3, rows=40), [])


def test_a_tree_may_have_far_more_nodes_than_rows():
    rng = np.random.default_rng(0)
    values = np.column_stack([rng.integers(4, size=(200, 5)), rng.integers(3, size=200)]).astype(float)
    values[:, :5][rng.random((200, 5)) < 0.4] = np.nan
    attributes = [Attribute.nominal(name, map(str, range(60))) for name in "abcde"]
    table = Table([*attributes, Attribute.nominal("y", "pqr")], values)

    assert len(learner("RandomTree").fit(table).tree.test) > 20 * len(table)
    assert_twins("RandomTree", table, random_folds(200))


@pytest.mark.parametrize("scheme", ["RandomTree", "REPTree -P", "DecisionStump"])
def test_infinite_values_are_cut_as_in_weka_which_takes_over_if_some_are_missing_too(scheme):
    table = large_table(2, rows=80)
    table.values[:20, 0], table.values[20:30, 1], table.values[:20, -1] = np.inf, -np.inf, 0
    assert_twins(scheme, table, [])
    table.values[50, 0] = np.nan
    with pytest.warns(Note, match="'a0', which has both infinite and missing values"):
        assert learner(scheme).fit(table).engine == "weka"


def test_a_forest_gives_its_trees_and_figures_as_data_and_keeps_them_when_saved(tmp_path):
    table = large_table(2, rows=400)
    table = with_class_of(table, table.values[:, 3] > 0.5)
    fitted = learner("RandomForest -I 20 -O").fit(table)
    save_model(fitted, tmp_path / "forest")
    for forest in (fitted, load_model(tmp_path / "forest")):
        importance = forest.attribute_importance

        assert list(importance) == table.names[:-1]
        assert max(importance, key=importance.get) == "a3"
        assert 0.98 < forest.out_of_bag.accuracy <= 1
        mean = np.mean([tree.distribution(table) for tree in forest.members], axis=0)
        np.testing.assert_allclose(forest.distribution(table), mean)
        assert [tree.describe() for tree in forest.members[-2:]] == [
            str(fitted.members[at]) for at in (18, 19)
        ]


@pytest.mark.parametrize("scheme", ["RandomTree", "REPTree"])
def test_a_tree_is_drawn_as_wekas_is(scheme):
    table = awkward_table(6, rows=60)

    assert learner(scheme).fit(table).outline() == learner(scheme, "weka").fit(table).outline()


def test_m5p_says_when_it_follows_weka_in_mixing_up_coefficients():
    x = np.arange(40.0)
    table = Table([Attribute("y"), Attribute("x")], np.column_stack([2 * x, x]), class_index=0)
    with pytest.warns(Note, match="Make the class the last attribute"):
        assert_twins("M5P", table, [])

    np.testing.assert_allclose(learner("M5P").fit(table.select([1, 0])).predict(table), 2 * x, atol=1e-6)


def test_what_cannot_work_is_refused_by_name():
    with pytest.raises(DataError, match="REPTree needs 3 or more training rows"):
        learner("Bagging -P 1").fit(large_table(2, rows=200))
    with pytest.raises(UsageError, match="-N must be 2 or more"):
        learner("RandomForest -N 1")
    with pytest.raises(UsageError, match="M5P takes no weights"):
        learner("Bagging -represent-copies-using-weights -W M5P")


@pytest.mark.parametrize(
    "scheme", ["RandomForest -I 12", "Bagging -I 12 -W DecisionStump", "AdaBoostM1 -I 12"]
)
def test_an_ensemble_reports_each_member(scheme):
    done = []

    @contextmanager
    def listen(description, total):
        yield done.append if total == 12 else lambda amount: None

    with listening(listen):
        learner(scheme).fit(large_table(2, rows=300))

    assert sum(done) == 12


@pytest.mark.usefixtures("ctrl_c_works")
def test_ctrl_c_stops_a_forest_on_every_thread():
    table = large_table("fractional")
    learner("RandomForest -I 2").fit(table)  # So that nothing is being compiled.
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        learner("RandomForest -I 100000").fit(table)
    time.sleep(0.2)
    used = time.process_time()
    time.sleep(0.2)

    assert time.process_time() - used < 0.1


@pytest.mark.parametrize("scheme", SAVED)
def test_the_first_saved_models_still_load(scheme):
    table = large_table("whole" if scheme == "M5P" else 2, gaps=0.1, rows=30)
    model, fresh = load_model(FIXTURES / f"{scheme.split()[0]}.v2.model"), learner(scheme).fit(table)

    assert model.describe() == fresh.describe()
    np.testing.assert_allclose(model.distribution(table), fresh.distribution(table))
