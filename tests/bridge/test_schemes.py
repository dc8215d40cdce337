import pytest

from arfftools.bridge.schemes import scheme_names, spelled_out
from arfftools.core.errors import UsageError
from arfftools.core.scheme import CLASSIFIER, CLUSTERER, FILTER, Scheme


def spelled(text, kind=CLASSIFIER):
    return str(spelled_out(Scheme.parse(text), kind))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("J48 -C 0.1", "weka.classifiers.trees.J48 -C 0.1"),
        (".trees.J48", "weka.classifiers.trees.J48 -C 0.25"),
        ("AdaBoostM1 -W Bagging -- -W J48 -- -U", "-W weka.classifiers.trees.J48 -- -U"),
        ('Vote -B J48 -B "IBk -K 3"', '-B "weka.classifiers.lazy.IBk -K 3'),
        ('SMO -K "RBFKernel -G 0.5"', "supportVector.RBFKernel -C 250007 -G 0.5"),
        ('IBk -A "LinearNNSearch -A ManhattanDistance"', "weka.core.ManhattanDistance"),
        ("BayesNet -Q TAN -- -S BAYES -E BMAEstimator -- -A 2", "estimate.BMAEstimator -- -A 2.0"),
        ("FilteredClassifier -F Discretize", "weka.filters.unsupervised.attribute.Discretize"),
        ("FilteredClassifier -F supervised.Resample", "weka.filters.supervised.instance.Resample"),
        ("Bagging -W SMO -- -K Puk", "supportVector.Puk"),
        ("AttributeSelectedClassifier -E PrincipalComponents -S Ranker", "Selection.PrincipalComponents"),
    ],
)
def test_short_names_work_at_any_depth(text, expected):
    assert expected in spelled(text)


def test_a_value_that_only_looks_like_a_class_stays_as_it_is():
    assert "-N Normalize " in spelled("Add -N Normalize", FILTER)
    assert "tokenizers.NGramTokenizer" in spelled("StringToWordVector -tokenizer NGramTokenizer", FILTER)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("RandomForrest", "did you mean 'RandomForest'"),
        ("j48", "did you mean 'J48'"),
        ("Bagging -W NaiveBays", "did you mean 'NaiveBayes'"),
        ("SimpleKMeans", "one of its clusterers"),
        ("java.lang.Thread", "no classifier named"),
        ("J48 -C high", '"high" is not a number'),
        ("J48 -Z 3", "its options are -U -O -C"),
        ("J48 -C 0.1 -C 0.2", "Illegal options: -C 0.2"),
        ("Bagging -W J48 -C 0.1", "go after --"),
        ("Bagging -W J48 -- -Z", "Illegal options: -Z"),
        ("J48 -- -U", "Illegal options"),
        ("Bagging" + " -W Bagging --" * 30, "nested more than"),
    ],
)
def test_a_wrong_scheme_is_explained(text, message):
    with pytest.raises(UsageError, match=message):
        spelled(text)


@pytest.mark.parametrize("kind", [CLASSIFIER, CLUSTERER, FILTER], ids=lambda kind: kind.noun)
def test_every_scheme_takes_its_own_options_and_refuses_others(kind):
    names = scheme_names(kind)
    assert len(names) > 5
    for name in names:
        in_full = spelled_out(Scheme(name), kind)
        assert spelled_out(in_full, kind) == in_full
        with pytest.raises(UsageError):
            spelled_out(Scheme(name, ("-unheard-of",)), kind)
