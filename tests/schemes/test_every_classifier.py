"""What holds for every native classifier: Weka's answers, saving, sparse rows and scikit-learn's checks."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator

from arfftools import estimators
from arfftools.core.archive import Archive, write_archive
from arfftools.core.errors import ArffToolsError, DataError
from arfftools.core.scheme import CLASSIFIER
from arfftools.core.sparse import as_sparse
from arfftools.learners.factory import learner
from arfftools.learners.saved import KIND, VERSION, embedded, load_model, save_model
from arfftools_native.runtime import jit
from tests.learners.tables import parity_table, random_folds
from tests.schemes.walking import answers, assert_same_answers, declared, variants

NAMES = [f"{each.name()} {each.needs_options}".strip() for each in declared(CLASSIFIER)]
EVERY_VARIANT = variants(CLASSIFIER, twins_only=False)


def table_for(scheme, seed, rows=None):
    made = learner(scheme, "native")
    table = parity_table(seed, made.takes(), rows=rows)
    if made.slow_on_wide_tables and "id" in table.names and len(table) > 25:
        return parity_table(seed, made.takes(), rows=25)  # An identifier gives an input for each row.
    if hasattr(made, "evaluator") and "Wrapper" not in scheme:
        return table.replace(weights=None)  # Weka's evaluator refuses them before the rows are drawn.
    return table


@pytest.mark.parametrize("scheme", variants(CLASSIFIER))
def test_awkward_tables_give_wekas_text_and_predictions(scheme):
    seeds, compared = range(14 if " " in scheme else 35), 0
    for seed in seeds:
        table = table_for(scheme, seed)
        folds = random_folds(len(table))
        try:
            theirs = answers(scheme, "weka", table, folds)
        except ArffToolsError:
            continue  # Weka throws on some of these, and then there is nothing to agree with.
        try:
            assert_same_answers(answers(scheme, "native", table, folds), theirs)
        except (AssertionError, ArffToolsError) as error:
            error.add_note(f"on the table of seed {seed}")
            raise
        compared += 1
    assert compared >= len(seeds) / 2


@pytest.mark.parametrize("scheme", NAMES)
def test_answers_do_not_depend_on_compiling_or_on_threads(scheme, monkeypatch):
    table, folds = table_for(scheme, 1, rows=24), random_folds(24)[:2]
    monkeypatch.setattr(type(learner(scheme)), "cells_worth_threads", 0)
    monkeypatch.setenv("ARFFTOOLS_THREADS", "1")
    expected = answers(scheme, "native", table, folds)
    monkeypatch.setenv("ARFFTOOLS_THREADS", "3")
    found = [answers(scheme, "native", table, folds)]
    monkeypatch.setenv("ARFFTOOLS_JIT", "never")
    found.append(answers(scheme, "native", table, folds[:1]))
    # Left to itself, a process changes from uncompiled to compiled kernels in the middle of a job.
    monkeypatch.setenv("ARFFTOOLS_JIT", "")
    monkeypatch.setattr(jit.Kernel, "sized", switching_after(3))
    found.append(answers(scheme, "native", table, folds))
    for text, outputs in found:
        assert text == expected[0]
        np.testing.assert_allclose(outputs, expected[1][: len(outputs)], rtol=1e-9, atol=1e-12)


def switching_after(calls):
    left = iter(range(calls))
    return lambda kernel, steps: kernel if next(left, None) is None else kernel._interpret


@pytest.mark.parametrize("scheme", NAMES)
def test_sparse_rows_and_no_rows_are_taken(scheme):
    table = table_for(scheme, 5, rows=60)
    sparse = table.replace(values=as_sparse(table.values))
    model = learner(scheme, "native").fit(sparse)
    width = len(table.class_attribute.labels) or 1

    assert model.distribution(sparse).shape == model.distribution(table).shape == (60, width)
    assert model.distribution(sparse.header()).shape == model.distribution(table.header()).shape == (0, width)


@pytest.mark.parametrize("scheme", EVERY_VARIANT)
def test_a_saved_model_comes_back_the_same(scheme, tmp_path):
    for seed in (0, 1, 4):
        table = table_for(scheme, seed, rows=60)
        model = learner(scheme, "native").fit(table)
        save_model(model, tmp_path / "model")
        loaded = load_model(tmp_path / "model")

        assert (loaded.scheme, loaded.engine, loaded.describe()) == (scheme, "native", model.describe())
        np.testing.assert_array_equal(loaded.distribution(table), model.distribution(table))


def damaged(array):
    yield array[:-1]
    yield array.astype(np.float32 if array.dtype != np.float32 else np.int8)
    yield array[None]
    for value in (np.nan, -1e300, 1e300) if array.dtype.kind == "f" else (0, 1, 100):
        for position in (0, -1):
            changed = array.copy()
            changed.reshape(-1)[position:][:1] = value
            yield changed


@pytest.mark.parametrize("scheme", [*NAMES, "NaiveBayes -K", "NaiveBayes -D", "SMO -K RBFKernel"])
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_damaged_array_is_refused_or_harmless(scheme, tmp_path, monkeypatch):
    table = table_for(scheme, 4, rows=60)
    archive = Archive(KIND, VERSION, *embedded(learner(scheme, "native").fit(table)))
    monkeypatch.setenv("ARFFTOOLS_JIT", "never")  # Uncompiled, an index out of range raises.
    refused = 0
    # Of an ensemble's arrays, its own come first, and then its first member's.
    tried = list(archive.arrays.items())[:16]
    for name, array in tried:
        for changed in damaged(array):
            write_archive(replace(archive, arrays={**archive.arrays, name: changed}), tmp_path / "model")
            try:
                model = load_model(tmp_path / "model")
                assert model.describe()
                assert len(model.distribution(table.take(range(4)))) == 4
            except DataError:
                refused += 1
    assert refused >= 2 * len(tried)


# Options that must suit the data cannot suit all that the checks try. Such a scheme's own tests adapt them.
ESTIMATORS = [name for name in dir(estimators) if not name.startswith("Weka")]


@pytest.mark.parametrize("name", [n for n in ESTIMATORS if not getattr(estimators, n).declared.needs_options])
def test_scikit_learns_own_checks_pass(name):
    outcomes = check_estimator(getattr(estimators, name)(), on_skip=None)

    assert sum(outcome["status"] == "passed" for outcome in outcomes) > 40
