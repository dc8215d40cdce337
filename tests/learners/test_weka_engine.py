import gzip
import re
import zipfile

import numpy as np
import pytest

import arfftools
from arfftools.bridge import allowed_classes, jvm
from arfftools.bridge.errors import WekaError
from arfftools.bridge.instances import to_instances
from arfftools.bridge.java import java, java_strings
from arfftools.bridge.schemes import make, scheme_names
from arfftools.bridge.serialization import freeze, thaw
from arfftools.bridge.worker import in_worker, stopwatch
from arfftools.core.errors import DataError
from arfftools.core.learning import Fold
from arfftools.core.scheme import CLASSIFIER, Scheme
from arfftools.core.table import Attribute, Table
from arfftools.learners.weka_engine import WekaLearner, WekaModel
from arfftools.learners.weka_files import (
    is_weka_model,
    load_weka_model,
    save_weka_model,
)
from tests.filters.tables import plain_table
from tests.oracles.weka_files import weka_write

TEXTS = Table(
    [Attribute("text", "string", ("good fine " * 30, "bad poor")), Attribute.nominal("mood", ["up", "down"])],
    [[0, 0], [1, 1]] * 4,
)


def fit(scheme, table):
    return WekaLearner(Scheme.parse(scheme)).fit(table)


@in_worker
def row_by_row(scheme, train, test):
    classifier = make(Scheme.parse(scheme), CLASSIFIER)
    classifier.buildClassifier(to_instances(train))
    return [list(classifier.distributionForInstance(row)) for row in to_instances(test)]


@in_worker
def wekas_command_line(*words):
    return java("weka.classifiers.Evaluation").evaluateModel(
        "weka.classifiers.trees.J48", java_strings(words)
    )


@pytest.mark.parametrize(
    ("scheme", "target"),
    [("J48", "class"), ("IBk -K 3", "class"), ("FilteredClassifier", "pair"), ("M5P", "smooth")],
)
def test_bulk_predictions_equal_wekas_row_by_row_on_every_call(scheme, target):
    train, test = (plain_table(seed).with_class(target) for seed in (0, 1))
    train = train.take(~np.isnan(train.class_values()))
    model, expected = fit(scheme, train), row_by_row(scheme, train, test)
    for _ in range(2):
        np.testing.assert_array_equal(model.distribution(test), expected)
    assert model.distribution(test.header()).shape == (0, len(expected[0]))


def test_folds_equal_separate_fits_and_only_wekas_own_work_is_timed():
    table, learner = plain_table(0), WekaLearner(Scheme("RandomTree"))
    folds = [Fold(order[:60], order[60:]) for order in (np.arange(90), np.arange(90)[::-1])]
    with stopwatch() as seconds:
        together = list(learner.fold_distributions(table, folds))
    assert seconds.keys() == {"fit", "predict"}
    for fold, found in zip(folds, together, strict=True):
        np.testing.assert_array_equal(
            found, learner.fit(table.take(fold.train)).distribution(table.take(fold.test))
        )


def test_test_texts_are_read_from_their_own_table():
    model = fit("FilteredClassifier -F StringToWordVector -W NaiveBayesMultinomial", TEXTS)
    other = Table([Attribute("text", "string", ("so poor", "so good"))], [[0], [1]], class_index=None)
    assert model.predict(other).tolist() == [1, 0]


def test_data_that_a_scheme_cannot_take_is_explained():
    with pytest.raises(WekaError, match=r"^J48: Cannot handle numeric class"):
        fit("J48", plain_table(0).with_class("smooth"))


def test_a_file_in_the_options_is_found_from_the_current_folder(tmp_path, monkeypatch):
    fit("ZeroR", TEXTS)  # The worker starts elsewhere.
    monkeypatch.chdir(tmp_path)
    (tmp_path / "stop.txt").write_text("fine\n")
    words = r"StringToWordVector -stopwords-handler \"WordsFromFile -stopwords stop.txt\""
    text = fit(f'FilteredClassifier -F "{words}"', TEXTS).describe()
    assert "@attribute good" in text
    assert "@attribute fine" not in text


