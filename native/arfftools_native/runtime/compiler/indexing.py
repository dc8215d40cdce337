"""Short LLVM code for cells, rows and plain slices of contiguous arrays. See `shortcuts`."""

import functools
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import impl_ret_borrowed

WORD = ir.IntType(64)
ZERO, ONE = WORD(0), WORD(1)
_END = WORD(2**63 - 1)  # How numba writes that a slice has no stop.


def field(context: Any, builder: Any, kind: Any, value: Any, name: str) -> Any:
    """A part of one of numba's structures, such as the `shape` of an array."""
    return builder.extract_value(value, context.data_model_manager[kind].get_field_position(name))


def is_plain(array: Any, index: Any) -> bool:
    """Whether the array is contiguous, and the index has only numbers and slices without a step."""
    are_plain = (isinstance(each, types.Integer) or each == types.slice2_type for each in _by_axis(index))
    return array.layout == "C" and array.aligned and array.ndim > 0 and all(are_plain)


def is_cell(array: Any, index: Any) -> bool:
    return (
        is_plain(array, index)
        and sum(isinstance(each, types.Integer) for each in _by_axis(index)) == array.ndim
    )


def length(context: Any, builder: Any, call: Any, values: Any) -> Any:
    return builder.extract_value(field(context, builder, call.args[0], values[0], "shape"), 0)


def plain_slice(context: Any, builder: Any, call: Any, values: Any) -> Any:
    start, stop = (
        default if kind == types.none else context.cast(builder, value, kind, types.intp)
        for default, kind, value in zip((ZERO, _END), call.args, values, strict=True)
    )
    return context.make_tuple(builder, call.return_type, [start, stop, ONE])


def get_item(context: Any, builder: Any, call: Any, values: Any) -> Any:
    (kind, _), view = call.args, call.return_type
    address, lengths = _located(context, builder, call, values)
    if not lengths:
        return context.unpack_value(builder, kind.dtype, address)
    own = functools.partial(field, context, builder, kind, values[0])
    parts = {
        "data": address,
        "nitems": functools.reduce(functools.partial(builder.mul, flags=["nsw"]), lengths.values()),
        "shape": cgutils.pack_array(builder, list(lengths.values())),
        "strides": cgutils.pack_array(
            builder, [builder.extract_value(own("strides"), axis) for axis in lengths]
        ),
    }
    in_order = [parts.get(name) or own(name) for name in context.data_model_manager[view]._fields]
    return impl_ret_borrowed(context, builder, view, context.make_tuple(builder, view, in_order))


def set_cell(context: Any, builder: Any, call: Any, values: Any) -> None:
    dtype = call.args[0].dtype
    value = context.cast(builder, values[2], call.args[2], dtype)
    context.pack_value(builder, dtype, value, _located(context, builder, call, values)[0])


def _by_axis(index: Any) -> Any:
    return index.types if isinstance(index, types.BaseTuple) else (index,)


def _located(context: Any, builder: Any, call: Any, values: Any) -> tuple[Any, dict[int, Any]]:
    """The address of the first cell that an index picks, and the length of each axis that is left."""
    (kind, index_kind), (array, index) = call.args[:2], values[:2]
    kinds, shape, offset, lengths = (
        _by_axis(index_kind),
        field(context, builder, kind, array, "shape"),
        None,
        {},
    )
    indices = (
        cgutils.unpack_tuple(builder, index, len(kinds))
        if isinstance(index_kind, types.BaseTuple)
        else [index]
    )
    for axis in range(kind.ndim):
        size = builder.extract_value(shape, axis)
        if axis >= len(kinds):
            at, lengths[axis] = ZERO, size
        elif isinstance(kinds[axis], types.Integer):
            at = context.cast(
                builder, indices[axis], kinds[axis], types.intp if kinds[axis].signed else types.uintp
            )
            at = _from_start(builder, at, size) if kinds[axis].signed else at
            if context.enable_boundscheck:
                cgutils.do_boundscheck(context, builder, at, size, axis)
        else:
            at, lengths[axis] = _span(builder, size, *cgutils.unpack_tuple(builder, indices[axis], 2))
        offset = at if offset is None else builder.add(builder.mul(offset, size), at)
    return builder.gep(field(context, builder, kind, array, "data"), [offset]), lengths


def _from_start(builder: Any, index: Any, size: Any) -> Any:
    if isinstance(index, ir.Constant) and isinstance(index.constant, int) and index.constant >= 0:
        return index
    return builder.select(builder.icmp_signed("<", index, ZERO), builder.add(index, size), index)


def _span(builder: Any, size: Any, start: Any, stop: Any) -> tuple[Any, Any]:
    """A slice's start and length. Ends are seldom out of range, so a branch is quicker than clamping all."""
    stop = size if stop is _END else stop
    usual, usual_block = (start, builder.sub(stop, start)), builder.block
    is_odd = builder.or_(builder.icmp_unsigned(">", start, stop), builder.icmp_unsigned(">", stop, size))
    with builder.if_then(is_odd, likely=False):
        first, last = _clamped(builder, start, size), _clamped(builder, stop, size)
        odd, odd_block = (first, not_negative(builder, builder.sub(last, first))), builder.block
    found = builder.phi(WORD), builder.phi(WORD)
    for merged, if_usual, if_odd in zip(found, usual, odd, strict=True):
        merged.add_incoming(if_usual, usual_block)
        merged.add_incoming(if_odd, odd_block)
    return found


def _clamped(builder: Any, index: Any, size: Any) -> Any:
    index = not_negative(builder, _from_start(builder, index, size))
    return builder.select(builder.icmp_signed("<", index, size), index, size)


def not_negative(builder: Any, number: Any) -> Any:
    return builder.select(builder.icmp_signed(">", number, ZERO), number, ZERO)
