"""From numba's typed statements to LLVM's instructions, leaving out those that LLVM would only delete."""

import collections
import operator
from typing import Any

from llvmlite import ir as llvm_ir
from numba import types
from numba.core import cgutils, ir
from numba.core.callconv import RETCODE_NONE, RETCODE_OK
from numba.core.lowering import Lower

from arfftools_native.runtime.compiler.arguments import Builder

_PLAIN_FIELDS = {
    "shape": types.Array,
    "start": types.RangeType,
    "stop": types.RangeType,
    "first": types.Pair,
    "second": types.Pair,
}
_SHAPED_BY_CONSTANTS = (operator.pow, operator.ipow, operator.is_, operator.is_not)


class Lowering(Lower):  # type: ignore[misc]
    """A variable that is set once is just its value, with no place in memory.

    Variables whose references are counted are left to numba.
    """

    def init(self) -> None:
        self._singly_assigned_vars: set[str] = set()  # numba's narrower form of the same idea, unused here.
        self._blk_local_varmap: dict[str, Any] = {}
        kinds, models = self.fndesc.typemap, self.context.data_model_manager
        countable = set(kinds.values()) if self.context.enable_nrt else ()
        self._counted_types = {kind for kind in countable if models[kind].contains_nrt_meminfo()}
        self._counted = {name for name, kind in kinds.items() if kind in self._counted_types}
        self._values = dict.fromkeys(_set_once(self.blocks) - self._counted)

    def setup_function(self, description: Any) -> None:
        super().setup_function(description)
        self.builder = Builder(self.entry_block)

    def can_raise(self) -> bool:
        """Whether the lowered function has a way out other than returning."""
        ends = (block.terminator for block in self.function.blocks)
        codes = (end.return_value for end in ends if isinstance(end, llvm_ir.Ret))
        return any(code is not RETCODE_OK and code is not RETCODE_NONE for code in codes)

    def lower_block(self, block: Any) -> None:
        for statement in block.body:
            self.loc = statement.loc
            if isinstance(statement, ir.Assign):
                name = statement.target.name
                self.storevar(self.lower_assign(self.typeof(name), statement), name)
            elif not isinstance(statement, ir.Del) or statement.value in self._counted:
                self.lower_inst(statement)

    def loadvar(self, name: str) -> Any:
        return self._values[name] if name in self._values else self.builder.load(self.getvar(name))

    def storevar(self, value: Any, name: str, argidx: int | None = None) -> None:
        if name in self._values:
            self._values[name] = value
        elif name in self._counted:
            super().storevar(value, name)
        else:
            self.builder.store(value, self.getvar(name))

    def alloca(self, name: str, kind: Any) -> Any:
        return cgutils.alloca_once(self.builder, self.context.get_value_type(kind))

    def lower_expr(self, result: Any, expression: Any) -> Any:
        if expression.op in ("getattr", "pair_first", "pair_second"):
            name = expression.attr if expression.op == "getattr" else expression.op.removeprefix("pair_")
            kind = self.typeof(owner := expression.value.name)
            if isinstance(kind, _PLAIN_FIELDS.get(name, ())) and result not in self._counted_types:
                position = self.context.data_model_manager[kind].get_field_position(name)
                return self.builder.extract_value(self.loadvar(owner), position)
        return super().lower_expr(result, expression)

    def lower_binop(self, result: Any, expression: Any, operation: Any) -> Any:
        if operation in _SHAPED_BY_CONSTANTS:
            return super().lower_binop(result, expression, operation)
        call = self.fndesc.calltypes[expression]
        return self._applied(operation, call, (expression.lhs, expression.rhs), result)

    def lower_getitem(self, result: Any, expression: Any, array: Any, index: Any, call: Any) -> Any:
        return self._applied(operator.getitem, call, (array, index), result)

    def lower_setitem(self, array: Any, index: Any, value: Any, call: Any) -> Any:
        return self._applied(operator.setitem, call, (array, index, value), call.return_type)

    def _applied(self, operation: Any, call: Any, operands: Any, result: Any) -> Any:
        """As numba does it, but by way of the contexts, which remember."""
        values = [self._cast_var(each, kind) for each, kind in zip(operands, call.args, strict=True)]
        typing = self.context.typing_context
        function = typing.resolve_value_type(operation)
        emit = self.context.get_function(function, typing.resolve_function_type(function, call.args, {}))
        return self.context.cast(self.builder, emit(self.builder, values), call.return_type, result)


def _set_once(blocks: Any) -> set[str]:
    """The variables with one assignment, which comes before any use in the order that blocks are lowered."""
    assignments, used_early = collections.Counter[str](), set[str]()
    for _, block in sorted(blocks.items()):
        for statement in block.body:
            used_early.update(each.name for each in _read_by(statement) if each.name not in assignments)
            if isinstance(statement, ir.Assign):
                assignments[statement.target.name] += 1
    return {name for name, count in assignments.items() if count == 1} - used_early


def _read_by(statement: Any) -> Any:
    source = statement.value if isinstance(statement, ir.Assign) else statement
    if isinstance(source, ir.Inst):
        return source.list_vars()
    return [source] if isinstance(source, ir.Var) else []
