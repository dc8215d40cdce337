"""Decorators for hot loops. A job is compiled only when it is big enough to repay that.

`@kernel` marks a function that Python calls and `@subkernel` one that kernels call. Both stay valid Python,
so one source serves small jobs uncompiled and large jobs compiled. ARFFTOOLS_JIT=always or never forces
either.
"""

import functools
import os
import threading
from collections.abc import Callable, Hashable, Sequence
from contextvars import ContextVar, copy_context
from types import FunctionType
from typing import TYPE_CHECKING, Any, Generic, ParamSpec, TypeVar

import numpy as np

from arfftools_native.runtime.argument_types import described, types_key
from arfftools_native.runtime.cache import KernelFiles
from arfftools_native.runtime.threads import stop_if_abandoned

if TYPE_CHECKING:
    from arfftools_native.runtime.background import Orders

P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])

# A step is about a microsecond of uncompiled work. A process stops interpreting once it has spent what the
# other way costs to begin with, so it never takes more than twice as long as the better choice.
_STEPS_TO_LOAD_FIRST = 20_000  # Most of which is loading LLVM.
_STEPS_TO_LOAD_ANOTHER = 1_500
# Compiling costs far more than this, but only once, and every later run gains.
_STEPS_TO_COMPILE = 100_000
# While another core compiles a kernel, it runs uncompiled for up to as long as compiling it here would take.
_STEPS_FOR_ANY_KERNEL, _STEPS_FOR_EACH_LINE = 60_000, 2_500
_SHARE_IN_A_QUEUE = 0.1  # A long kernel that must wait its turn there would not be ready in time.

_SETTINGS = sorted(
    pair for pair in os.environ.items() if pair[0].startswith("NUMBA_") and "CACHE" not in pair[0]
)
_IS_DISABLED = os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")
_lock = threading.RLock()
_pending_setups: list[Callable[[], object]] = []
_rehearsed: ContextVar[object] = ContextVar("rehearsed", default=None)
_uncompiled_steps = 0.0
_loaded_kernels = 0

KERNELS: dict[tuple[str, str], "Kernel[..., Any]"] = {}  # By module and name.


