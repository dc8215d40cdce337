"""Decorators for hot loops. A job is compiled only when it is big enough to repay that.

`@kernel` marks a function that Python calls and `@subkernel` one that kernels call. Both stay valid Python,
so one source serves small jobs uncompiled and large jobs compiled. ARFFTOOLS_JIT=always or never forces
either.
"""

import os
import threading
from collections.abc import Callable, Hashable, Sequence
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

from arfftools_native.runtime.cache import KernelFiles
from arfftools_native.runtime.threads import stop_if_abandoned

P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])

# A step is about a microsecond of uncompiled work. A process stops interpreting once it has spent what the
# other way costs to begin with, so it never takes more than twice as long as the better choice.
_STEPS_TO_LOAD_FIRST = 20_000  # Most of which is loading LLVM.
_STEPS_TO_LOAD_ANOTHER = 1_500
# Compiling costs far more than this, but only once, and every later run gains.
_STEPS_TO_COMPILE = 100_000

_LAYOUT = 0x503  # The flags of an array that decide its type: C and Fortran order, aligned and writable.
_SETTINGS = sorted(
    pair for pair in os.environ.items() if pair[0].startswith("NUMBA_") and "CACHE" not in pair[0]
)
_IS_DISABLED = os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")
_lock = threading.RLock()
_pending_setups: list[Callable[[], object]] = []
_interpreted_steps = 0.0
_loaded_kernels = 0


class Kernel(Generic[P, R]):
    """A function that is compiled, or loaded from the cache, when first called with each set of types."""

    def __init__(self, function: Callable[P, R], options: dict[str, Any]) -> None:
        self._function, self._options, self._files = function, options, KernelFiles(function)
        self._entries: dict[Hashable, Callable[..., R]] = {}
        self._steps = 0.0

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        stop_if_abandoned()
        if os.environ.get("ARFFTOOLS_JIT") == "never" or _IS_DISABLED:
            return self._interpret(*args, **kwargs)
        arguments = args if len(args) == self._function.__code__.co_argcount else self._in_order(args, kwargs)
        # Compiled code checks nothing, so arguments of other types must never reach it.
        types = _types_of(arguments)
        return (self._entries.get(types) or self._entry(types, arguments))(*arguments)

    def sized(self, steps: float) -> Callable[P, R]:
        """The quicker form for a job that would take about `steps` microseconds uncompiled."""
        global _interpreted_steps
        if self._entries or os.environ.get("ARFFTOOLS_JIT") == "always":
            return self
        self._steps += steps
        spent = _interpreted_steps + steps
        repays_loading = (
            self._steps > _STEPS_TO_LOAD_ANOTHER if _loaded_kernels else spent > _STEPS_TO_LOAD_FIRST
        )
        if spent > _STEPS_TO_COMPILE or (repays_loading and self._files.exist()):
            return self
        _interpreted_steps = spent
        return self._interpret

    def _interpret(self, *args: P.args, **kwargs: P.kwargs) -> R:
        with np.errstate(all="ignore"):  # Compiled code wraps around and divides by zero in silence.
            return self._function(*args, **kwargs)

    def _in_order(self, args: Sequence[Any], kwargs: dict[str, Any]) -> tuple[Any, ...]:
        import inspect

        bound = inspect.signature(self._function).bind(*args, **kwargs)
        bound.apply_defaults()
        return bound.args

    def _entry(self, types: Hashable, arguments: Sequence[Any]) -> Callable[..., R]:
        global _loaded_kernels
        from arfftools_native.runtime.machine_code import MachineCode, linked, machine

        with _lock:
            variant = f"{_spelled(tuple(arguments))} {machine()} {_SETTINGS}"
            if variant not in self._entries:
                saved = self._files.load(variant)
                if (entry := saved and linked(MachineCode(*saved), self._function)) is None:
                    from arfftools_native.runtime.compiling import compiled

                    entry, code = compiled(self._function, self._options, arguments, _run_setups)
                    self._files.save(variant, tuple(code))
                self._entries[variant] = entry
                _loaded_kernels += 1
            self._entries[types] = self._entries[variant]
            return self._entries[types]


def loaded_kernels() -> int:
    """How many kernels this process has compiled or loaded. A timing during which this grew is not warm."""
    return _loaded_kernels


def _types_of(values: tuple[Any, ...]) -> tuple[Any, ...]:
    """A key that differs wherever numba's types do. It is worked out at every call."""
    return tuple(
        [
            (each.dtype, each.ndim, each.flags.num & _LAYOUT)
            if isinstance(each, np.ndarray)
            else (type(each), _types_of(each))
            if isinstance(each, tuple)
            else type(each)
            for each in values
        ]
    )


def _spelled(value: Any) -> str:
    """A value's type as text, which is the same wherever numba's is, as for `int` and `np.int64`."""
    if isinstance(value, np.ndarray):
        order = "C" if value.flags.c_contiguous else "F" if value.flags.f_contiguous else "A"
        return f"{value.dtype.str}[{value.ndim}{order}{value.flags.writeable:d}{value.flags.aligned:d}]"
    if isinstance(value, tuple):
        return f"{type(value).__name__}{getattr(value, '_fields', '')}({','.join(map(_spelled, value))})"
    if isinstance(value, bool | int | float | np.generic):
        return np.dtype(type(value)).str
    if value is None:
        return "None"
    raise TypeError(f"kernels take arrays, numbers and tuples of those, not {type(value).__name__}")


def kernel_with(**options: Any) -> Callable[[Callable[P, R]], Kernel[P, R]]:
    """`@kernel` with numba options, such as `fastmath=True` where results need not equal Weka's."""
    return lambda function: Kernel(function, {"nogil": True, "error_model": "numpy", **options})


def kernel(function: Callable[P, R]) -> Kernel[P, R]:
    """Mark a function that Python calls. It releases the GIL, so threads can share a job."""
    return kernel_with()(function)


def subkernel_with(**options: Any) -> Callable[[F], F]:
    """`@subkernel` with numba options, such as `forceinline=True`."""

    def register(function: F) -> F:
        def setup() -> None:
            from arfftools_native.runtime.linking import register_subkernel

            register_subkernel(function, {"error_model": "numpy", **options})

        before_compiling(setup)
        return function

    return register


def subkernel(function: F) -> F:
    """Mark a function that kernels call. Called from Python it is the plain function."""
    return subkernel_with()(function)


def before_compiling(setup: Callable[[], object]) -> None:
    """Run `setup` once before the next compilation: the place to register numba overloads and intrinsics."""
    _pending_setups.append(setup)


def _run_setups() -> None:
    while _pending_setups:
        _pending_setups.pop(0)()
