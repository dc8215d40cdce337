"""Machine operations on 64-bit words, each as plain Python and as the instructions that it compiles to.

Compiled, a word is an int64 that wraps around. Uncompiled it is a Python int of which only the low 64 bits
count. Kernels therefore shift words down, and compare them by size, only through this module.
"""

import functools
import re
import struct
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from arfftools_native.arrays import Bytes, Floats, Indices
from arfftools_native.runtime.jit import before_compiling, kernel_with, subkernel_with

F = TypeVar("F", bound=Callable[..., Any])

# Text kernels allocate nothing, so they do without reference counts, which would cost more than the parsing.
text_kernel = kernel_with(_nrt=False)
text_subkernel = subkernel_with(_nrt=False)
inlined = subkernel_with(_nrt=False, forceinline=True)

EACH_BYTE = 0x0101010101010101
WINDOW = 32
_MASK = (1 << 64) - 1


def _compiles_to(emit: Callable[..., Any], returns: str = "int64") -> Callable[[F], F]:
    """Give a function the LLVM code that `emit(builder, *arguments)` builds. Integers arrive as int64.

    An array arrives as a function that points to a span of it, at the index that is the next argument.
    """

    def register(function: F) -> F:
        before_compiling(lambda: _register(function, emit, returns))
        return function

    return register


def _register(function: Callable[..., Any], emit: Callable[..., Any], returns: str) -> None:
    from numba import types
    from numba.core import cgutils
    from numba.core.typing.templates import AbstractTemplate, infer_global
    from numba.extending import lower_builtin

    result = types.UniTuple(types.int64, 2) if returns == "pair" else getattr(types, returns)

    class Typing(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, arguments: Any, _: Any) -> Any:
            return result(*(types.int64 if isinstance(kind, types.Integer) else kind for kind in arguments))

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def address(kind: Any, value: Any, start: Any, span: int) -> Any:
            array = context.make_array(kind)(context, builder, value)
            for reach in (0, span - 1) if context.enable_boundscheck else ():
                cgutils.do_boundscheck(context, builder, builder.add(start, start.type(reach)), array.nitems)
            return builder.gep(array.data, [start])

        operands = list(arguments)
        for place, kind in enumerate(signature.args):
            if isinstance(kind, types.Array):
                operands[place] = functools.partial(address, kind, *arguments[place : place + 2])
        value = emit(builder, *operands)
        if returns == "none":
            return context.get_dummy_value()
        return context.make_tuple(builder, result, value) if returns == "pair" else value

    infer_global(function, types.Function(Typing))
    lower_builtin(function, types.VarArg(types.Any))(lower)


def _word_pointer(builder: Any, address: Any, index: Any) -> Any:
    return builder.bitcast(address(8), index.type.as_pointer())


def _window_pointer(builder: Any, address: Any) -> Any:
    from llvmlite import ir

    return builder.bitcast(address(WINDOW), ir.VectorType(ir.IntType(8), WINDOW).as_pointer())


def _emit_set_byte(builder: Any, address: Any, index: Any, byte: Any) -> Any:
    return builder.store(builder.trunc(byte, type(byte.type)(8)), address(1))


def _emit_store_word(builder: Any, address: Any, index: Any, word: Any) -> Any:
    return builder.store(word, _word_pointer(builder, address, index), align=1)


def _emit_multiply_wide(builder: Any, word: Any, high: Any, low: Any) -> Any:
    wide = type(word.type)(128)
    factor = builder.zext(word, wide)
    upper, lower = (builder.mul(factor, builder.zext(half, wide)) for half in (high, low))
    product = builder.add(upper, builder.lshr(lower, wide(64)))
    return builder.trunc(builder.lshr(product, wide(64)), word.type), builder.trunc(product, word.type)


def _emit_float_from_bits(builder: Any, word: Any) -> Any:
    from llvmlite import ir

    return builder.bitcast(word, ir.DoubleType())


def _emit_bits_of_float(builder: Any, value: Any) -> Any:
    from llvmlite import ir

    return builder.bitcast(value, ir.IntType(64))


@_compiles_to(lambda builder, address, index: builder.zext(builder.load(address(1)), index.type))
def byte_at(text: Bytes, index: int) -> int:
    return int(text[index])


@_compiles_to(lambda builder, address, index: builder.load(address(1)))
def int_at(numbers: Indices, index: int) -> int:
    return int(numbers[index])