class Kernel(Generic[P, R]):
    """A function that is compiled, or loaded from the cache, when first called with each set of types."""

    def __init__(self, function: Callable[P, R], options: dict[str, Any]) -> None:
        self._function, self._options, self._files = function, options, KernelFiles(function)
        self._name = function.__module__, function.__name__
        self._entries: dict[Hashable, Callable[..., R]] = {}
        self._ordered: dict[Hashable, str] = {}
        self._steps, self._is_rehearsed = 0.0, False
        KERNELS[self._name] = self

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        stop_if_abandoned()
        if _forced() == "never":
            return self._interpret(*args, **kwargs)
        arguments = args if len(args) == self._function.__code__.co_argcount else self._in_order(args, kwargs)
        # Compiled code checks nothing, so arguments of other types must never reach it.
        if (entry := self._entries.get(key := types_key(arguments))) is None:
            entry = self._entries[key] = self.for_types(tuple(map(described, arguments)))
        return entry(*arguments)

    def sized(self, steps: float) -> Callable[P, R]:
        """The quicker form for a job that would take about `steps` microseconds uncompiled."""
        global _uncompiled_steps
        if self._entries or _forced():
            return self
        if (rehearsed := _rehearsed.get()) and steps < _STEPS_FOR_ANY_KERNEL:
            return self._interpret if rehearsed is self or self._files.exist() else self._order_and_interpret
        self._steps += steps
        spent, is_sizeable = _uncompiled_steps + steps, self._steps > _STEPS_TO_LOAD_ANOTHER
        if (is_sizeable if _loaded_kernels else spent > _STEPS_TO_LOAD_FIRST) and self._files.exist():
            return self
        _uncompiled_steps = spent
        if spent <= _STEPS_TO_COMPILE or not is_sizeable:
            return self._interpret
        return self._interpret_meanwhile if self._can_do_without() else self

    def rehearse(self, steps: float, tiny_job: Callable[[], object]) -> None:
        """If this kernel is about to be compiled for a job of `steps`, run `tiny_job` uncompiled first.

        That shows which other kernels the job needs, so that another core can compile them in the meantime.
        """
        if self._entries or self._is_rehearsed or _forced() or _uncompiled_steps + steps <= _STEPS_TO_COMPILE:
            return
        self._is_rehearsed = True
        if not self._files.exist() and _orders().can_be_taken():
            context = copy_context()
            context.run(_rehearsed.set, self)
            context.run(tiny_job)

    def for_types(self, kinds: tuple[Any, ...]) -> Callable[..., R]:
        """The compiled form for arguments that are `described` as `kinds`."""
        global _loaded_kernels
        from arfftools_native.runtime.machine_code import MachineCode, linked, machine

        if kinds in self._ordered:
            _orders().withdraw(self._ordered[kinds])
        with _lock:
            if kinds not in self._entries:
                saved = self._files.load(variant := f"{kinds} {machine()} {_SETTINGS}")
                if (entry := saved and linked(MachineCode(*saved), self._function)) is None:
                    _announce()
                    from arfftools_native.runtime.compiler.compiling import compiled

                    entry, code = compiled(self._function, self._options, kinds, _run_setups)
                    self._files.save(variant, tuple(code))
                self._entries[kinds] = entry
                _loaded_kernels += 1
            return self._entries[kinds]

    def _can_do_without(self) -> bool:
        """Whether to run uncompiled for now, and leave the compiling to another core."""
        if not _orders().can_be_taken() or not all(line in _orders() for line in [*self._ordered.values()]):
            return False
        share = 1 if _orders().are_done() else _SHARE_IN_A_QUEUE
        return self._steps < _STEPS_FOR_ANY_KERNEL + share * _STEPS_FOR_EACH_LINE * _lines_in(self._function)

    def _interpret_meanwhile(self, *args: P.args, **kwargs: P.kwargs) -> R:
        self._order(args, kwargs)
        # A thread that is compiling would lose the GIL to this one at each of its many calls into LLVM.
        with _lock:
            if not self._entries:
                return self._interpret(*args, **kwargs)
        return self(*args, **kwargs)

    def _order_and_interpret(self, *args: P.args, **kwargs: P.kwargs) -> R:
        self._order(args, kwargs)
        return self._interpret(*args, **kwargs)

    def _order(self, args: Sequence[Any], kwargs: dict[str, Any]) -> None:
        if (kinds := tuple(map(described, self._in_order(args, kwargs)))) not in self._ordered:
            _announce()
            self._ordered[kinds] = line = repr((self._name, kinds))
            _orders().add(line, _lines_in(self._function), lambda: self.for_types(kinds))

    def _interpret(self, *args: P.args, **kwargs: P.kwargs) -> R:
        with np.errstate(all="ignore"):  # Compiled code wraps around and divides by zero in silence.
            return self._function(*args, **kwargs)

    def _in_order(self, args: Sequence[Any], kwargs: dict[str, Any]) -> tuple[Any, ...]:
        import inspect

        bound = inspect.signature(self._function).bind(*args, **kwargs)
        bound.apply_defaults()
        return bound.args


def loaded_kernels() -> int:
    """How many kernels this process has compiled or loaded. A timing during which this grew is not warm."""
    return _loaded_kernels


def _forced() -> str | None:
    chosen = "never" if _IS_DISABLED else os.environ.get("ARFFTOOLS_JIT")
    return chosen if chosen in ("always", "never") else None


def _orders() -> "Orders":
    from arfftools_native.runtime.background import orders

    return orders


@functools.cache
def _announce() -> None:
    import logging

    message = "Compiling for this computer. This happens once; later runs start quickly."
    logging.getLogger("arfftools.compile").warning(message)


@functools.cache
def _lines_in(kernel: Callable[..., Any]) -> int:
    """The length of a kernel and its subkernels, with which the time to compile it grows."""
    functions = [kernel]
    for function in functions:
        named = (function.__globals__.get(name) for name in function.__code__.co_names)
        functions += [each for each in named if isinstance(each, FunctionType) and each not in functions]
    return sum(len({line for *_, line in each.__code__.co_lines()}) for each in functions)


def kernel_with(**options: Any) -> Callable[[Callable[P, R]], Kernel[P, R]]:
    """`@kernel` with numba options, such as `fastmath=True` where results need not equal Weka's."""
    return lambda function: Kernel(function, {"error_model": "numpy", **options})


def kernel(function: Callable[P, R]) -> Kernel[P, R]:
    """Mark a function that Python calls. It releases the GIL, so threads can share a job."""
    return kernel_with()(function)


def subkernel_with(**options: Any) -> Callable[[F], F]:
    """`@subkernel` with numba options, such as `forceinline=True`."""

    def register(function: F) -> F:
        def setup() -> None:
            from arfftools_native.runtime.compiler.translating import register_subkernel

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
