"""One thing, or a number, where a list of texts is expected."""

import numpy as np
import pytest

import arfftools
from arfftools import UsageError

ROWS = "9,9\n-999,b\n"
FILES = {
    "a.arff": f"@relation r\n@attribute x numeric\n@attribute c {{9,b}}\n@data\n{ROWS}",
    "a.csv": f"x,c\n{ROWS}",
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("missing", ["-999", ["-999"], -999, [-999.0]])
def test_a_spelling_of_missing_may_be_alone_or_a_number(tmp_path, name, missing):
    (tmp_path / name).write_text(FILES[name])
    np.testing.assert_array_equal(
        arfftools.read(tmp_path / name, missing=missing).values, [[9, 0], [np.nan, 1]]
    )


def test_a_label_to_change_may_be_a_number(tmp_path):
    (tmp_path / "a.arff").write_text(FILES["a.arff"])
    assert arfftools.read(tmp_path / "a.arff", relabel={9: 1}).class_attribute.labels == ("1", "b")


def test_a_lone_name_is_not_taken_letter_by_letter():
    iris = arfftools.sample("iris")
    assert iris.select("species").names == ["species"]
    assert iris.without("species").names == iris.names[:-1]
    assert iris.replace(comments="one\ntwo").comments == ("one", "two")


def test_a_lone_table_path_engine_or_size_stands_for_a_list(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    iris = arfftools.sample("iris")
    arfftools.write_batches(arfftools.to_polars(iris), "iris.arff")
    assert list(map(len, arfftools.read_together("iris.arff"))) == [150]
    assert len(arfftools.compare("ZeroR", iris, engines="native").results["runs"]) == 1
    assert len(arfftools.experiment("ZeroR", iris, runs=1, engines="native").results["cells"]) == 1
    curve = arfftools.classify("ZeroR", iris, learning_curve=50).results["learning_curve"]
    assert [point["percent"] for point in curve] == [50, 100]


def test_a_mask_must_have_a_flag_for_each_row():
    with pytest.raises(UsageError, match="a mask for 150 rows"):
        arfftools.sample("iris").take([True, False])
