"""Telling apart the types of a kernel's arguments as numba would, without importing numba."""

from typing import Any

import numpy as np

_LAYOUT = 0x503  # The flags of an array that decide its type: C and Fortran order, aligned and writable.


def types_key(values: tuple[Any, ...]) -> tuple[Any, ...]:
    """A key that differs wherever numba's types do. It is worked out at every call."""
    return tuple(
        [
            (each.dtype, each.ndim, each.flags.num & _LAYOUT)
            if isinstance(each, np.ndarray)
            else (type(each), types_key(each))
            if isinstance(each, tuple)
            else type(each)
            for each in values
        ]
    )


def described(value: Any) -> Any:
    """A value's type as plain data, which is the same wherever numba's is, as for `int` and `np.int64`."""
    if isinstance(value, np.ndarray):
        order = "C" if value.flags.c_contiguous else "F" if value.flags.f_contiguous else "A"
        return "array", value.dtype.str, value.ndim, order, not value.flags.writeable, value.flags.aligned
    if isinstance(value, tuple):
        kind, fields = type(value), getattr(value, "_fields", ())
        return "tuple", kind.__module__, kind.__name__, fields, tuple(map(described, value))
    if isinstance(value, bool | int | float | np.generic):
        return np.dtype(type(value)).str
    if value is None:
        return None
    raise TypeError(f"kernels take arrays, numbers and tuples of those, not {type(value).__name__}")
