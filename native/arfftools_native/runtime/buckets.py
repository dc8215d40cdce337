"""Buckets of four cache entries, in plain Python and in vector instructions that need no branch."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arfftools_native.runtime.machine_words import _compiles_to

WAYS = 4


def _emit(builder: Any, address: Any, start: Any, entry: Any) -> Any:
    from llvmlite import ir

    word = ir.IntType(32)
    four = ir.VectorType(word, WAYS)

    def picked(first: Any, second: Any, *order: int) -> Any:
        return builder.shuffle_vector(first, second, four(list(order)))

    pointer = builder.bitcast(address(WAYS), four.as_pointer())
    old = builder.load(pointer, align=4)
    lone = builder.insert_element(four(None), builder.trunc(entry, word), word(0))
    new = picked(lone, lone, 0, 0, 0, 0)
    matches = builder.icmp_unsigned("<", builder.xor(old, new), four([2] * WAYS))
    found = builder.select(matches, old, four(None))
    for order in ((1, 0, 3, 2), (2, 3, 0, 1)):
        found = builder.or_(found, picked(found, found, *order))
    swapped = picked(found, builder.select(matches, picked(old, old, 0, 0, 0, 0), old), 0, 5, 6, 7)
    is_absent = builder.icmp_unsigned("==", found, four(None))
    builder.store(builder.select(is_absent, picked(new, old, 0, 4, 5, 6), swapped), pointer, align=4)
    return builder.zext(builder.extract_element(found, word(0)), start.type)


def _emit_prefetch(builder: Any, address: Any, start: Any) -> Any:
    from llvmlite import ir
    from numba.core import cgutils

    word, pointer = ir.IntType(32), address(WAYS)
    signature = ir.FunctionType(ir.VoidType(), [pointer.type, word, word, word])
    prefetch = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
    return builder.call(prefetch, [pointer, word(0), word(3), word(1)])  # To read, to keep near, as data.


@_compiles_to(_emit_prefetch, returns="none")
def fetch_ahead(entries: NDArray[np.uint32], start: int) -> None:
    """Tell the processor that a bucket will soon be needed."""


@_compiles_to(_emit)
def bring_to_front(entries: NDArray[np.uint32], start: int, entry: int) -> int:
    """Swap the entry that equals `entry` in all but bit 0 with the bucket's first, and return it.

    If there is none, `entry` is pushed on the front, the last one drops out, and the result is 0.
    """
    bucket: list[int] = entries[start : start + WAYS].tolist()
    for way, found in enumerate(bucket):
        if found ^ entry < 2:
            entries[start + way], entries[start] = bucket[0], found
            return found
    entries[start : start + WAYS] = [entry, *bucket[:-1]]
    return 0
