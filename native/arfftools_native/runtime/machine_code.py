"""Running code that numba compiled earlier, without importing numba.

That import takes longer than the whole of a small job. The code needs only LLVM's linker, and three of
numba's extension modules, which hold what compiled code calls.
"""

import builtins
import ctypes
import functools
import importlib.machinery
import importlib.util
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from llvmlite import binding as llvm


class MachineCode(NamedTuple):
    """An object file whose `entry` Python can call. The variable `environment` must point to `constants`."""

    content: bytes
    entry: str
    environment: str
    constants: bytes
    needed_symbols: list[str]


def linked(code: MachineCode, function: Callable[..., Any]) -> Callable[..., Any] | None:
    """The compiled form of `function`, or None if it needs something that only numba itself sets up."""
    dynamic = _extension("_dynfunc")
    # An engine each, so that code from different processes never shares a name.
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target().create_target_machine(jit=True))
    if not all(map(_provide, code.needed_symbols)):
        return None  # LLVM would end the process.
    engine.add_object_file(llvm.ObjectFileRef.from_data(code.content))
    engine.finalize_object()
    environment = dynamic.Environment(function.__globals__)
    environment.consts[:] = pickle.loads(code.constants)  # From the file that holds the code itself.
    ctypes.c_void_p.from_address(engine.get_global_value_address(code.environment)).value = id(environment)
    address, module = engine.get_function_address(code.entry), sys.modules[function.__module__]
    entry: Callable[..., Any] = dynamic.make_function(
        module, function.__name__, "", address, environment, (engine,)
    )
    return entry


@functools.cache
def machine() -> str:
    """All that compiled code depends on, besides its source."""
    helpers = Path(_extension("_helperlib").__file__).stat()
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot list them on every platform.
        features = ""
    return f"{sys.version} {helpers.st_size} {_numba_version()} {llvm.get_host_cpu_name()} {features}"


def _numba_version() -> list[str]:
    return sorted(each.name for each in _numba_folder().parent.glob("numba-*"))


@functools.cache
def _target() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_triple(llvm.get_process_triple())


@functools.cache
def _provide(symbol: str) -> bool:
    """Tell LLVM where a symbol is, as numba would have."""
    if (address := _addresses().get(symbol)) is not None:
        llvm.add_symbol(symbol, address)
    return bool(llvm.address_of_symbol(symbol))


@functools.cache
def _addresses() -> dict[str, int]:
    helpers = _extension("_helperlib").c_helpers | _extension("_dynfunc").c_helpers
    allocator = _extension("core.runtime._nrt_python")
    allocator.memsys_use_cpython_allocator()
    return {
        "_Py_NoneStruct": id(None),
        **{f"PyExc_{name}": id(each) for name, each in vars(builtins).items() if isinstance(each, type)},
        **{f"numba_{name}": address for name, address in helpers.items()},
        **{
            name if name[0] == "_" else f"NRT_{name}": address
            for name, address in allocator.c_helpers.items()
        },
    }


def _extension(name: str) -> Any:
    """One of numba's extension modules, which numba finds already loaded if it is imported later."""
    if (full_name := f"numba.{name}") not in sys.modules:
        folder = _numba_folder().joinpath(*name.split(".")[:-1])
        spec: Any = importlib.machinery.PathFinder.find_spec(full_name, [str(folder)])
        sys.modules[full_name] = module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
    return sys.modules[full_name]


@functools.cache
def _numba_folder() -> Path:
    spec: Any = importlib.util.find_spec("numba")
    return Path(spec.origin).parent
