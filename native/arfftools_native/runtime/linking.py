"""Subkernels that are translated once, and optimised only as part of the kernels that call them.

Left to itself, numba translates one again for each kind of caller, and optimises it and makes machine code
for it again at every level of calls above it. That nearly doubles the time to compile.
"""

import inspect
from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import compiler
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

_OPTIONS = {"nopython": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def register_subkernel(function: Callable[..., Any], options: dict[str, Any]) -> None:
    """Let kernels call `function`, giving every argument.

    It inherits `fastmath`, `forceinline` and `_nrt` from its caller, unless `options` sets them.
    """
    parameters = inspect.signature(function)
    translations: dict[tuple[Any, Any], Any] = {}

    def translated(argument_types: tuple[Any, ...]) -> Any:
        flags = cpu_target.options.parse_as_flags(compiler.Flags(), _OPTIONS | options)
        if (argument_types, flags) not in translations:
            translations[argument_types, flags] = _translate(function, argument_types, flags.copy())
        return translations[argument_types, flags]

    class Typing(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, arguments: Any, keywords: Any) -> Any:
            in_order = parameters.bind(*arguments, **keywords).args
            return translated(in_order).signature.replace(pysig=parameters)

    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        callee = translated(signature.args)
        context.add_linking_libs([callee.library])
        return context.call_internal(builder, callee.fndesc, signature, arguments)

    infer_global(function)(Typing)
    lower_builtin(function, types.VarArg(types.Any))(call)


def _translate(function: Callable[..., Any], argument_types: tuple[Any, ...], flags: Any) -> Any:
    flags.no_compile = True
    typing, target = cpu_target.typing_context, cpu_target.target_context
    library = _LinkOnlyLibrary(target.codegen(), function.__qualname__)
    return compiler.compile_extra(typing, target, function, argument_types, None, flags, {}, library)


class _LinkOnlyLibrary(JITCodeLibrary):  # type: ignore[misc]
    """LLVM code that is linked into its callers, and never runs on its own."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True
