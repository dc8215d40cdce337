"""From log odds to chances."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def logistic(log_odds: NDArray[Any]) -> NDArray[Any]:
    """In the precision that it is given. Unlike `exp`, `tanh` cannot overflow."""
    return np.asarray((1 + np.tanh(log_odds / 2)) / 2)
