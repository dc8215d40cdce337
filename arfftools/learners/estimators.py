"""scikit-learn estimators for the native learners and for any of Weka's schemes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arfftools.bridge.errors import WekaError
from arfftools.core.added_columns import widened
from arfftools.core.errors import DataError, UsageError, require
from arfftools.core.learning import Engine, Learner
from arfftools.core.table import Attribute, Table
from arfftools.learners.estimator_data import features_of
from arfftools.learners.registry import learner
from arfftools_native.arrays import Floats

if not TYPE_CHECKING:
    require("sklearn", extra="sklearn")

from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_consistent_length, check_is_fitted, column_or_1d


class _Estimator(BaseEstimator):  # type: ignore[misc]
    """Once fitted, `model_` is the arfftools Model, and `model_.describe()` is its text."""

    def _learner(self) -> Learner:
        raise NotImplementedError

    def _fit(self, X: Any, target: Attribute, values: Floats, weights: ArrayLike | None = None) -> Self:
        features = features_of(self, X, like=None)
        check_consistent_length(features.weights, values)
        table = widened(features, [target], values[:, np.newaxis]).with_class(-1)
        self.model_ = self._learner().fit(table if weights is None else _weighted(table, weights))
        return self

    def _distribution(self, X: Any) -> Floats:
        check_is_fitted(self)
        return self.model_.distribution(features_of(self, X, like=self.model_.header))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags


class _Classifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    def fit(self, X: Any, y: Any) -> Self:
        """Learn from an array, a sparse matrix or a data frame, whose text and categories are nominal."""
        return self._fit_labels(X, y, None)

    def predict_proba(self, X: Any) -> Floats:
        """(rows, classes) probabilities, in the order of `classes_`."""
        return self._distribution(X)

    def predict(self, X: Any) -> NDArray[Any]:
        """Each row's likeliest class, the first on ties."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])

    def _fit_labels(self, X: Any, y: Any, weights: ArrayLike | None) -> Self:
        labels = _target_column(y, dtype=None)
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        target = Attribute.nominal("class", map(str, self.classes_))
        try:
            return self._fit(X, target, codes.astype(np.float64), weights)
        except WekaError as error:
            if len(self.classes_) > 1:
                raise
            raise DataError(f"y has only one class ({error.message})") from error


