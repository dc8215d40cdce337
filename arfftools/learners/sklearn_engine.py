"""scikit-learn's own tree and Gaussian naive Bayes, as baselines beside Weka's schemes."""

from __future__ import annotations

from typing import Any

import numpy as np

from arfftools.core.errors import DataError, UsageError, require
from arfftools.core.learning import Learner
from arfftools.core.scheme import Scheme
from arfftools.core.table import Table
from arfftools.formats.frames import fits_frames
from arfftools.learners.base import FittedModel
from arfftools.learners.inputs import Expansion
from arfftools.schemes.capabilities import refuse_types
from arfftools_native.arrays import Floats

_TREE, _BAYES = "DecisionTreeClassifier", "GaussianNB"
_BASELINES = {"J48": _TREE, "InfoGainTree": _TREE, _TREE: _TREE, "NaiveBayes": _BAYES, _BAYES: _BAYES}


def baseline_for(scheme: Scheme) -> str | None:
    """The name of the scikit-learn classifier of the same family, if there is one."""
    return _BASELINES.get(scheme.short_name)


def is_sklearn_name(scheme: Scheme) -> bool:
    """Whether this is scikit-learn's own name, which no other engine has."""
    return scheme.name in (_TREE, _BAYES)


class SklearnLearner(Learner):
    """J48 and InfoGainTree stand for an unpruned entropy tree, which takes -M; NaiveBayes for GaussianNB."""

    def __init__(self, scheme: Scheme) -> None:
        if (name := baseline_for(scheme)) is None:
            raise UsageError(
                f"the scikit-learn engine has nothing for {scheme.short_name}",
                hint="it has J48 and InfoGainTree (as its own tree) and NaiveBayes (as GaussianNB)",
            )
        super().__init__(str(Scheme(name, scheme.options)), "sklearn")
        match name, scheme.options:
            case _, ():
                least = 1
            case "DecisionTreeClassifier", ("-M", word) if word.isdecimal() and int(word) > 0:
                least = int(word)
            case _:
                given = " ".join(scheme.options)
                raise UsageError(f"scikit-learn's {name} cannot take {given}", hint="leave out --engine")
        if name == _TREE:
            self._class = require("sklearn.tree", extra="sklearn").DecisionTreeClassifier
            self._parameters = {"criterion": "entropy", "min_samples_leaf": least, "random_state": 1}
        else:
            self._class, self._parameters = require("sklearn.naive_bayes", extra="sklearn").GaussianNB, {}

    def class_types(self) -> tuple[str]:
        return ("nominal",)

    @fits_frames(labelled=True)
    def fit(self, table: Table) -> SklearnModel:
        if not table.class_attribute.is_nominal:
            raise DataError(f"{self.scheme} needs a nominal class, and {table.class_attribute.name!r} is not")
        if not (known := ~np.isnan(table.class_values())).all():
            table = table.take(known)
        features, estimator = _encoded(table), self._class(**self._parameters)
        means = None if self.scheme.startswith(_TREE) else _means(features)  # The tree takes NaN as it is.
        weights = None if (table.weights == 1).all() else table.weights
        _call(estimator.fit, _filled(features, means), table.class_values().astype(np.intp), weights)
        return SklearnModel(table.header(), self.scheme, estimator, means)


class SklearnModel(FittedModel):
    def __init__(self, header: Table, scheme: str, estimator: Any, means: Floats | None) -> None:
        super().__init__(header, scheme, "sklearn")
        self.estimator = estimator
        self._means = means

    def describe(self) -> str:
        if not hasattr(self.estimator, "tree_"):
            return f"scikit-learn's {self.estimator!r}\n"
        size = f"{self.estimator.get_n_leaves():,} leaves, depth {self.estimator.get_depth()}"
        return f"scikit-learn's {self.estimator!r}\n\n{size}\n"

    def _distribution(self, table: Table) -> Floats:
        shares = np.zeros((len(table), len(self.header.class_attribute.labels)))
        if len(table):
            features = _filled(_encoded(table), self._means)
            shares[:, self.estimator.classes_] = np.nan_to_num(_call(self.estimator.predict_proba, features))
        return shares


def _encoded(table: Table) -> Floats:
    """Numbers as they are, and a 0 or 1 column for each label of a nominal attribute."""
    refuse_types("scikit-learn", table)
    expansion = Expansion(table, "every label")
    expansion.check_size("scikit-learn", len(table))
    return expansion.dense(table.to_numpy()).take(expansion.features, axis=1)


def _means(features: Floats) -> Floats:
    means: Floats = np.nansum(features, axis=0) / np.maximum(1, (~np.isnan(features)).sum(axis=0))
    return means


def _filled(features: Floats, means: Floats | None) -> Floats:
    return features if means is None else np.where(np.isnan(features), means, features)


def _call(method: Any, *arguments: Any) -> Any:
    try:
        with np.errstate(all="ignore"):  # GaussianNB takes the log of zero on constant data.
            return method(*arguments)
    except ValueError as error:
        raise DataError(f"scikit-learn refused the data: {str(error).splitlines()[0].rstrip('.')}") from error
