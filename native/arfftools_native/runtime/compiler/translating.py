"""From a Python function to LLVM code, by only those of numba's steps that kernels need."""

import contextlib
import functools
import inspect
from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any

from numba import types
from numba.core import (
    analysis,
    bytecode,
    cgutils,
    funcdesc,
    interpreter,
    ir_utils,
    postproc,
    ssa,
    transforms,
    typed_passes,
    typeinfer,
)
from numba.core.rewrites import static_binop, static_getitem, static_raise
from numba.core.targetconfig import ConfigStack
from numba.core.typing import signature
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from arfftools_native.runtime.compiler.arguments import as_passed
from arfftools_native.runtime.compiler.contexts import contexts
from arfftools_native.runtime.compiler.linking import Part
from arfftools_native.runtime.compiler.lowering import Lowering

_INHERITED = ("fastmath", "forceinline", "_nrt")
_REWRITES = (
    static_binop.DetectStaticBinops,
    static_getitem.RewriteConstGetitems,
    static_raise.RewriteConstRaises,
)
_callers: list[dict[str, Any]] = []  # The options of the functions that are being translated, innermost last.


class Translation:
    """A function with the types of all its variables, given those of its arguments."""

    def __init__(self, function: Callable[..., Any], kinds: tuple[Any, ...], options: dict[str, Any]) -> None:
        self._options, self._kinds, self._is_kernel = options, kinds, not _callers
        self._flags, typing, self._target = contexts(frozenset(options.items()))
        self._code = _statements(function, kinds)
        inference = typeinfer.TypeInferer(typing, self._code, _NoWarnings())
        with (
            self._as_caller(),
            typing.callstack.register(self._target.target, inference, self._code.func_id, kinds),
        ):
            for index, (name, kind) in enumerate(zip(self._code.arg_names, kinds, strict=True)):
                inference.seed_argument(name, index, kind)
            inference.build_constraint()
            inference.propagate()
            self._variables, self.result, self._calls = inference.unify()

    @functools.cached_property
    def lowered(self) -> Lowering:
        """Its LLVM code. Typing a caller tries out types that it may then drop, so this waits to be asked."""
        code, identity = typed_passes.PreLowerStripPhis()._strip_phi_nodes(self._code), self._code.func_id
        if self._flags.nrt:
            postproc.PostProcessor(code).run(emit_dels=True)
        passing = functools.partial(as_passed, is_kernel=self._is_kernel, is_inlined=self._flags.forceinline)
        description = funcdesc.PythonFunctionDescriptor(
            native=True,
            modname=identity.func.__module__,
            qualname=identity.func_qualname,
            unique_name=identity.unique_name,
            uid=identity.unique_id,
            doc="",
            typemap=self._variables,
            restype=self.result,
            calltypes=self._calls,
            args=tuple(code.arg_names),
            kws=(),
            argtypes=tuple(map(passing, self._kinds)),
            inline=self._flags.forceinline,
        )
        self._target.refresh()  # Typing may have registered more definitions.
        part = Part(self._target.codegen(), identity.func_qualname)
        with self._as_caller(), self._target.push_code_library(part):
            lowering = Lowering(self._target, part, description, code)
            lowering.lower()
        return lowering

    def callable_from_python(self) -> Lowering:
        """Its LLVM code, with an entry that takes Python's objects and releases the GIL."""
        lowering = self.lowered
        with self._as_caller(), self._target.push_code_library(lowering.library):
            lowering.create_cpython_wrapper(release_gil=True)
        return lowering

    @contextlib.contextmanager
    def _as_caller(self) -> Iterator[None]:
        _callers.append(self._options)
        try:
            with ConfigStack().enter(self._flags):
                yield
        finally:
            _callers.pop()


def register_subkernel(function: Callable[..., Any], options: dict[str, Any]) -> None:
    """Let kernels call `function`, giving every argument.

    It inherits `fastmath`, `forceinline` and `_nrt` from its caller, unless `options` sets them.
    """
    parameters = inspect.signature(function)
    translations: dict[tuple[Any, Any], Translation] = {}

    def translated(kinds: tuple[Any, ...]) -> Translation:
        chosen = {name: value for name, value in _callers[-1].items() if name in _INHERITED} | options
        if (key := (kinds, frozenset(chosen.items()))) not in translations:
            translations[key] = Translation(function, kinds, chosen)
        return translations[key]

    class Typing(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, arguments: Any, keywords: Any) -> Any:
            in_order = parameters.bind(*arguments, **keywords).args
            return signature(translated(in_order).result, *in_order).replace(pysig=parameters)

    def emit(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
        callee = translated(call.args).lowered
        context.add_linking_libs([callee.library])
        names, result = callee.fndesc, call.return_type
        if callee.can_raise() or isinstance(result, types.Optional):
            return context.call_internal(builder, names, signature(result, *names.argtypes), arguments)
        # Nothing can go wrong, so there is no status to test.
        declared = cgutils.get_or_insert_function(
            builder.module, callee.function.function_type, names.mangled_name
        )
        place = cgutils.alloca_once(builder, declared.args[0].type.pointee)
        passed = context.get_arg_packer(names.argtypes).as_arguments(builder, arguments)
        builder.call(declared, [place, declared.args[1].type(None), *passed])
        return context.get_returned_value(builder, result, builder.load(place))

    infer_global(function)(Typing)
    lower_builtin(function, types.VarArg(types.Any))(emit)


def _statements(function: Callable[..., Any], kinds: tuple[Any, ...]) -> Any:
    """numba's form of the function, in which each variable is assigned once."""
    identity = bytecode.FunctionIdentity.from_function(function)
    code = interpreter.Interpreter(identity).interpret(bytecode.ByteCode(identity))
    if types.none in kinds:
        analysis.dead_branch_prune(code, kinds)
    for rewrite in (each(SimpleNamespace()) for each in _REWRITES):
        for label in code.blocks:
            while rewrite.match(code, code.blocks[label], None, None):
                code.blocks[label] = rewrite.apply()
    code.blocks = transforms.canonicalize_cfg(code.blocks)  # One way back for each loop, which LLVM prefers.
    code = ssa.reconstruct_ssa(code)
    code._definitions = ir_utils.build_definitions(code.blocks)
    return code


class _NoWarnings:
    """numba would set up and undo a filter of warnings for each statement, in each round of typing."""

    def catch_warnings(self, **_: Any) -> Any:
        return contextlib.nullcontext()
