"""Kernels that allocate nothing, and so can do without numba's reference counting.

Counting references costs more than the work at a small tree node, and doubles the time to compile. The
caller provides every array, and a kernel that finds one too short raises `OutOfRoomError`.
"""

from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from arfftools_native.runtime.jit import Kernel, kernel_with, subkernel_with

P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])


class OutOfRoomError(Exception):
    """A kernel needs longer working arrays than it was given."""


def bare_kernel(function: Callable[P, R]) -> Kernel[P, R]:
    """`@kernel` for a function that neither creates nor returns an array."""
    return kernel_with(_nrt=False)(function)


def long_kernel(function: Callable[P, R]) -> Kernel[P, R]:
    """`@bare_kernel` with many loops that gain nothing from being unrolled. It compiles a third sooner."""
    return kernel_with(_nrt=False, unrolls=False)(function)


def bare_subkernel(function: F) -> F:
    """`@subkernel` for what a bare kernel calls."""
    return subkernel_with(_nrt=False)(function)


def outlined(function: F) -> F:
    """`@bare_subkernel` for what is long or seldom run. Inlined code that calls it does not get a copy."""
    return subkernel_with(_nrt=False, forceinline=False)(function)


def inlined(function: F) -> F:
    """`@bare_subkernel` for a few lines in an inner loop."""
    return subkernel_with(_nrt=False, forceinline=True)(function)
