"""Passing a tuple of arrays as one value, or by its address. numba passes it as hundreds of numbers."""

import functools
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import NativeValue, models, register_model, unbox


class Whole(types.Type):  # type: ignore[misc]
    """An argument of type `kind` that is passed in one piece."""

    def __init__(self, kind: Any, *, by_address: bool) -> None:
        self.kind, self.by_address = kind, by_address
        super().__init__(f"Whole({kind}, {by_address})")

    @property
    def mangling_args(self) -> tuple[str, tuple[()]]:
        return "whole", ()  # A function's name has a serial number, so need not spell out its types.


def as_passed(kind: Any, *, is_kernel: bool, is_inlined: bool) -> Any:
    """The type by which a function receives an argument.

    Where a call is really made, arrays must not stay inside a value: LLVM then loses track of what they
    might overlap, and vectorises less.
    """
    if is_kernel or is_inlined or (isinstance(kind, types.BaseNamedTuple) and _holds_arrays(kind)):
        return Whole(kind, by_address=not is_inlined)
    return kind


def _holds_arrays(kind: Any) -> bool:
    return (
        any(map(_holds_arrays, kind)) if isinstance(kind, types.BaseTuple) else isinstance(kind, types.Array)
    )


class Builder(ir.IRBuilder):  # type: ignore[misc]
    """Keeps track of the parts of tuples, so that each is taken out only once."""

    def __init__(self, block: Any) -> None:
        super().__init__(block)
        self._parts: dict[int, dict[int, Any]] = {id(each): {} for each in self.function.args}
        self._addresses: dict[int, Any] = {}

    def fixed_value(self, address: Any) -> Any:
        """Load what cannot change during this call."""
        value = self.load(address)
        self._parts[id(value)], self._addresses[id(value)] = {}, address
        return value

    def address_of(self, value: Any) -> Any:
        return self._addresses.get(id(value)) or cgutils.alloca_once_value(self, value)

    def extract_value(self, whole: Any, index: Any, name: str = "") -> Any:
        if not isinstance(index, int):
            return super().extract_value(whole, index, name)
        while isinstance(whole, ir.InsertValue) and len(whole.indices) == 1:
            if whole.indices[0] == index:
                return whole.value
            whole = whole.aggregate
        if (parts := self._parts.get(id(whole))) is None:
            return super().extract_value(whole, index, name)
        if index not in parts:
            with self.goto_entry_block():
                if address := self._addresses.get(id(whole)):
                    parts[index] = self.fixed_value(cgutils.gep_inbounds(self, address, 0, index))
                else:
                    parts[index] = super().extract_value(whole, index)
                    self._parts[id(parts[index])] = {}
        return parts[index]


@register_model(Whole)
class _WholeModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, whole: Whole) -> None:
        value = manager[whole.kind].get_value_type()
        super().__init__(manager, whole, value.as_pointer() if whole.by_address else value)

    def as_argument(self, builder: Builder, value: Any) -> Any:
        return value if value.type == self.be_type else builder.address_of(value)

    def from_argument(self, builder: Builder, argument: Any) -> Any:
        return builder.fixed_value(argument) if self.fe_type.by_address else argument

    def traverse(self, builder: Any) -> list[Any]:
        return [(self.fe_type.kind, builder.load)]


@unbox(Whole)  # type: ignore[untyped-decorator]
def _unbox(whole: Whole, argument: Any, call: Any) -> Any:
    """`Kernel` has checked the types, so an array cannot fail unless its references are counted."""
    builder, failures = call.builder, [cgutils.false_bit]

    def fill(place: Any, kind: Any, value: Any) -> None:
        if isinstance(kind, types.BaseTuple):
            for at, part in enumerate(kind):
                fill(cgutils.gep_inbounds(builder, place, 0, at), part, call.pyapi.tuple_getitem(value, at))
        elif isinstance(kind, types.Array) and not call.context.enable_nrt:
            call.pyapi.numba_array_adaptor(value, builder.bitcast(place, cgutils.voidptr_t))
        else:
            native = call.unbox(kind, value)
            builder.store(native.value, place)
            failures.append(native.is_error)

    with builder.goto_entry_block():
        place = builder.alloca(call.context.get_value_type(whole.kind))
    fill(place, whole.kind, argument)
    return NativeValue(place, is_error=functools.reduce(builder.or_, failures))
