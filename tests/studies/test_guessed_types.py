"""One rule for a class of a few whole numbers, and for texts, however the data comes in."""

import warnings

import numpy as np
import pandas as pd
import pytest

import arfftools
from arfftools import Note

GRADES = pd.DataFrame({"hours": np.arange(30) / 2, "grade": np.arange(30) // 10 + 1})


@pytest.fixture(params=["csv", "xlsx", "parquet", "libsvm", "frame", "read", "from_pandas"])
def grades(request, tmp_path):
    if request.param in ("frame", "from_pandas"):
        return GRADES if request.param == "frame" else arfftools.from_pandas(GRADES)
    path = tmp_path / f"grades.{request.param.replace('read', 'csv')}"
    arfftools.write(arfftools.from_pandas(GRADES), path)
    return arfftools.read(path) if request.param == "read" else path


@pytest.mark.parametrize(
    ("scheme", "is_nominal", "is_said"),
    [
        ("J48", True, False),
        ("SimpleLinearRegression", False, False),
        ("IBk", True, True),
        ("KStar", True, True),
    ],
)
def test_the_scheme_decides_or_else_a_note_says_what_was_chosen(grades, scheme, is_nominal, is_said):
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always", Note)
        results = arfftools.classify(scheme, grades, folds=3).results

    assert ("confusion" in results) == is_nominal
    assert sum("taken as labels" in str(each.message) for each in said) == is_said


def test_a_learner_follows_the_same_rule():
    for data in (GRADES, arfftools.from_pandas(GRADES)):
        assert arfftools.learner("IBk").fit(data).header.class_attribute.labels == ("1", "2", "3")
        assert arfftools.learner("SimpleLinearRegression").fit(data).header.class_attribute.is_numeric


def test_a_type_that_was_chosen_or_declared_stays(tmp_path):
    GRADES.to_csv(tmp_path / "grades.csv", index=False)
    arfftools.write(arfftools.from_pandas(GRADES), tmp_path / "grades.arff")

    assert (
        "confusion"
        not in arfftools.classify("IBk", tmp_path / "grades.csv", types={"grade": "numeric"}).results
    )
    assert "confusion" not in arfftools.classify("IBk", tmp_path / "grades.arff").results
    with pytest.raises(arfftools.DataError, match="--nominal grade"):
        arfftools.classify("J48", tmp_path / "grades.arff")
    assert (
        "confusion" in arfftools.classify("J48", tmp_path / "grades.arff", types={"grade": "nominal"}).results
    )


@pytest.mark.parametrize(
    ("scheme", "filters"),
    [
        ("NaiveBayes", ["StringToWordVector"]),
        ("FilteredClassifier -F StringToWordVector -W J48", []),
        ("SGDText", []),
    ],
)
def test_short_texts_that_repeat_reach_a_scheme_that_reads_prose_as_strings(scheme, filters, tmp_path):
    rows = [
        f"{word} {noun},{label}"
        for noun in ("film", "plot")
        for word, label in (("fine", "pos"), ("dull", "neg"))
    ]
    (tmp_path / "reviews.csv").write_text("\n".join(["review,label", *rows * 5]))
    (tmp_path / "new.csv").write_text("review\nfine music\nso dull\n")

    report = arfftools.classify(
        scheme, tmp_path / "reviews.csv", folds=4, filters=filters, save=tmp_path / "model"
    )

    assert report.results["accuracy"] == 1
    assert arfftools.predict(tmp_path / "model", tmp_path / "new.csv").column("predicted").tolist() == [0, 1]
