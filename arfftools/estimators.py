"""A scikit-learn estimator for each native scheme, such as J48Classifier, and two for any of Weka's.

They stand apart from the other public names because they need the `sklearn` extra.
"""

import functools
from typing import Any

from arfftools.core.scheme import CLASSIFIER
from arfftools.learners.estimators import WekaClassifier as WekaClassifier
from arfftools.learners.estimators import WekaRegressor as WekaRegressor
from arfftools.learners.estimators import declared_estimator
from arfftools.schemes.registry import NATIVE, loaded

_ENDINGS = {"nominal": "Classifier", "numeric": "Regressor"}


@functools.cache
def __getattr__(name: str) -> Any:
    if name == "__all__":
        return __dir__()
    for full_name, path in NATIVE[CLASSIFIER].items():
        for kind, ending in _ENDINGS.items():
            if name == _stem(full_name) + ending and kind in loaded(path).capabilities.classes:
                return declared_estimator(name, loaded(path), regresses=kind == "numeric")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return ["WekaClassifier", "WekaRegressor"] + [
        _stem(full_name) + ending
        for full_name, path in NATIVE[CLASSIFIER].items()
        for kind, ending in _ENDINGS.items()
        if kind in loaded(path).capabilities.classes
    ]


def _stem(full_name: str) -> str:
    return full_name.rpartition(".")[2].removesuffix("Classifier")