def test_a_very_deep_tree_is_fitted_kept_and_used():
    rows = np.arange(1500)
    table = Table([Attribute("x"), Attribute.nominal("c", "ab")], np.column_stack([rows, rows % 2]))
    np.testing.assert_array_equal(fit("RandomTree", table).predict(table), rows % 2)


def test_a_trees_outline_has_its_tests_and_leaves():
    attributes = [Attribute('a "b"'), Attribute.nominal("c", ["it's", "50%"])]
    table = Table(attributes, [[0, 0], [1, 1]] * 4)
    assert fit("J48", table).outline() == (
        [-1, 0, 0],
        ['a "b"', "it's (4.0)", "50% (4.0)"],
        ["", "<= 0", "> 0"],
    )
    assert fit("RandomTree", table).outline()[1][0] == 'a "b"'
    assert fit("NaiveBayes", table).outline() is None


def test_weka_uses_our_model_files_and_we_use_wekas(tmp_path):
    table, data = plain_table(0), str(tmp_path / "data.arff")
    weka_write(table, data)
    printed = wekas_command_line("-t", data, "-no-cv", "-d", str(tmp_path / "theirs.model"))
    theirs = load_weka_model(tmp_path / "theirs.model")
    assert theirs.describe() in printed
    assert theirs.header.attributes == table.attributes
    for name in ("ours.model", "ours.model.gz"):
        save_weka_model(model := fit("J48", table), tmp_path / name)
        assert is_weka_model(tmp_path / name)
        printed = wekas_command_line("-l", str(tmp_path / name), "-T", data)
        correct = np.sum(model.predict(table) == table.class_values())
        assert re.search(rf"Correctly Classified Instances +{correct} ", printed)
    assert not is_weka_model(data)


def test_the_allow_list_admits_every_classifier_of_wekas():
    whole = plain_table(0, 30)
    whole = whole.take(~np.isnan(whole.to_numpy()).any(axis=1))
    tables = [whole.select(["smooth", "colour", name]).with_class(name) for name in ("pair", "coarse")]
    admitted = 0
    for name in scheme_names(CLASSIFIER):
        for table in tables:
            try:
                model = fit(name, table)
            except WekaError:
                continue
            loaded = WekaModel.admitted(model.content, like=None)
            np.testing.assert_array_equal(loaded.distribution(table), model.distribution(table), err_msg=name)
            admitted += 1
            break
    assert admitted > 45


@in_worker
def serialised(*class_names):
    return freeze(*(java(name)() for name in class_names))


@in_worker
def unpack_nested(class_name):
    return java("weka.core.SerializedObject")(java(class_name)()).getObject() is not None


@pytest.mark.parametrize(
    "names",
    [
        ["java.util.PriorityQueue"],
        ["weka.classifiers.rules.ZeroR", "javax.swing.DefaultListModel"],
        ["weka.classifiers.misc.SerializedClassifier"],
        ["weka.core.converters.ArffSaver"],
    ],
)
def test_other_classes_are_refused(names):
    with pytest.raises(DataError, match=f"{names[-1]}, which is not safe to load"):
        WekaModel.admitted(serialised(*names), like=None)


def test_bytes_that_weka_unpacks_itself_are_filtered_too():
    assert unpack_nested("java.util.ArrayList")
    assert not unpack_nested("java.util.PriorityQueue")


def test_a_loaded_model_names_no_file(tmp_path):
    model = fit(
        f'FilteredClassifier -F "StringToWordVector -dictionary {(tmp_path / "words").as_posix()}"', TEXTS
    )
    assert tmp_path.name in model.describe().splitlines()[0]
    loaded = WekaModel.admitted(model.content, like=None)
    assert loaded.scheme.count("-dictionary .") == 1
    np.testing.assert_array_equal(loaded.distribution(TEXTS), model.distribution(TEXTS))


