"""Loops that run inside Java.

A call from Python into Java costs microseconds, too much to pay for each row. Method handles let Java do the
looping with no compiled code of ours, which the embedded Java could not build.
"""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arfftools.bridge.java import JavaObject, java

_PRIMITIVES = {"double": "Double", "int": "Integer", "boolean": "Boolean"}


def java_array(values: NDArray[Any]) -> JavaObject:
    """A `double[]` of floats or an `int[]` of integers."""
    import jpype

    if values.dtype.kind == "f":
        return jpype.JDouble[:](np.ascontiguousarray(values, dtype=np.float64))
    return jpype.JInt[:](np.ascontiguousarray(values, dtype=np.int32))


@functools.cache
def method(owner: str, name: str, *parameters: str) -> JavaObject:
    """A handle to a public method, or to a constructor if `name` is "new"."""
    lookup, types = java("java.lang.invoke.MethodHandles").publicLookup(), list(map(_type, parameters))
    if name == "new":
        return lookup.unreflectConstructor(_type(owner).getConstructor(*types))
    return lookup.unreflect(_type(owner).getMethod(name, *types))


@functools.cache
def field(owner: str, name: str) -> JavaObject:
    """A handle that reads a field, public or not."""
    declared = _type(owner).getDeclaredField(name)
    declared.setAccessible(True)
    return java("java.lang.invoke.MethodHandles").publicLookup().unreflectGetter(declared)


def java_map(handle: JavaObject, *columns: JavaObject) -> JavaObject:
    """Python's `map` over Java arrays of one length. The results, if there are any, form a Java array."""
    returns = handle.type().returnType()
    count = len(columns[0])
    results = (
        None if returns.getName() == "void" else java("java.lang.reflect.Array").newInstance(returns, count)
    )
    arrays = columns if results is None else (results, *columns)
    loop = _loop(handle.type(), tuple(array.getClass() for array in arrays))
    loop.invokeWithArguments(java("java.util.List").of(java("java.lang.Integer")(count), handle, *arrays))
    return results


@functools.cache
def _loop(signature: JavaObject, array_types: tuple[JavaObject, ...]) -> JavaObject:
    """The handle of `(count, f, out, a, b...) -> for each i: out[i] = f(a[i], b[i]...)`."""
    handles, method_type = java("java.lang.invoke.MethodHandles"), java("java.lang.invoke.MethodType")
    first_input = len(array_types) - signature.parameterCount()
    body, sources = handles.exactInvoker(signature), [2]  # The loop passes (i, count, f, arrays...).
    for position in reversed(range(signature.parameterCount())):
        getter = handles.arrayElementGetter(array_types[first_input + position])
        getter = getter.asType(getter.type().changeReturnType(signature.parameterType(position)))
        body = handles.collectArguments(body, 1 + position, getter)
        sources[1:1] = [3 + first_input + position, 0]
    if first_input:
        body = handles.collectArguments(handles.arrayElementSetter(array_types[0]), 2, body)
        sources[:0] = [3, 0]
    passed = [_type("int"), _type("int"), _type("java.lang.invoke.MethodHandle"), *array_types]
    body_type = method_type.methodType(body.type().returnType(), java("java.lang.Class")[:](passed))
    body = handles.permuteArguments(body, body_type, *sources)
    return handles.countedLoop(handles.identity(_type("int")), None, body)


def are_instances(class_name: str, objects: JavaObject) -> NDArray[np.bool_]:
    """`instanceof`, for each element of a Java array."""
    is_instance = method("java.lang.Class", "isInstance", "java.lang.Object").bindTo(_type(class_name))
    return np.array(java_map(is_instance, objects), dtype=np.bool_)


def instances_of(class_name: str, objects: JavaObject) -> list[JavaObject]:
    return [objects[position] for position in np.flatnonzero(are_instances(class_name, objects)).tolist()]


def split(values: NDArray[Any], bounds: NDArray[Any]) -> JavaObject:
    """A Java array of the slices of `values` between consecutive `bounds`."""
    kind = "double[]" if values.dtype.kind == "f" else "int[]"
    piece = method("java.util.Arrays", "copyOfRange", kind, "int", "int").bindTo(java_array(values))
    return java_map(piece, java_array(bounds[:-1]), java_array(bounds[1:]))


def joined(pieces: JavaObject, total: int) -> NDArray[Any]:
    """The `total` numbers of a `double[][]` or an `int[][]`, end to end."""
    kind = pieces.getClass().getComponentType().getTypeName()
    buffer_class = "java.nio.DoubleBuffer" if kind == "double[]" else "java.nio.IntBuffer"
    buffer = java(buffer_class).allocate(total)
    java_map(method(buffer_class, "put", kind).bindTo(buffer), pieces)
    if buffer.hasRemaining():
        raise ValueError(f"Java gave {buffer.position()} numbers, not {total}")
    return np.array(buffer.array())


def _type(name: str) -> JavaObject:
    if name in _PRIMITIVES:
        return java(f"java.lang.{_PRIMITIVES[name]}").TYPE
    if name.endswith("[]"):
        return java("java.lang.reflect.Array").newInstance(_type(name[:-2]), 0).getClass()
    return java(name).class_
