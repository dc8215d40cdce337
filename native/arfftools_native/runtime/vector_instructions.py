"""What the functions and operators of `vectors` compile to."""

import operator
from collections.abc import Callable, Mapping
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

_I32, _I64 = ir.IntType(32), ir.IntType(64)
_OF_FLOATS = {operator.add: "fadd", operator.sub: "fsub", operator.mul: "fmul", operator.truediv: "fdiv"}
_OF_BITS = {
    operator.add: "add",
    operator.sub: "sub",
    operator.and_: "and_",
    operator.lshift: "shl",
    operator.rshift: "ashr",
}
_COMPARISONS = {operator.lt: "<", operator.le: "<=", operator.eq: "==", operator.ge: ">=", operator.gt: ">"}


class VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"Vector({dtype}, {count})")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: VectorType) -> None:
        super().__init__(manager, kind, ir.VectorType(manager[kind.dtype].get_value_type(), kind.count))


class _Call:
    """One use of a function, while its code is being built."""

    def __init__(self, context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        self.context, self.builder, self.kinds, self.values = context, builder, signature.args, arguments
        self.result = context.get_value_type(signature.return_type)

    def lanes(self, place: int, like: VectorType) -> Any:
        """An argument as a vector. A number is repeated."""
        if isinstance(self.kinds[place], VectorType):
            return self.values[place]
        number = self.context.cast(self.builder, self.values[place], self.kinds[place], like.dtype)
        lone = self.builder.insert_element(ir.VectorType(number.type, like.count)(None), number, _I32(0))
        return self.shuffled(lone, [0] * like.count)

    def shuffled(self, vector: Any, order: list[int]) -> Any:
        return self.builder.shuffle_vector(vector, vector, ir.VectorType(_I32, len(order))(order))

    def whole(self, place: int) -> Any:
        return self.context.cast(self.builder, self.values[place], self.kinds[place], types.int64)

    def pointer(self, start: Any, to: Any, span: int) -> Any:
        """To a place in the array that is the first argument."""
        builder = self.builder
        array = self.context.make_array(self.kinds[0])(self.context, builder, self.values[0])
        for reach in (0, span - 1) if self.context.enable_boundscheck else ():
            cgutils.do_boundscheck(self.context, builder, builder.add(start, _I64(reach)), array.nitems)
        return builder.bitcast(builder.gep(array.data, [start]), to.as_pointer())

    def intrinsic(self, name: str, result: Any, *operands: Any) -> Any:
        signature = ir.FunctionType(result, [operand.type for operand in operands])
        return self.builder.call(
            cgutils.get_or_insert_function(self.builder.module, signature, name), operands
        )


def register(functions: Mapping[str, Any]) -> None:
    """Teach numba the operators, and the `functions` of the module `vectors`."""
    vector, band = (VectorType(types.float64, functions[size]) for size in ("VECTOR", "BAND"))
    definitions: dict[str, tuple[Callable[..., Any], Callable[[_Call], Any]]] = {
        "vector_of": (lambda value: vector, lambda call: call.lanes(0, vector)),
        "band_of": (lambda value: band, lambda call: call.lanes(0, band)),
        "vector_at": (_of_flat_array(vector), _load),
        "band_at": (_of_flat_array(band), _load),
        "partial_vector_at": (_of_flat_array(vector), _load_some),
        "put": (_of_flat_array(types.none), _store),
        "where": (lambda holds, chosen, otherwise: _shaped(types.float64, holds), _select),
        "all_of": (lambda holds: types.boolean, _all),
        "least": (lambda vector: types.float64, lambda call: _extreme(call, "<")),
        "greatest": (lambda vector: types.float64, lambda call: _extreme(call, ">")),
        "as_bits": (lambda number: _shaped(types.int64, number), _reinterpret),
        "as_float": (lambda bits: _shaped(types.float64, bits), _reinterpret),
        "looked_up": (lambda table, index: _shaped(types.float64, index), _look_up),
    }
    for name, (result, emit) in definitions.items():
        _define(functions[name], result, emit, [(types.VarArg(types.Any),)])
    for function in {*_OF_FLOATS, *_OF_BITS, *_COMPARISONS}:
        _define_operator(function)


def _define(
    function: Any, result: Callable[..., Any], emit: Callable[[_Call], Any], forms: list[Any]
) -> None:
    class Typing(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, arguments: Any, _: Any) -> Any:
            return None if (kind := result(*arguments)) is None else kind(*map(types.unliteral, arguments))

    infer_global(function, types.Function(Typing))
    for form in forms:
        lower_builtin(function, *form)(lambda *parts: emit(_Call(*parts)))


def _define_operator(function: Any) -> None:
    def result(*kinds: Any) -> Any:
        if (kind := _first_vector(kinds)) is None or function not in _COMPARISONS:
            return kind
        return _shaped(types.boolean, kind)

    def emit(call: _Call) -> Any:
        kind = _first_vector(call.kinds)
        operands = call.lanes(0, kind), call.lanes(1, kind)
        if function in _COMPARISONS:
            return call.builder.fcmp_ordered(_COMPARISONS[function], *operands)
        return getattr(call.builder, (_OF_FLOATS if kind.dtype == types.float64 else _OF_BITS)[function])(
            *operands
        )

    forms = [(VectorType, VectorType), (VectorType, types.Number), (types.Number, VectorType)]
    _define(function, result, emit, forms)


def _first_vector(kinds: Any) -> Any:
    return next((kind for kind in kinds if isinstance(kind, VectorType)), None)


def _shaped(dtype: Any, like: Any) -> Any:
    return VectorType(dtype, like.count) if isinstance(like, VectorType) else dtype


def _of_flat_array(result: Any) -> Callable[..., Any]:
    return lambda array, *_: (
        result if (array.dtype, array.ndim, array.layout) == (types.float64, 1, "C") else None
    )


def _load(call: _Call) -> Any:
    return call.builder.load(call.pointer(call.whole(1), call.result, call.result.count), align=8)


def _load_some(call: _Call) -> Any:
    count = call.result.count
    places = ir.VectorType(_I64, count)(list(range(count)))
    wanted = call.builder.icmp_signed("<", places, call.lanes(2, VectorType(types.int64, count)))
    source = call.pointer(call.whole(1), call.result, 1)
    return call.intrinsic(
        f"llvm.masked.load.v{count}f64.p0", call.result, source, _I32(8), wanted, call.result(None)
    )


def _store(call: _Call) -> Any:
    vector = call.values[2]
    call.builder.store(vector, call.pointer(call.whole(1), vector.type, vector.type.count), align=8)
    return call.context.get_dummy_value()


def _select(call: _Call) -> Any:
    kind = _shaped(types.float64, call.kinds[0])
    return call.builder.select(call.values[0], call.lanes(1, kind), call.lanes(2, kind))


def _all(call: _Call) -> Any:
    word = ir.IntType(call.kinds[0].count)
    return call.builder.icmp_signed("==", call.builder.bitcast(call.values[0], word), word(-1))


def _extreme(call: _Call, comparison: str) -> Any:
    builder, vector = call.builder, call.values[0]
    while (count := vector.type.count) > 1:
        low, high = (call.shuffled(vector, list(range(at, at + count // 2))) for at in (0, count // 2))
        vector = builder.select(builder.fcmp_ordered(comparison, low, high), low, high)
    return builder.extract_element(vector, _I32(0))


def _reinterpret(call: _Call) -> Any:
    return call.builder.bitcast(call.values[0], call.result)


def _look_up(call: _Call) -> Any:
    builder, index = call.builder, call.values[1]
    if not isinstance(call.kinds[1], VectorType):
        return builder.load(call.pointer(index, call.result, 1))
    if index.type.count == 8 and "+avx512f" in call.context.codegen().magic_tuple()[2].split(","):
        return _permuted(call, index, 0, 64)
    found = call.result(None)
    for lane in map(_I32, range(index.type.count)):
        entry = builder.load(call.pointer(builder.extract_element(index, lane), call.result.element, 1))
        found = builder.insert_element(found, entry, lane)
    return found


def _permuted(call: _Call, index: Any, start: int, size: int) -> Any:
    """AVX-512 picks from 16 numbers in registers far sooner than it fetches 8 from scattered places."""
    builder, half = call.builder, size // 2
    if size == 16:
        low, high = (
            builder.load(call.pointer(_I64(at), call.result, 8), align=8) for at in (start, start + 8)
        )
        return call.intrinsic("llvm.x86.avx512.vpermi2var.pd.512", call.result, low, index, high)
    is_low = builder.icmp_signed("==", builder.and_(index, index.type([half] * 8)), index.type(None))
    return builder.select(is_low, *(_permuted(call, index, at, half) for at in (start, start + half)))
