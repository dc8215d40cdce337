"""The class file of a loop that calls one Java method for each position in some arrays.

The embedded Java has no compiler. It could build the same loop from method handles, but then it spends longer
on preparing them than Weka spends on a small job. The layout is that of the Java Virtual Machine
Specification, chapters 4 and 6.
"""

import struct
from collections.abc import Sequence
from typing import Literal

Invocation = Literal["static", "virtual", "interface", "new"]

_MAGIC = 0xCAFEBABE
_VERSION = 49  # The last that needs no description of the stack at each jump.
_PUBLIC, _STATIC = 0x1, 0x8
_TEXT, _CLASS, _METHOD, _INTERFACE_METHOD, _NAME_AND_TYPE = 1, 7, 10, 11, 12
_ICONST_0, _ILOAD, _ALOAD, _ISTORE, _DUP, _IINC = 0x03, 0x15, 0x19, 0x36, 0x59, 0x84
_IF_ICMPGE, _GOTO, _RETURN, _NEW = 0xA2, 0xA7, 0xB1, 0xBB
_INVOKE = {"virtual": 0xB6, "new": 0xB7, "static": 0xB8, "interface": 0xB9}
# By the first letter of a type's descriptor.
_ARRAY_LOAD = {"I": 0x2E, "D": 0x31, "L": 0x32, "[": 0x32, "Z": 0x33}
_ARRAY_STORE = {"I": 0x4F, "D": 0x52, "L": 0x53, "[": 0x53, "Z": 0x54}
_COUNT, _RESULTS, _TARGET, _FIRST_COLUMN = range(4)  # The places of `run`'s parameters.


def loop_class(
    class_name: str,
    invocation: Invocation,
    owner: str,
    name: str,
    parameters: Sequence[str],
    returns: str,
    *,
    is_bound: bool,
) -> bytes:
    """A class whose `run(count, results, target, a, b...)` sets each `results[i]` to `target.name(a[i]...)`.

    Unless the method is bound to `target`, static or a constructor, it is called on the first array's items.
    Class names have slashes, and `parameters` and `returns` are descriptors, such as "[D".
    """
    pool, receiver = _Constants(), f"L{owner};"
    columns = (
        [receiver, *parameters] if invocation in ("virtual", "interface") and not is_bound else parameters
    )
    result = receiver if invocation == "new" else returns
    index = _FIRST_COLUMN + len(columns)

    step = bytes([_ALOAD, _RESULTS, _ILOAD, index]) if result != "V" else b""
    if invocation == "new":
        step += bytes([_NEW, *pool.class_named(owner), _DUP])
    elif is_bound:
        step += bytes([_ALOAD, _TARGET])
    for place, kind in enumerate(columns, _FIRST_COLUMN):
        step += bytes([_ALOAD, place, _ILOAD, index, _ARRAY_LOAD[kind[0]]])
    tag = _INTERFACE_METHOD if invocation == "interface" else _METHOD
    signature = pool.add(_NAME_AND_TYPE, pool.text(name) + pool.text(f"({''.join(parameters)}){returns}"))
    step += bytes([_INVOKE[invocation], *pool.add(tag, pool.class_named(owner) + signature)])
    if invocation == "interface":
        step += bytes([1 + len(parameters) + parameters.count("D"), 0])  # A double takes two slots.
    if result != "V":
        step += bytes([_ARRAY_STORE[result[0]]])
    step += bytes([_IINC, index, 1])

    # A jump takes three bytes, and counts from its own start.
    turn = bytes([_ILOAD, index, _ILOAD, _COUNT]) + struct.pack(">Bh", _IF_ICMPGE, len(step) + 6) + step
    code = bytes([_ICONST_0, _ISTORE, index]) + turn + struct.pack(">BhB", _GOTO, -len(turn), _RETURN)
    stored = result if result in _ARRAY_STORE else "Ljava/lang/Object;"
    descriptor = f"(I[{stored}{receiver}{''.join(f'[{kind}' for kind in columns)})V"
    return _class_file(pool, class_name, descriptor, code, most_stack=6 + 2 * len(columns), slots=index + 1)


class _Constants:
    """A class's constant pool. Each call adds an entry, and gives its number in two bytes."""

    def __init__(self) -> None:
        self.entries: list[bytes] = []

    def add(self, tag: int, content: bytes) -> bytes:
        self.entries.append(bytes([tag]) + content)
        return len(self.entries).to_bytes(2)

    def text(self, text: str) -> bytes:
        return self.add(_TEXT, len(text).to_bytes(2) + text.encode("ascii"))

    def class_named(self, name: str) -> bytes:
        return self.add(_CLASS, self.text(name))


def _class_file(
    pool: _Constants, name: str, descriptor: str, code: bytes, *, most_stack: int, slots: int
) -> bytes:
    """A public class with nothing but the static method `run`."""
    none, one = (0).to_bytes(2), (1).to_bytes(2)
    handlers = attributes = interfaces = fields = none
    body = struct.pack(">HHI", most_stack, slots, len(code)) + code + handlers + attributes
    method = (_PUBLIC | _STATIC).to_bytes(2) + pool.text("run") + pool.text(descriptor)
    method += one + pool.text("Code") + len(body).to_bytes(4) + body
    head = _PUBLIC.to_bytes(2) + pool.class_named(name) + pool.class_named("java/lang/Object")
    constants = (len(pool.entries) + 1).to_bytes(2) + b"".join(pool.entries)
    start = struct.pack(">IHH", _MAGIC, 0, _VERSION)
    return start + constants + head + interfaces + fields + one + method + attributes
