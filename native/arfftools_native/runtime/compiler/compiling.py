"""From a function and the types of its arguments to machine code, by numba. Only a first run imports this."""

import gc
import importlib
import pickle
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import from_dtype, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.np import linalg

from arfftools_native.runtime.collector import collector_paused
from arfftools_native.runtime.compiler.linking import Program
from arfftools_native.runtime.compiler.translating import Translation
from arfftools_native.runtime.machine_code import MachineCode


def compiled(
    function: Callable[..., Any],
    options: dict[str, Any],
    kinds: tuple[Any, ...],
    prepare: Callable[[], None],
) -> tuple[Callable[..., Any], MachineCode]:
    """`function` for arguments of these kinds, and the same as later processes can load it."""
    with global_compiler_lock, collector_paused():
        prepare()
        load_compiler()
        numbas = {name: value for name, value in options.items() if name != "unrolls"}
        lowered = Translation(function, tuple(map(_numba_type, kinds)), numbas).callable_from_python()
        names, counts = lowered.fndesc, lowered.context.enable_nrt
        program = Program(lowered.library, counts_references=counts, unrolls=options.get("unrolls", True))
        entry = cpu_target.target_context.get_executable(program, names, lowered.env)
        _age_all_objects()
    code = MachineCode(
        program._get_compiled_object(),
        names.llvm_cpython_wrapper_name,
        names.env_name,
        pickle.dumps(list(lowered.env.consts)),
        program.needed_symbols(),
    )
    return entry, code


def load_compiler() -> None:
    """Have numba read its own definitions, and any that were registered since it last did."""
    # It would import scipy.linalg, which takes a tenth of a second, only to see that SciPy is installed.
    check, linalg.ensure_blas = linalg.ensure_blas, lambda: None
    try:
        importlib.import_module("numba.np.arraymath")
    finally:
        linalg.ensure_blas = check
    cpu_target.target_context.refresh()


def _age_all_objects() -> None:
    """The compiler's millions stay in use, and the next search for cycles would visit every young one."""
    if not gc.get_freeze_count():
        gc.freeze()
        gc.unfreeze()


def _numba_type(kind: Any) -> Any:
    match kind:
        case "array", dtype, dimensions, order, is_read_only, is_aligned:
            return types.Array(_numba_type(dtype), dimensions, order, is_read_only, aligned=is_aligned)
        case "tuple", module, name, _, parts:
            named = getattr(importlib.import_module(module), name)
            return types.BaseTuple.from_types([_numba_type(part) for part in parts], named)
    return types.none if kind is None else from_dtype(np.dtype(kind))
