"""Decorators for hot loops. numba is loaded only when a job is big enough to repay loading it.

`@kernel` marks a function that Python calls and `@subkernel` one that kernels call. Both stay valid Python,
so one source serves small jobs uncompiled and large jobs compiled. ARFFTOOLS_JIT=always or never forces
either.
"""

import functools
import os
import re
import threading
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

from arfftools_native.runtime.threads import stop_if_abandoned

P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])

# A step is about a microsecond of uncompiled work. Loading numba and a cached kernel costs about this
# many, so a process that stops interpreting here never takes more than twice as long as the better choice.
INTERPRETED_STEP_BUDGET = 300_000
_STEPS_TO_LOAD_ANOTHER = 5_000  # Once numba is loaded, a further cached kernel costs only this many.

_NATIVE_IMPORT = re.compile(
    rb"^from arfftools_native\.(?!runtime\.(?:threads|blas)\b)([\w.]+) import", re.MULTILINE
)
_lock = threading.RLock()
_pending_setups: list[Callable[[], object]] = []
_interpreted_steps = 0.0
_numba_is_loaded = False


class Kernel(Generic[P, R]):
    """A function that is compiled, or loaded from the cache, when first called."""

    def __init__(self, function: Callable[P, R], options: dict[str, Any]) -> None:
        self._function = function
        self._options = options
        self._dispatcher: Callable[P, R] | None = None
        self._runs_compiled = False
        self._steps = 0.0
        self._stamp = _source_stamp(Path(function.__code__.co_filename))

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        stop_if_abandoned()
        if os.environ.get("ARFFTOOLS_JIT") == "never":
            return self._interpret(*args, **kwargs)
        self._runs_compiled = True
        return (self._dispatcher or self._load_dispatcher())(*args, **kwargs)

    def sized(self, steps: float) -> Callable[P, R]:
        """The quicker form for a job that would take about `steps` microseconds uncompiled."""
        global _interpreted_steps
        affordable = _interpreted_steps + steps <= INTERPRETED_STEP_BUDGET
        if self._runs_compiled or not affordable or os.environ.get("ARFFTOOLS_JIT") == "always":
            return self
        self._steps += steps
        if self._steps > _STEPS_TO_LOAD_ANOTHER and _numba_is_loaded and self._is_cached:
            return self
        _interpreted_steps += steps
        return self._interpret

    def _interpret(self, *args: P.args, **kwargs: P.kwargs) -> R:
        with np.errstate(all="ignore"):  # Compiled code wraps around and divides by zero in silence.
            return self._function(*args, **kwargs)

    @functools.cached_property
    def _is_cached(self) -> bool:
        from arfftools_native.runtime.cache import is_cached

        return is_cached(self._load_dispatcher())

    def _load_dispatcher(self) -> Callable[P, R]:
        global _numba_is_loaded
        from arfftools_native.runtime.cache import cached_dispatcher

        with _lock:
            if self._dispatcher is None:
                self._dispatcher = cached_dispatcher(self._function, self._options, self._stamp, _run_setups)
                _numba_is_loaded = True
            return self._dispatcher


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


@functools.cache
def _source_stamp(path: Path) -> int:
    """A checksum of a module and the native modules that it imports, since numba misses edits to callees."""
    stamp, queue = 0, [path]
    for module in queue:
        source = module.read_bytes()
        stamp = zlib.crc32(source, stamp)
        for name in _NATIVE_IMPORT.findall(source):
            imported = Path(__file__).parents[1].joinpath(*name.decode().split(".")).with_suffix(".py")
            if imported not in queue and imported.is_file():
                queue.append(imported)
    return stamp