@_compiles_to(lambda builder, address, index: builder.load(address(1)), returns="float64")
def float_at(numbers: Floats, index: int) -> float:
    return float(numbers[index])


@_compiles_to(lambda builder, address, index, value: builder.store(value, address(1)), returns="none")
def set_float(numbers: Floats, index: int, value: float) -> None:
    numbers[index] = value


@_compiles_to(_emit_set_byte, returns="none")
def set_byte(text: Bytes, index: int, byte: int) -> None:
    text[index] = byte


@_compiles_to(lambda builder, address, index: builder.load(_word_pointer(builder, address, index), align=1))
def load_word(text: Bytes, index: int) -> int:
    """Eight bytes, the first in the lowest place."""
    word: int = struct.unpack_from("<q", text.data, index)[0]
    return word


@_compiles_to(_emit_store_word, returns="none")
def store_word(text: Bytes, index: int, word: int) -> None:
    struct.pack_into("<Q", text.data, index, word & _MASK)


@_compiles_to(lambda builder, word, places: builder.lshr(word, places))
def shift_down(word: int, places: int) -> int:
    """Shift by 0 to 63 places, filling with zeros."""
    return (word & _MASK) >> places


@_compiles_to(lambda builder, word: builder.ctlz(word, type(word.type)(1)(0)))
def leading_zeros(word: int) -> int:
    return 64 - (word & _MASK).bit_length()


@_compiles_to(lambda builder, word: builder.cttz(word, type(word.type)(1)(0)))
def trailing_zeros(word: int) -> int:
    """64 for zero."""
    return (~word & (word - 1) & _MASK).bit_length()


@_compiles_to(_emit_multiply_wide, returns="pair")
def multiply_wide(word: int, high: int, low: int) -> tuple[int, int]:
    """The top two words of the three in the product of `word` and the 128-bit number `high`, `low`."""
    product = (word & _MASK) * ((high & _MASK) << 64 | low & _MASK)
    return product >> 128, product >> 64 & _MASK


@_compiles_to(_emit_float_from_bits, returns="float64")
def float_from_bits(word: int) -> float:
    value: float = struct.unpack("<d", struct.pack("<Q", word & _MASK))[0]
    return value


@_compiles_to(_emit_bits_of_float)
def bits_of_float(value: float) -> int:
    word: int = struct.unpack("<q", struct.pack("<d", value))[0]
    return word


@_compiles_to(lambda builder, word: builder.ctpop(word))
def bit_count(word: int) -> int:
    return (word & _MASK).bit_count()


def byte_finder(members: Iterable[int]) -> Callable[[Bytes, int], int]:
    """A function of a text and a position, whose bit i says if the byte i places on is one of `members`.

    It looks at a `WINDOW` of bytes with vector instructions, so a token's end costs no mispredicted branch.
    """
    chosen = set(members)
    digits = bytes(ord("1" if byte in chosen else "0") for byte in range(256))

    def emit(builder: Any, address: Any, index: Any) -> Any:
        from llvmlite import ir

        vector = ir.VectorType(ir.IntType(8), WINDOW)
        window = builder.load(_window_pointer(builder, address), align=1)
        hits = []
        for run in re.finditer(b"1+", digits):
            first, length = (vector([number] * WINDOW) for number in (run.start(), len(run[0])))
            hits.append(builder.icmp_unsigned("<", builder.sub(window, first), length))
        return builder.zext(
            builder.bitcast(functools.reduce(builder.or_, hits), ir.IntType(WINDOW)), index.type
        )

    @_compiles_to(emit)
    def find(text: Bytes, index: int) -> int:
        return int(struct.unpack_from(f"{WINDOW}s", text.data, index)[0].translate(digits)[::-1], 2)

    return find


def _emit_copy_window(builder: Any, source: Any, start: Any, target: Any, at: Any) -> Any:
    window = builder.load(_window_pointer(builder, source), align=1)
    return builder.store(window, _window_pointer(builder, target), align=1)


@_compiles_to(_emit_copy_window, returns="none")
def copy_window(source: Bytes, start: int, target: Bytes, at: int) -> None:
    struct.pack_into(f"{WINDOW}s", target.data, at, *struct.unpack_from(f"{WINDOW}s", source.data, start))


@inlined
def copy_bytes(source: Bytes, start: int, stop: int, target: Bytes, at: int) -> int:
    """Copy in windows, so both arrays need one to spare. Returns the position after the copy."""
    done = 0
    while done < stop - start:
        copy_window(source, start + done, target, at + done)
        done += WINDOW
    return at + stop - start
