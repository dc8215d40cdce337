"""Fisher's linear discriminant, with a regularised scatter within classes."""

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.columns.pca import principal_components

# The share of the average variance that is added to the scatter within classes. Without it, directions in
# which a few rows happen not to differ count for too much.
_SHRINKAGE = 0.5


def fisher_directions(rows: Floats, classes: Indices, average_variance: float) -> Floats:
    """Columns to multiply rows by, the most telling first. There are fewer of them than classes.

    `classes` numbers each row's class from 0 without gaps, and `average_variance` is that of the columns.
    """
    sizes = np.bincount(classes)
    centres = np.zeros((len(sizes), rows.shape[1]))
    np.add.at(centres, classes, rows / sizes[classes, None])
    residuals = rows - centres[classes]
    variances, directions = np.linalg.eigh(residuals.T @ residuals / len(rows))
    whitening = directions / np.sqrt(variances + _SHRINKAGE * average_variance)
    between = principal_components(centres[classes] @ whitening, count=len(sizes) - 1)
    return np.asarray(whitening @ between.axes.T)
