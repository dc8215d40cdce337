"""The numbers that stand for attributes and classes."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from arfftools.core.table import Attribute
from arfftools_native.arrays import Floats, Indices

MAX_INDEX = 5_000_000
_NUMBERED = re.compile("att_(0|[1-9][0-9]{0,6})")


def named_indices(features: Sequence[Attribute]) -> Indices | None:
    """The indices of attributes that are named after them, as att_0 or att_7, in rising order."""
    if not features or not all(_NUMBERED.fullmatch(each.name) for each in features):
        return None
    indices = np.array([int(each.name[4:]) for each in features], dtype=np.intp)
    return indices if (np.diff(indices) > 0).all() and indices[-1] <= MAX_INDEX else None


def label_numbers(attribute: Attribute) -> Floats | None:
    """The numbers that a class's labels spell, if they all spell different ones."""
    numbers = pl.Series(attribute.labels, dtype=pl.String).cast(pl.Float64, strict=False).to_numpy()
    return numbers if np.isfinite(numbers).all() and len(np.unique(numbers)) == len(numbers) else None
