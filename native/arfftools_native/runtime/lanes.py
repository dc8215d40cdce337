"""Comparing many keys with one at a stroke, as plain Python and as the vector instructions it compiles to.

The answer is a word with a bit per key, so a sort has no comparison whose outcome the processor must guess.
"""

from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

from arfftools_native.runtime.jit import before_compiling

LANES = 32


def lanes_at_least(keys: NDArray[Any], start: int, count: int, bound: Any) -> int:
    """Bit i says whether `keys[start + i] >= bound`, for the first `count` of the `LANES`."""
    least = float(bound)
    return sum([1 << lane for lane, key in enumerate(keys[start : start + count].tolist()) if key >= least])


def lanes_at_most(keys: NDArray[Any], start: int, count: int, bound: Any) -> int:
    """The same for `<=`. Keys are unsigned integers, or floats other than NaN."""
    most = float(bound)
    return sum([1 << lane for lane, key in enumerate(keys[start : start + count].tolist()) if key <= most])


def _register(function: Callable[..., int], comparison: str) -> None:
    from llvmlite import ir
    from numba import types
    from numba.core import cgutils
    from numba.core.typing.templates import AbstractTemplate, infer_global
    from numba.extending import lower_builtin

    class Typing(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, arguments: Any, _: Any) -> Any:
            keys = arguments[0]
            is_fit = keys.layout == "C" and keys.dtype not in types.signed_domain
            return types.int64(keys, types.int64, types.int64, keys.dtype) if is_fit else None

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        keys, start, count, bound = arguments
        array = context.make_array(signature.args[0])(context, builder, keys)
        word, vector, first = start.type, ir.VectorType(bound.type, LANES), builder.gep(array.data, [start])
        # Near the array's end the keys are copied out, so that nothing beyond it is read.
        spare = builder.bitcast(cgutils.alloca_once(builder, vector, zfill=False), first.type)
        is_near_end = builder.icmp_signed(">", builder.add(start, word(LANES)), array.nitems)
        with builder.if_then(is_near_end, likely=False):
            cgutils.raw_memcpy(builder, spare, first, count, array.itemsize)
        source = builder.bitcast(builder.select(is_near_end, spare, first), vector.as_pointer())
        lone = builder.insert_element(vector(ir.Undefined), bound, ir.IntType(32)(0))
        bounds = builder.shuffle_vector(lone, lone, ir.VectorType(ir.IntType(32), LANES)([0] * LANES))
        compare = builder.icmp_unsigned if isinstance(bound.type, ir.IntType) else builder.fcmp_ordered
        hits = builder.bitcast(compare(comparison, builder.load(source, align=1), bounds), ir.IntType(LANES))
        return builder.and_(builder.zext(hits, word), builder.sub(builder.shl(word(1), count), word(1)))

    infer_global(function, types.Function(Typing))
    lower_builtin(function, types.VarArg(types.Any))(lower)


before_compiling(lambda: _register(lanes_at_least, ">="))
before_compiling(lambda: _register(lanes_at_most, "<="))
