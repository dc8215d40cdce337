"""java.util.Random, draw for draw. Weka's folds, samples and first centroids all come from it."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arfftools_native.arrays import Indices
from arfftools_native.runtime.allocation_free import bare_kernel, inlined
from arfftools_native.runtime.jit import subkernel

RandomState = NDArray[np.int64]

_MULTIPLIER = 0x5DEECE66D
_MASK = (1 << 48) - 1


def seeded(seed: int) -> RandomState:
    """The state of `new Random(seed)`. Each draw advances it in place."""
    return np.array([(seed ^ _MULTIPLIER) & _MASK], dtype=np.int64)


def each_seeded(seeds: ArrayLike) -> RandomState:
    """Several generators side by side. `states[i:]` is the state of the i-th."""
    return (np.asarray(seeds, np.int64) ^ _MULTIPLIER) & _MASK


@inlined
def _stepped(number: int) -> int:
    return (number * _MULTIPLIER + 11) & _MASK


@inlined
def _next_bits(state: RandomState, bits: int) -> int:
    state[0] = number = _stepped(int(state[0]))
    return number >> (48 - bits)


@subkernel
def next_int(state: RandomState, bound: int) -> int:
    """`nextInt(bound)`."""
    draw = _next_bits(state, 31)
    if bound & (bound - 1) == 0:
        return (bound * draw) >> 31
    while draw - draw % bound + bound - 1 >= 1 << 31:
        draw = _next_bits(state, 31)
    return draw % bound


@subkernel
def seed_draw(state: RandomState) -> int:
    """`nextInt()`, which is how Weka's wrappers make seeds for their members."""
    return (_next_bits(state, 32) ^ (1 << 31)) - (1 << 31)


@subkernel
def next_double(state: RandomState) -> float:
    """`nextDouble()`."""
    state[0], drawn = double_after(int(state[0]))
    return drawn


@inlined
def double_after(number: int) -> tuple[int, float]:
    """`next_double` for a loop that keeps the state's number at hand: the new number, and the draw."""
    first = _stepped(number)
    second = _stepped(first)
    return second, ((first >> 22 << 27) + (second >> 21)) / (1 << 53)


def string_hash(text: str) -> int:
    """`String.hashCode()`."""
    units = np.frombuffer(text.encode("utf-16-le", "surrogatepass"), "<u2")
    powers = np.full(len(units), 31, np.uint32)
    powers[:1] = 1
    return int(np.dot(units[::-1], powers.cumprod(dtype=np.uint32)).view(np.int32))


def shuffled(rows: NDArray[np.integer], state: RandomState) -> Indices:
    """A copy of `rows` in the order that Weka's `Instances.randomize` leaves them."""
    order = np.array(rows, dtype=np.uint32)  # Swaps land anywhere, and twice as many of these fit the cache.
    _shuffle.sized(2 * len(order))(order, state)
    return order.astype(np.intp)


@bare_kernel
def _shuffle(order: NDArray[np.uint32], state: RandomState) -> None:
    shuffle_in_place(order, state)


@subkernel
def shuffle_in_place(order: NDArray[np.integer], state: RandomState) -> None:
    for last in range(len(order) - 1, 0, -1):
        other = next_int(state, last + 1)
        order[last], order[other] = order[other], order[last]
