"""scikit-learn estimators for the native learners and for any of Weka's schemes."""

from __future__ import annotations

from inspect import Parameter, Signature, getdoc
from itertools import chain, repeat
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arfftools.bridge.errors import WekaError
from arfftools.core.added_columns import widened
from arfftools.core.errors import DataError, require
from arfftools.core.fitted import Engine
from arfftools.core.learning import Learner
from arfftools.core.table import Attribute, Table
from arfftools.learners.estimator_data import features_of
from arfftools.learners.factory import learner
from arfftools.learners.native import NativeLearner
from arfftools_native.arrays import Floats

if not TYPE_CHECKING:
    require("sklearn", extra="sklearn")

from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import get_tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_array,
    check_consistent_length,
    check_is_fitted,
    check_non_negative,
    column_or_1d,
)


class _Estimator(BaseEstimator):  # type: ignore[misc]
    """Once fitted, `model_` is the arfftools Model, and `model_.describe()` is its text."""

    def _learner(self) -> Learner:
        raise NotImplementedError

    def _fit(self, X: Any, target: Attribute, values: Floats, weights: ArrayLike | None = None) -> Self:
        features = features_of(self, X, like=None)
        check_consistent_length(features.weights, values)
        if get_tags(self).input_tags.positive_only:
            check_non_negative(
                features.values.data if features.is_sparse else features.values, type(self).__name__
            )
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
        """Learn to predict labels.

        Parameters
        ----------
        X
            An array, a sparse matrix, or a data frame, whose text and categories are nominal.
        y
            Each row's label.

        Returns
        -------
        self
            Its `model_` is the arfftools Model.
        """
        return self._fit_targets(X, y, None)

    def predict_proba(self, X: Any) -> Floats:
        """How likely each class is for each row.

        Parameters
        ----------
        X
            Rows with the columns that `fit` was given.

        Returns
        -------
        array of (rows, classes)
            Probabilities, in the order of `classes_`.
        """
        return self._distribution(X)

    def predict(self, X: Any) -> NDArray[Any]:
        """The likeliest class of each row.

        Parameters
        ----------
        X
            Rows with the columns that `fit` was given.

        Returns
        -------
        array of (rows,)
            Labels from `classes_`. The first wins a tie.
        """
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])

    def _fit_targets(self, X: Any, y: Any, weights: ArrayLike | None) -> Self:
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


class _Regressor(RegressorMixin, _Estimator):  # type: ignore[misc]
    def fit(self, X: Any, y: Any) -> Self:
        """Learn to predict numbers.

        Parameters
        ----------
        X
            An array, a sparse matrix, or a data frame, whose text and categories are nominal.
        y
            Each row's number.

        Returns
        -------
        self
            Its `model_` is the arfftools Model.
        """
        return self._fit_targets(X, y, None)

    def predict(self, X: Any) -> Floats:
        """The predicted number of each row.

        Parameters
        ----------
        X
            Rows with the columns that `fit` was given.

        Returns
        -------
        array of (rows,)
            The predictions.
        """
        return self._distribution(X)[:, 0]

    def _fit_targets(self, X: Any, y: Any, weights: ArrayLike | None) -> Self:
        return self._fit(X, Attribute("target"), _target_column(y, dtype=np.float64), weights)


class WekaClassifier(_Classifier):
    """Any of Weka's classifiers as a scikit-learn estimator.

    Parameters
    ----------
    scheme
        Weka's name and options, such as "RandomForest -I 50".
    engine
        "weka", or None to run it natively where that gives the same answers.
    """

    def __init__(self, scheme: str = "J48", *, engine: Engine | None = "weka") -> None:
        self.scheme = scheme
        self.engine = engine

    def _learner(self) -> Learner:
        return learner(self.scheme, engine=self.engine)


class WekaRegressor(_Regressor):
    """Any of Weka's regressors as a scikit-learn estimator.

    Parameters
    ----------
    scheme
        Weka's name and options, such as "M5P" or "SMOreg -C 2".
    engine
        "weka", or None to run it natively where that gives the same answers.
    """

    def __init__(self, scheme: str = "LinearRegression", *, engine: Engine | None = "weka") -> None:
        self.scheme = scheme
        self.engine = engine

    def _learner(self) -> Learner:
        return learner(self.scheme, engine=self.engine)


class _Declared(_Estimator):
    """The estimator of a native scheme, whose options are its parameters."""

    declared: ClassVar[type[NativeLearner]]

    def _learner(self) -> NativeLearner:
        return self.declared(**self.get_params(deep=False))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        (tags.classifier_tags or tags.regressor_tags).poor_score = self.declared.scores_poorly
        tags.input_tags.positive_only = not self.declared.capabilities.negative_values
        tags.input_tags.allow_nan = self.declared.capabilities.missing_values
        return tags


def declared_estimator(name: str, declared: type[NativeLearner], *, regresses: bool) -> type:
    """The estimator class of a native scheme. Only its first parameter may be given by position."""
    options = {field: each for field, each in declared.options().items() if not each.traits.get("inert")}
    kinds = chain([Parameter.POSITIONAL_OR_KEYWORD], repeat(Parameter.KEYWORD_ONLY))
    defaults = dict(declared.regressor_defaults if regresses else ())
    own = [
        Parameter(field, kind, default=defaults.get(field, options[field].default))
        for field, kind in zip(options, kinds, strict=False)
    ]
    signature = Signature([Parameter("self", Parameter.POSITIONAL_ONLY), *own])

    def initialise(self: Any, /, *args: Any, **kwargs: Any) -> None:
        given = signature.bind(self, *args, **kwargs)
        given.apply_defaults()
        vars(self).update({field: given.arguments[field] for field in options})

    def fit(self: Any, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> Any:
        """Learn to predict `y` from `X`.

        Parameters
        ----------
        X
            An array, a sparse matrix, or a data frame, whose text and categories are nominal.
        y
            Each row's label, or for a regressor its number.
        sample_weight
            Each row's weight. A weight of 2 counts as the row twice.

        Returns
        -------
        self
            Its `model_` is the arfftools Model.
        """
        return self._fit_targets(X, y, sample_weight)

    vars(initialise)["__signature__"] = signature
    listing = "".join(f"{field}\n    {each.flag}: {each.help}.\n" for field, each in options.items())
    members = {
        "__init__": initialise,
        "__module__": "arfftools.estimators",
        "__doc__": f"{declared.name()}: {getdoc(declared)}\n\nParameters\n----------\n{listing}",
        "declared": declared,
        **({"fit": fit} if declared.capabilities.weights == "as copies" else {}),
    }
    return type(name, (_Declared, _Regressor if regresses else _Classifier), members)


def _target_column(y: Any, *, dtype: type | None) -> NDArray[Any]:
    if y is None:
        raise DataError("this estimator requires y to be passed, but the target y is None")
    return np.asarray(column_or_1d(check_array(y, ensure_2d=False, dtype=dtype, input_name="y"), warn=True))


def _weighted(table: Table, weights: ArrayLike) -> Table:
    """scikit-learn takes a weight of zero to mean that the row is not there; to Weka it still is."""
    table = table.replace(weights=check_array(weights, ensure_2d=False, ensure_non_negative=True))
    if not table.weights.any():
        raise DataError("the sample weights must not all be zero")
    table = table.take(table.weights > 0)
    # Boosting passes weights that sum to 1, which a learner that counts weight would take for a single row.
    return table.replace(weights=table.weights / min(1, table.weights.mean()))
