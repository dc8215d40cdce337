"""Walking the registry, so that a new scheme is tested by being listed. Pick one with `pytest -k J48`."""

import numpy as np

from arfftools.core.scheme import Scheme
from arfftools.learners.factory import learner
from arfftools.schemes.declaration import native_scheme
from arfftools.schemes.registry import NATIVE, loaded


def declared(kind):
    return [loaded(path) for path in NATIVE.get(kind, {}).values()]


def variants(kind, *, twins_only=True):
    """Each scheme with its defaults, and with each of its examples."""
    texts = [
        f"{each().scheme} {words}".strip()
        for each in declared(kind)
        for words in (each.needs_options, *each.examples)
    ]
    return [text for text in texts if not twins_only or native_scheme(kind, Scheme.parse(text)).has_weka_twin]


def answers(scheme, engine, table, folds):
    """The model's text, and its outputs for the training rows and for each fold."""
    made = learner(scheme, engine)
    model = made.fit(table)
    return model.describe(), np.concatenate(
        [model.distribution(table), *made.fold_distributions(table, folds)]
    )


def assert_same_answers(ours, theirs):
    assert ours[0] == theirs[0]
    np.testing.assert_allclose(ours[1], theirs[1], rtol=1e-7, atol=1e-7)
    np.testing.assert_array_equal(ours[1].argmax(axis=1), theirs[1].argmax(axis=1))


def assert_twins(scheme, table, folds):
    assert_same_answers(*(answers(scheme, engine, table, folds) for engine in ("native", "weka")))
