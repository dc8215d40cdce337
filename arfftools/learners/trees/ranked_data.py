"""The ranked columns that the learners of trees and rules share, in all folds and ensembles."""

from arfftools.core.errors import DataError
from arfftools.core.scheme import NotNativeError
from arfftools.learners.training import TrainingData, columns_of
from arfftools_native.trees.ranked.columns import Columns, ranked


def ranked_columns(user: str, data: TrainingData) -> Columns:
    """Ranked once for `data`, whichever schemes ask. `user` is the name of this one."""
    require_features(user, data)
    return data.shared(ranked_features)


def require_features(user: str, data: TrainingData) -> None:
    """With nothing but a class, Weka's trees turn into ZeroR."""
    if len(data.header.attributes) < 2:
        raise NotNativeError(f"the native {user} needs an attribute besides the class", hint="use ZeroR")


def too_few_rows(user: str, needed: int, found: int) -> DataError:
    return DataError(f"{user} needs {needed} or more training rows with a class, but has {found} sample(s)")


def ranked_features(data: TrainingData) -> Columns:
    """For `TrainingData.shared`."""
    classes = len(data.header.class_attribute.labels)
    return ranked(data.table.to_numpy(), *columns_of(data.header), data.targets, classes)
