import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.ensemble import AdaBoostClassifier
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from arfftools import estimators
from arfftools.learners.factory import learner
from tests.evaluation.samples import sample_table

TABLE = sample_table()
NUMBERS = TABLE.to_numpy()[:, :2]
LABELS = np.array(TABLE.class_attribute.labels)[TABLE.class_values().astype(int)]


def frame():
    codes = np.nan_to_num(TABLE.column("colour"), nan=-1).astype(int)
    colours = pd.Categorical.from_codes(codes, TABLE.attributes[2].labels)
    return pd.DataFrame({"x": NUMBERS[:, 0], "y": NUMBERS[:, 1], "colour": colours})


@pytest.mark.parametrize(
    "estimator",
    [
        estimators.WekaClassifier("Logistic"),
        estimators.WekaRegressor(),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_scikit_learns_own_checks_pass(estimator):
    outcomes = check_estimator(estimator, on_skip=None)

    assert sum(outcome["status"] == "passed" for outcome in outcomes) > 40


@pytest.mark.parametrize(
    ("estimator", "scheme"),
    [
        (estimators.J48Classifier(confidence=0.1, min_leaf=3, laplace=True), "J48 -C 0.1 -M 3 -A"),
        (estimators.J48Classifier(pruned=False, confidence=0.1, binary_splits=True), "J48 -U -B"),
        (estimators.NaiveBayesClassifier(numeric="discretize"), "NaiveBayes -D"),
        (estimators.IBkClassifier(3, weighting="inverse"), "IBk -K 3 -I"),
        (estimators.WekaClassifier("OneR"), "OneR"),
    ],
)
def test_a_frame_with_categories_and_nan_gives_wekas_probabilities(estimator, scheme):
    expected = learner(scheme, engine="weka").fit(TABLE).distribution(TABLE)

    np.testing.assert_allclose(estimator.fit(frame(), LABELS).predict_proba(frame()), expected, atol=1e-6)


def test_categories_are_matched_by_name_and_unseen_ones_are_missing():
    fitted, data = estimators.NaiveBayesClassifier().fit(frame(), LABELS), frame()
    reordered = data.assign(colour=data.colour.cat.reorder_categories(["blue", "red", "green"]))

    for same in (reordered, data.assign(colour=data.colour.astype(object))):
        np.testing.assert_array_equal(fitted.predict_proba(same), fitted.predict_proba(data))
    unseen, missing = data.assign(colour="pink"), data.assign(colour=np.nan)
    np.testing.assert_array_equal(fitted.predict_proba(unseen), fitted.predict_proba(missing))


def test_boosting_works_although_its_weights_sum_to_one():
    boosted = AdaBoostClassifier(estimators.J48Classifier(), n_estimators=3).fit(
        np.nan_to_num(NUMBERS), LABELS
    )

    assert boosted.score(np.nan_to_num(NUMBERS), LABELS) > 0.7


@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
def test_indicator_columns_may_be_booleans_or_numbers_in_any_mix():
    dummies = pd.get_dummies(frame())
    fitted, reds = estimators.NaiveBayesClassifier().fit(dummies, LABELS), frame()[frame().colour == "red"]
    reindexed = pd.get_dummies(reds.astype({"colour": object})).reindex(columns=dummies.columns, fill_value=0)
    expected = fitted.predict_proba(dummies.loc[reds.index])

    np.testing.assert_array_equal(fitted.predict_proba(reindexed), expected)
    np.testing.assert_array_equal(fitted.predict_proba(reindexed.to_numpy(float)), expected)
    on_numbers = estimators.NaiveBayesClassifier().fit(dummies.astype(float), LABELS)
    np.testing.assert_array_equal(on_numbers.predict(dummies), on_numbers.predict(dummies.astype(float)))


@pytest.mark.parametrize("library", [pd, pl])
def test_nanosecond_integers_are_numbers(library):
    times = 1_700_000_000 * 10**9 + np.arange(40) * 10**12
    fitted = estimators.J48Classifier().fit(library.DataFrame({"time": times}), np.arange(40) > 19)

    assert fitted.predict(library.DataFrame({"time": times[[0, -1]] + 10**9})).tolist() == [False, True]


def test_a_sparse_matrix_gives_the_same_model():
    fitted = [estimators.J48Classifier().fit(X, LABELS) for X in (NUMBERS, sparse.csc_array(NUMBERS))]

    assert fitted[0].model_.describe() == fitted[1].model_.describe()


def test_pipelines_and_grid_search_work_in_two_processes():
    pipeline = make_pipeline(StandardScaler(), estimators.WekaClassifier(engine=None))
    schemes = ["ZeroR", "OneR"]

    search = GridSearchCV(pipeline, {"wekaclassifier__scheme": schemes}, cv=3, n_jobs=2).fit(NUMBERS, LABELS)

    assert search.best_params_ == {"wekaclassifier__scheme": "OneR"}
    assert search.best_score_ == cross_val_score(search.best_estimator_, NUMBERS, LABELS, cv=3).mean()
