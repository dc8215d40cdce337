"""Reading the number of clusters off the curve of error against k."""

import numpy as np

from arfftools_native.arrays import Floats

# Chosen on drawn bars and on portraits. Few photos have a break half as sharp as that of evenly lit bars.
_SHARP_BREAK = 3.3
_LEAST_FALL = 0.1  # Smaller falls of the log error count as this, or a flat tail would be full of breaks.
# What a cluster must take off the root mean square error: a share of that of one cluster, and of the axis.
_PRICE, _LEAST_PRICE = 0.06, 0.006


def elbow(errors: Floats, span: float) -> int:
    """The k at which more clusters stop paying, given the mean squared errors for k = 1, 2 and so on.

    The last error only shows what would follow the one before. `span` is the length of the space's axes.
    """
    errors = errors + 1e-4 * errors[0] + 1e-12  # So that a perfect fit has a logarithm.
    falls = -np.diff(np.log(errors))
    breaks = falls[:-1] / np.maximum(falls[1:], _LEAST_FALL)
    if breaks.max() >= _SHARP_BREAK:
        return int(breaks.argmax()) + 2
    distances = np.sqrt(errors[:-1])
    price = max(_PRICE * distances[0], _LEAST_PRICE * span)
    return int((distances + price * np.arange(len(distances))).argmin()) + 1
