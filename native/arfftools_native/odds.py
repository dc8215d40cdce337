"""From log odds to chances."""

from typing import TypeVar

import numpy as np

from arfftools_native.arrays import Floats, Singles

Reals = TypeVar("Reals", Floats, Singles)


def logistic(log_odds: Reals) -> Reals:
    """In the precision that it is given. Unlike `exp`, `tanh` cannot overflow."""
    chances: Reals = (1 + np.tanh(log_odds / 2)) / 2
    return chances
