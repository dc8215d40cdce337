"""Shorter LLVM code for what kernels do on almost every line: indexing, counting and choosing.

numba's own code for these is general, and many times as long. LLVM makes much the same of both in the end,
but writing and simplifying the long form would be most of the time to compile.
"""

import functools
import operator
from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.typing import signature

from arfftools_native.runtime.compiler.indexing import (
    ONE,
    ZERO,
    get_item,
    is_cell,
    is_plain,
    length,
    not_negative,
    plain_slice,
    set_cell,
)

_NUMBERS = (types.Integer, types.Float, types.Boolean)


def quick_signature(function: Any, kinds: tuple[Any, ...], unify: Callable[..., Any]) -> Any:
    """The type of a call for which numba would compile a whole function, or else None."""
    if function in (int, min, max) and all(isinstance(kind, _NUMBERS) for kind in kinds):
        kinds = tuple(map(types.unliteral, kinds))
        if function is int and len(kinds) == 1:
            return signature(kinds[0] if isinstance(kinds[0], types.Integer) else types.intp, *kinds)
        if function is not int and len(kinds) > 1:
            return signature(unify(*kinds), *kinds)
    return None


def shortcut(function: Any, call: Any) -> Callable[[Any, Any, Any, Any], Any] | None:
    """What emits `function` for the signature `call`, or None to leave it to numba.

    As numba's own do, it takes a context, a builder, the signature and the values of the arguments.
    """
    first, result = call.args[0] if call.args else None, call.return_type
    if isinstance(first, types.Array):
        if function is len:
            return length
        if function is operator.getitem and is_plain(*call.args):
            return get_item
        if function is operator.setitem and is_cell(*call.args[:2]):
            return set_cell
    if function is slice and len(call.args) == 2:
        return plain_slice
    if function is range and set(call.args) == {types.int64}:
        return _range
    if function == "getiter" and first == types.range_state64_type:
        return _start_counting
    if function == "iternext" and first == types.range_iter64_type:
        return _count
    if quick_signature(function, call.args, lambda *_: result):
        return (
            _convert
            if function is int
            else functools.partial(_choose, operator.lt if function is min else operator.gt)
        )
    return None


def _range(context: Any, builder: Any, call: Any, values: Any) -> Any:
    start_stop_step = [ZERO, *values, ONE] if len(values) == 1 else [*values, ONE][:3]
    return context.make_tuple(builder, call.return_type, start_stop_step)


def _start_counting(context: Any, builder: Any, call: Any, values: Any) -> Any:
    start, stop, step = cgutils.unpack_tuple(builder, values[0], 3)
    if step is not ONE:
        return context.numbas_function("getiter", call)(builder, values)
    count = not_negative(builder, builder.sub(stop, start))
    next_value, left = cgutils.alloca_once_value(builder, start), cgutils.alloca_once_value(builder, count)
    return context.make_tuple(builder, call.return_type, [next_value, stop, step, left])


def _count(context: Any, builder: Any, call: Any, values: Any) -> Any:
    next_value, _, step, left = cgutils.unpack_tuple(builder, values[0], 4)
    value, count = builder.load(next_value), builder.load(left)
    # Stepping before this test would be shorter, but gives loops a shape that LLVM does not vectorise.
    with builder.if_then(goes_on := builder.icmp_signed(">", count, ZERO)):
        builder.store(builder.sub(count, ONE, flags=["nsw"]), left)
        builder.store(builder.add(value, step), next_value)
    return context.make_tuple(builder, call.return_type, [value, goes_on])


def _convert(context: Any, builder: Any, call: Any, values: Any) -> Any:
    return context.cast(builder, values[0], call.args[0], call.return_type)


def _choose(is_better: Any, context: Any, builder: Any, call: Any, values: Any) -> Any:
    best, best_kind = values[0], call.args[0]
    for value, kind in zip(values[1:], call.args[1:], strict=True):
        both = context.typing_context.unify_types(best_kind, kind)
        pair = context.cast(builder, value, kind, both), context.cast(builder, best, best_kind, both)
        wins = context.get_function(is_better, signature(types.boolean, both, both))(builder, pair)
        best, best_kind = builder.select(wins, *pair), both
    return best
