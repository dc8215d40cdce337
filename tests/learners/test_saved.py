from pathlib import Path

import numpy as np
import pytest

from arfftools.core.archive import Archive, open_archive, write_archive
from arfftools.core.errors import DataError, UsageError
from arfftools.learners.factory import learner
from arfftools.learners.saved import KIND, VERSION, embedded, load_model, restored, save_model
from tests.learners.tables import awkward_table

SCHEMES = [
    "J48",
    "J48 -B",
    "InfoGainTree",
    "NaiveBayes",
    "NaiveBayes -K",
    "NaiveBayes -D",
    "IBk -K 3 -I",
    "ZeroR",
]
FIXTURES = Path(__file__).parent / "fixtures"
TABLE = awkward_table(4, rows=60)


def assert_same(loaded, model):
    assert (loaded.scheme, loaded.engine, loaded.describe()) == (model.scheme, model.engine, model.describe())
    np.testing.assert_array_equal(loaded.distribution(TABLE), model.distribution(TABLE))


@pytest.mark.parametrize(
    ("scheme", "engine"),
    [("J48", "native"), ("weka.classifiers.trees.DecisionStump", "weka")],
)
def test_a_model_comes_back_the_same_alone_or_inside_another_archive(tmp_path, scheme, engine):
    model = learner(scheme, engine).fit(TABLE)
    save_model(model, tmp_path / "alone")
    assert_same(load_model(tmp_path / "alone"), model)

    fields, arrays = embedded(model, "inner/")
    write_archive(Archive("box", 1, {"inner": fields}, {**arrays, "weight": np.ones(1)}), tmp_path / "box")
    with open_archive(tmp_path / "box", "box", newest_version=1) as box:
        assert_same(restored(box.fields["inner"], box.arrays, "inner/"), model)


@pytest.mark.parametrize(("scheme", "version"), [*((scheme, 1) for scheme in SCHEMES), ("J48 -B", 2)])
def test_files_of_every_version_still_load(scheme, version):
    model = load_model(FIXTURES / f"{scheme.replace(' ', '')}.v{version}.model")
    rows = load_model(FIXTURES / "IBk-K3-I.v1.model").state().arrays
    table = model.header.replace(values=rows["values"], weights=rows["weights"])
    fresh = learner(scheme).fit(table)
    assert model.describe() == fresh.describe()
    np.testing.assert_allclose(model.distribution(table), fresh.distribution(table), atol=1e-9)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": VERSION + 1}, "newer"),
        ({"tag": "os"}, "damaged"),
        ({"state_version": 99}, "newer"),
        ({"header": 3}, "damaged"),
    ],
)
def test_a_damaged_or_newer_manifest_is_refused(tmp_path, change, message):
    fields, arrays = embedded(learner("ZeroR").fit(TABLE))
    write_archive(Archive(KIND, VERSION, {**fields, **change}, arrays), tmp_path / "model")
    with pytest.raises(DataError, match=message):
        load_model(tmp_path / "model")


def test_files_that_are_no_models_are_refused(tmp_path):
    (tmp_path / "data.arff").write_text("@relation r\n")
    with pytest.raises(DataError, match="not an arfftools classifier"):
        load_model(tmp_path / "data.arff")
    with pytest.raises(DataError, match="no such model"):
        load_model(tmp_path / "absent")


def test_a_scikit_learn_model_is_not_saved(tmp_path):
    with pytest.raises(UsageError, match="cannot be saved"):
        save_model(learner("J48", "sklearn").fit(TABLE), tmp_path / "model")
    assert not list(tmp_path.iterdir())