@in_worker
def loadable(class_names):
    import jpype

    rules = java("java.io.ObjectInputFilter$Config").createFilter(allowed_classes.in_a_model())
    found = []
    for name in class_names:
        kind = java("java.lang.Class").forName(
            name, False, java("java.lang.ClassLoader").getSystemClassLoader()
        )
        facts = {"serialClass": kind, "arrayLength": -1, "depth": 1, "references": 1, "streamBytes": 1}
        getters = {getter: lambda fact=fact: fact for getter, fact in facts.items()}
        verdict = rules.checkInput(jpype.JProxy("java.io.ObjectInputFilter$FilterInfo", dict=getters))
        if verdict.name() == "ALLOWED" and java("java.io.Serializable").class_.isAssignableFrom(kind):
            found.append(name.rpartition(".")[2])
    return found


def test_no_unreviewed_class_that_writes_connects_or_launches_can_be_loaded():
    reaches_out = re.compile(rb"java/io/File(Writer|OutputStream)|java/net/|java/sql/|ProcessBuilder")
    with zipfile.ZipFile(jvm.jars()[0]) as jar:
        files = [name for name in jar.namelist() if re.match(r"weka/(?!gui|knowledgeflow).*\.class", name)]
        names = [name[:-6].replace("/", ".") for name in files if reaches_out.search(jar.read(name))]
    # These write only from their command lines, or to a java.io.File, which loading blanks.
    reviewed = {"ClusterEvaluation", "DictionaryBuilder", "Evaluation", "Filter", "Matrix"}
    assert set(loadable(names)) == reviewed


def test_models_with_metadata_or_patterns_load(tmp_path):
    (words := tmp_path / "words.txt").write_text("th.*\n")
    handler = f"weka.core.stopwords.RegExpFromFile -stopwords {words.as_posix()}"
    model = fit(f'FilteredClassifier -F "StringToWordVector -stopwords-handler \\"{handler}\\""', TEXTS)
    loaded = WekaModel.admitted(model.content, like=None)
    np.testing.assert_array_equal(loaded.distribution(TEXTS), model.distribution(TEXTS))

    arfftools.write(weather := arfftools.sample("weather"), xrff := tmp_path / "weather.xrff")
    metadata = '<metadata><property name="unit">sky</property></metadata><labels>'
    xrff.write_text(xrff.read_text().replace("<labels>", metadata, 1))
    arfftools.run_weka(["J48", "-t", str(xrff), "-no-cv", "-d", str(saved := tmp_path / "tree.model")])
    assert b"java.util.Properties" in saved.read_bytes()
    assert (arfftools.load_model(saved).predict(weather) == weather.class_values()).all()


def test_predict_takes_the_training_data_of_a_model_without_a_header(tmp_path, cli):
    arfftools.write(weather := arfftools.sample("weather"), data := tmp_path / "weather.arff")
    (path := tmp_path / "bare.model").write_bytes(without_header(fit("J48", weather).content))
    assert "--like" in cli("predict", "-l", path, data).stderr
    assert cli("predict", "-l", path, data, "--like", data).stdout.splitlines()[1].endswith("no,no,0,1")


@in_worker
def without_header(content):
    return freeze(thaw(content))


def test_a_model_without_a_header_needs_one(tmp_path):
    (path := tmp_path / "bare.model").write_bytes(serialised("weka.classifiers.rules.ZeroR"))
    with pytest.raises(DataError, match="without its attributes"):
        load_weka_model(path)
    assert load_weka_model(path, like=TEXTS).header.names == TEXTS.names


def test_damaged_files_give_our_own_error(tmp_path):
    content, path = fit("J48", plain_table(0)).content, tmp_path / "damaged.model"
    cuts = (content[:length] for length in range(0, len(content), len(content) // 12))
    for damaged in (*cuts, gzip.compress(content)[:200], b"@relation r", serialised("java.util.ArrayList")):
        path.write_bytes(damaged)
        with pytest.raises(DataError, match=r"damaged\.model"):
            load_weka_model(path)
