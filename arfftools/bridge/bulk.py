"""Loops that run inside Java.

A call from Python into Java costs microseconds, too much to pay for each row.
"""

import functools
import itertools
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from arfftools.bridge.java import JavaObject, java
from arfftools.bridge.loop_class import Invocation, loop_class

_PRIMITIVES = {"double": "Double", "int": "Integer", "boolean": "Boolean"}

_loop_numbers = itertools.count()


def java_array(values: NDArray[Any]) -> JavaObject:
    """A `double[]` of floats or an `int[]` of integers."""
    import jpype

    if values.dtype.kind == "f":
        return jpype.JDouble[:](np.ascontiguousarray(values, dtype=np.float64))
    return jpype.JInt[:](np.ascontiguousarray(values, dtype=np.int32))


@dataclass(frozen=True)
class Method:
    """A public method, or a constructor if `name` is "new". `gives` narrows the type of its results."""

    owner: str
    name: str
    parameters: tuple[str, ...]
    target: JavaObject = None
    gives: str | None = None

    def of(self, target: JavaObject) -> Self:
        """The method of this one object."""
        return replace(self, target=target)


def method(owner: str, name: str, *parameters: str) -> Method:
    return Method(owner, name, parameters)


@functools.cache
def declared_field(owner: str, name: str) -> JavaObject:
    """A field that may be read and written, public or not."""
    declared = _type(owner).getDeclaredField(name)
    declared.setAccessible(True)
    return declared


def field(owner: str, name: str) -> Method:
    """What reads a field that holds an object or an array."""
    declared = declared_field(owner, name)
    gives = declared.getType().getTypeName()
    return Method("java.lang.reflect.Field", "get", ("java.lang.Object",), declared, gives)


def java_map(called: Method, *columns: JavaObject) -> JavaObject:
    """Python's `map` over Java arrays of one length. The results, if there are any, form a Java array."""
    run, returns = _loop(called.owner, called.name, called.parameters, called.target is not None)
    count = len(columns[0])
    results = None if returns == "void" else _array_class(called.gives or returns)(count)
    run(count, results, called.target, *columns)
    return results


@functools.cache
def _loop(owner: str, name: str, parameters: tuple[str, ...], is_bound: bool) -> tuple[JavaObject, str]:
    """The `run` of a `loop_class`, and the type of its results."""
    types = list(map(_type, parameters))
    invocation: Invocation
    if name == "new":
        invocation, name, returns, gives = "new", "<init>", "V", owner
    else:
        found = _type(owner).getMethod(name, *types)
        is_static = java("java.lang.reflect.Modifier").isStatic(found.getModifiers())
        invocation = "static" if is_static else "interface" if _type(owner).isInterface() else "virtual"
        returns, gives = found.getReturnType().descriptorString(), found.getReturnType().getTypeName()
    content = loop_class(
        f"weka/core/ArffToolsLoop{next(_loop_numbers)}",
        invocation,
        owner.replace(".", "/"),
        name,
        [each.descriptorString() for each in types],
        returns,
        is_bound=is_bound,
    )
    return _jpype_class(_beside_weka().defineClass(content)).run, gives


@functools.cache
def _beside_weka() -> JavaObject:
    """What may define classes in the package weka.core."""
    handles = java("java.lang.invoke.MethodHandles")
    return handles.privateLookupIn(_type("weka.core.Instances"), handles.lookup())


def are_instances(class_name: str, objects: JavaObject) -> NDArray[np.bool_]:
    """`instanceof`, for each element of a Java array."""
    is_instance = method("java.lang.Class", "isInstance", "java.lang.Object").of(_type(class_name))
    return np.array(java_map(is_instance, objects), dtype=np.bool_)


def instances_of(class_name: str, objects: JavaObject) -> list[JavaObject]:
    return [objects[position] for position in np.flatnonzero(are_instances(class_name, objects)).tolist()]


def split(values: NDArray[Any], bounds: NDArray[Any]) -> JavaObject:
    """A Java array of the slices of `values` between consecutive `bounds`."""
    kind = "double[]" if values.dtype.kind == "f" else "int[]"
    whole = _array_class(kind)(len(bounds) - 1)
    java("java.util.Arrays").fill(whole, java_array(values))
    piece = method("java.util.Arrays", "copyOfRange", kind, "int", "int")
    return java_map(piece, whole, java_array(bounds[:-1]), java_array(bounds[1:]))


def joined(pieces: JavaObject, total: int) -> NDArray[Any]:
    """The `total` numbers of a `double[][]` or an `int[][]`, end to end."""
    kind = pieces.getClass().getComponentType().getTypeName()
    buffer_class = "java.nio.DoubleBuffer" if kind == "double[]" else "java.nio.IntBuffer"
    buffer = java(buffer_class).allocate(total)
    java_map(method(buffer_class, "put", kind).of(buffer), pieces)
    if buffer.hasRemaining():
        raise ValueError(f"Java gave {buffer.position()} numbers, not {total}")
    return np.array(buffer.array())


@functools.cache
def _type(name: str) -> JavaObject:
    """The `Class` of a type that is named as in Java's source."""
    if name in _PRIMITIVES:
        return java(f"java.lang.{_PRIMITIVES[name]}").TYPE
    return _type(name[:-2]).arrayType() if name.endswith("[]") else java(name).class_


@functools.cache
def _array_class(name: str) -> JavaObject:
    return _jpype_class(_type(name).arrayType())


def _jpype_class(java_class: JavaObject) -> JavaObject:
    import jpype

    return jpype.JClass(java_class)
