"""HOG descriptors as a table, for any classifier to learn from."""

import math

import numpy as np

from arfftools.core.errors import UsageError
from arfftools.core.table import Attribute, Table
from arfftools.vision.detection.examples import load_crops, load_scenes, random_windows
from arfftools.vision.detection.window import Window
from arfftools.vision.listing import ImageSources
from arfftools_native.arrays import Bytes

MAX_VALUES = 250_000_000
_DECIMALS = 4  # HOG values lie between 0 and 0.6, and further digits would only double a file's size.


def extract_hog(
    positives: ImageSources,
    negatives: ImageSources | None = None,
    *,
    window: Window | None = None,
    random_negatives: int | None = None,
    seed: int = 1,
) -> Table:
    """Describe crops by their HOG features, as a table for any classifier.

    Parameters
    ----------
    positives
        Crops of the object: files, folders or list files.
    negatives
        Scenes without the object, from which windows are cut at random.
    window
        The size of a crop and of its cells; by default 36 x 36 with 6-pixel cells.
    random_negatives
        How many windows to cut; by default as many as there are crops.
    seed
        Decides where they are cut.

    Returns
    -------
    Table
        A row of class "object" for each crop, then one of class "background" for each window.
    """
    window = window or Window(cell_size=6)
    if random_negatives is not None and (negatives is None or random_negatives < 1):
        raise UsageError(
            "random negatives need a count from 1, and scenes to be cut from", hint="give --negatives"
        )
    crops = load_crops(positives, window)
    count = 0 if negatives is None else random_negatives or len(crops)
    if (len(crops) + count) * math.prod(window.shape) > MAX_VALUES:
        raise UsageError(
            f"the table would hold over {MAX_VALUES:,} values", hint="use larger cells or fewer examples"
        )
    if negatives is None:
        return hog_table(crops, crops[:0], window)
    random = np.random.default_rng(seed % 2**64)
    return hog_table(crops, random_windows(load_scenes(negatives, window), window, count, random), window)


def hog_table(positives: Bytes, negatives: Bytes, window: Window) -> Table:
    """The descriptors of two stacks of grey patches, with the class {background, object}."""
    cells = window.cells(np.concatenate([positives, negatives]))
    values = np.empty((len(cells), math.prod(window.shape) + 1))
    values[:, :-1] = cells.transpose(0, 2, 3, 1).reshape(len(cells), -1)
    values[:, -1] = np.arange(len(cells)) < len(positives)
    channels, rows, columns = window.shape
    names = [f"y{row}_x{column}_h{channel}" for row, column, channel in np.ndindex(rows, columns, channels)]
    attributes = [*map(Attribute, names), Attribute.nominal("class", ["background", "object"])]
    return Table(attributes, values.round(_DECIMALS, out=values), relation="hog")