class _WeightedClassifier(_Classifier):
    def fit(self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from an array, a sparse matrix or a data frame. The weights are Weka's row weights."""
        return self._fit_labels(X, y, sample_weight)


class J48Classifier(_WeightedClassifier):
    """Weka's J48 (C4.5), natively. The parameters are its -C, -M, -U, -O, -S, -B, -A, -J, -R, -N and -Q."""

    def __init__(
        self,
        *,
        confidence: float = 0.25,
        min_leaf: int = 2,
        pruned: bool = True,
        collapse: bool = True,
        subtree_raising: bool = True,
        binary_splits: bool = False,
        laplace: bool = False,
        mdl_correction: bool = True,
        reduced_error_pruning: bool = False,
        pruning_folds: int = 3,
        seed: int = 1,
    ) -> None:
        self.confidence = confidence
        self.min_leaf = min_leaf
        self.pruned = pruned
        self.collapse = collapse
        self.subtree_raising = subtree_raising
        self.binary_splits = binary_splits
        self.laplace = laplace
        self.mdl_correction = mdl_correction
        self.reduced_error_pruning = reduced_error_pruning
        self.pruning_folds = pruning_folds
        self.seed = seed

    def _learner(self) -> Learner:
        # Weka refuses an option that has no effect, but a grid search must be free to cross them all.
        pruning: dict[str, object] = {"-C": self.confidence, "-S": not self.subtree_raising}
        if not self.pruned:
            pruning = {"-U": True}
        elif self.reduced_error_pruning:
            pruning = {"-R": True, "-N": self.pruning_folds, "-Q": self.seed}
        growing = {"-M": self.min_leaf, "-B": bool(self.binary_splits), "-J": not self.mdl_correction}
        return _native("J48", {**pruning, **growing, "-O": not self.collapse, "-A": bool(self.laplace)})


class NaiveBayesClassifier(_WeightedClassifier):
    """Weka's NaiveBayes, natively. `numeric` is "normal", "kernel" (its -K) or "discretize" (its -D)."""

    def __init__(self, *, numeric: str = "normal") -> None:
        self.numeric = numeric

    def _learner(self) -> Learner:
        _check_choice("numeric", self.numeric, ("normal", "kernel", "discretize"))
        return _native("NaiveBayes", {"-K": self.numeric == "kernel", "-D": self.numeric == "discretize"})


class IBkClassifier(_Classifier):
    """Weka's nearest neighbours, natively. `weighting` is "uniform", "inverse" (-I) or "similarity" (-F)."""

    def __init__(self, n_neighbors: int = 1, *, weighting: str = "uniform") -> None:
        self.n_neighbors = n_neighbors
        self.weighting = weighting

    def _learner(self) -> Learner:
        _check_choice("weighting", self.weighting, ("uniform", "inverse", "similarity"))
        flags = {"-I": self.weighting == "inverse", "-F": self.weighting == "similarity"}
        return _native("IBk", {"-K": self.n_neighbors, **flags})


class ZeroRClassifier(_WeightedClassifier):
    """Weka's ZeroR, natively: always the commonest class."""

    def _learner(self) -> Learner:
        return _native("ZeroR", {})

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags


class InfoGainTreeClassifier(_WeightedClassifier):
    """The binned information-gain tree. The parameters are its -B, -E and -L; None is the default."""

    def __init__(self, *, bins: int = 10, entropy_share: float = 0.6, max_depth: int | None = None) -> None:
        self.bins = bins
        self.entropy_share = entropy_share
        self.max_depth = max_depth

    def _learner(self) -> Learner:
        return _native("InfoGainTree", {"-B": self.bins, "-E": self.entropy_share, "-L": self.max_depth})


class WekaClassifier(_Classifier):
    """Any classifier by Weka's name and options, such as "RandomForest -I 50".

    `engine=None` runs it natively where that gives the same answers.
    """

    def __init__(self, scheme: str = "J48", *, engine: Engine | None = "weka") -> None:
        self.scheme = scheme
        self.engine = engine

    def _learner(self) -> Learner:
        return learner(self.scheme, engine=self.engine)


class WekaRegressor(RegressorMixin, _Estimator):  # type: ignore[misc]
    """Any regressor by Weka's name and options, such as "M5P" or "SMOreg -C 2"."""

    def __init__(self, scheme: str = "LinearRegression", *, engine: Engine | None = "weka") -> None:
        self.scheme = scheme
        self.engine = engine

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from an array, a sparse matrix or a data frame, whose text and categories are nominal."""
        return self._fit(X, Attribute("target"), _target_column(y, dtype=np.float64))

    def predict(self, X: Any) -> Floats:
        return self._distribution(X)[:, 0]

    def _learner(self) -> Learner:
        return learner(self.scheme, engine=self.engine)


def _native(name: str, options: dict[str, object]) -> Learner:
    """A True option is a bare flag, and one that is False or None is left out."""
    given = {flag: value for flag, value in options.items() if value is not False and value is not None}
    words = [flag if value is True else f"{flag} {value}" for flag, value in given.items()]
    return learner(" ".join([name, *words]), engine="native")


def _check_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise UsageError(f"{name} must be one of {', '.join(choices)}, not {value!r}")


def _target_column(y: Any, *, dtype: type | None) -> NDArray[Any]:
    if y is None:
        raise DataError("this estimator requires y to be passed, but the target y is None")
    return np.asarray(column_or_1d(check_array(y, ensure_2d=False, dtype=dtype, input_name="y"), warn=True))


def _weighted(table: Table, weights: ArrayLike) -> Table:
    """scikit-learn takes a weight of zero to mean that the row is not there; to Weka it still is."""
    table = table.replace(weights=check_array(weights, ensure_2d=False, ensure_non_negative=True))
    if not table.weights.any():
        raise DataError("the sample weights must not all be zero")
    return table.take(table.weights > 0)
