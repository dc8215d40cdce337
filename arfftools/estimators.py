"""The scikit-learn estimators. They stand apart from the other public names because they need that extra."""

from arfftools.learners.estimators import (
    IBkClassifier,
    InfoGainTreeClassifier,
    J48Classifier,
    NaiveBayesClassifier,
    WekaClassifier,
    WekaRegressor,
    ZeroRClassifier,
)

__all__ = [
    "IBkClassifier",
    "InfoGainTreeClassifier",
    "J48Classifier",
    "NaiveBayesClassifier",
    "WekaClassifier",
    "WekaRegressor",
    "ZeroRClassifier",
]
