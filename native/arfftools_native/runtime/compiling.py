"""From a function and its first arguments to machine code, by numba. Only a first run imports this."""

import contextlib
import functools
import gc
import logging
import pickle
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numba

from arfftools_native.runtime.machine_code import MachineCode

_log = logging.getLogger("arfftools.compile")


def compiled(
    function: Callable[..., Any],
    options: dict[str, Any],
    arguments: Sequence[Any],
    prepare: Callable[[], None],
) -> tuple[Callable[..., Any], MachineCode]:
    """`function` for arguments of these types, and the same as later processes can load it."""
    _announce()
    dispatcher = numba.njit(no_cfunc_wrapper=True, **options)(function)
    with _collector_paused():
        prepare()
        dispatcher.typingctx.refresh()
        dispatcher.targetctx.refresh()
        entry = dispatcher.compile(tuple(map(numba.typeof, arguments)))
    (result,) = dispatcher.overloads.values()
    module, names = result.library._final_module, result.fndesc
    needed = [each.name for each in (*module.functions, *module.global_variables) if each.is_declaration]
    code = MachineCode(
        result.library._get_compiled_object(),
        names.llvm_cpython_wrapper_name,
        names.env_name,
        pickle.dumps(list(result.environment.consts)),
        [name for name in needed if not name.startswith("llvm.")],
    )
    return entry, code


@contextlib.contextmanager
def _collector_paused() -> Iterator[None]:
    """The compiler makes millions of objects that stay in use, so looking for garbage is wasted time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@functools.cache
def _announce() -> None:
    _log.warning("Compiling for this computer. This happens once; later runs start quickly.")
