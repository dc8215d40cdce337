"""The ranked columns that the learners of trees and rules share, in all folds and ensembles."""

from arfftools.core.errors import DataError
from arfftools.core.scheme import NotNativeError
from arfftools.learners.training import TrainingData, columns_of
from arfftools_native.trees.ranked.columns import (
    FIRST_VALUE,
    GAPS,
    IS_NOMINAL,
    LEVELS,
    POSITION,
    Columns,
    ranked,
)
from arfftools_native.weka.sort import MISSING_KEY


def ranked_columns(user: str, data: TrainingData) -> Columns:
    """Ranked once for `data`, whichever schemes ask. `user` is the name of this one."""
    require_features(user, data)
    columns = data.shared(ranked_features)
    if not len(columns.has_gap):
        return columns
    gappy = columns.about[(columns.about[:, GAPS] > 0) & (columns.about[:, IS_NOMINAL] == 0)]
    gappy = gappy[gappy[:, LEVELS] > 0]
    # Weka sorts a missing value as the largest finite number, and so among or before these.
    if (is_huge := columns.values[gappy[:, FIRST_VALUE] + gappy[:, LEVELS] - 1] >= MISSING_KEY).any():
        name = data.header.names[gappy[is_huge.argmax(), POSITION]]
        raise NotNativeError(
            f"the native {user} cannot use attribute {name!r}, which has both infinite and missing values",
            hint="make the infinite values missing, or use --engine weka",
        )
    return columns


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
