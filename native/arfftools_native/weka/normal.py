"""The normal distribution function, bit for bit as Weka gives it.

The last bit decides between classes that tie on paper, as they do in symmetric data. The rational
approximations and their coefficients are Stephen Moshier's, from the Cephes library.
"""

import math

import numpy as np

from arfftools_native.arrays import Floats
from arfftools_native.runtime.allocation_free import bare_subkernel, inlined
from arfftools_native.weka.java_math import java_exp

_LOG_OF_LARGEST = 709.782712893384
_ROOT_HALF = math.sqrt(0.5)

# Each has a numerator and a denominator, from the highest power down.
# fmt: off
_MIDDLE = np.array([
    [0.0, 9.604973739870516, 90.02601972038427, 2232.005345946843, 7003.325141128051, 55592.30130103949],
    [1.0, 33.56171416475031, 521.3579497801527, 4594.323829709801, 22629.000061389095, 49267.39426086359],
])
_NEAR_TAIL = np.array([
    [2.461969814735305e-10, 0.5641895648310689, 7.463210564422699, 48.63719709856814, 196.5208329560771,
     526.4451949954773, 934.5285271719576, 1027.5518868951572, 557.5353353693994],
    [1.0, 13.228195115474499, 86.70721408859897, 354.9377788878199, 975.7085017432055, 1823.9091668790973,
     2246.3376081871097, 1656.6630919416134, 557.5353408177277],
])
_FAR_TAIL = np.array([
    [0.0, 0.5641895835477551, 1.275366707599781, 5.019050422511805, 6.160210979930536, 7.4097426995044895,
     2.9788666537210022],
    [1.0, 2.2605286322011726, 9.396035249380015, 12.048953980809666, 17.08144507475659, 9.608968090632859,
     3.369076451000815],
])
# fmt: on


@bare_subkernel
def normal_below(z: float) -> float:
    """The chance that a standard normal number is below `z`."""
    x = z * _ROOT_HALF
    size, square = abs(x), x * x
    if size < _ROOT_HALF:
        return 0.5 + 0.5 * _times_ratio(x, _MIDDLE, square)
    if size < 1:
        tail = 1.0 - _times_ratio(size, _MIDDLE, square)
    elif square <= _LOG_OF_LARGEST:
        decay = java_exp(-square)
        tail = _times_ratio(decay, _NEAR_TAIL, size) if size < 8 else _times_ratio(decay, _FAR_TAIL, size)
    else:
        tail = 0.0
    return 1.0 - 0.5 * tail if x > 0 else 0.5 * tail


@inlined
def _times_ratio(factor: float, coefficients: Floats, x: float) -> float:
    above = below = 0.0
    for at in range(coefficients.shape[1]):
        above, below = above * x + coefficients[0, at], below * x + coefficients[1, at]
    return factor * above / below
