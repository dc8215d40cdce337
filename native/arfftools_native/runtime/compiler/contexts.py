"""numba's tables of types and of code, remembering their answers. Searching them again is slow."""

import copy
import functools
import operator
from typing import Any

from numba import types
from numba.core import compiler
from numba.core.cpu import CPUContext
from numba.core.registry import cpu_target
from numba.core.typing import Context

from arfftools_native.runtime.compiler.shortcuts import quick_signature, shortcut


class Typing(Context):  # type: ignore[misc]
    """Finds the type of a call or an attribute."""

    answers: dict[Any, Any]

    def resolve_function_type(self, function: Any, kinds: Any, keywords: Any) -> Any:
        if keywords or not all(isinstance(each, types.Type | int) for each in kinds):
            return super().resolve_function_type(function, kinds, keywords)
        if (key := (function, tuple(kinds))) not in self.answers:
            quick = quick_signature(getattr(function, "typing_key", None), key[1], self.unify_types)
            self.answers[key] = quick or super().resolve_function_type(function, kinds, keywords)
        return self.answers[key]

    def resolve_setitem(self, *kinds: Any) -> Any:
        return self.resolve_function_type(self.resolve_value_type(operator.setitem), kinds, {})

    def resolve_getattr(self, kind: Any, name: str) -> Any:
        if isinstance(kind, types.RangeType) and name in ("start", "stop"):
            return kind.dtype
        if (kind, name) not in self.answers:
            self.answers[kind, name] = super().resolve_getattr(kind, name)
        return self.answers[kind, name]


class Target(CPUContext):  # type: ignore[misc]
    """Finds what emits the code of a call: one of our `shortcuts` if there is one."""

    answers: dict[Any, Any]

    def get_function(self, function: Any, call: Any, _firstcall: bool = True) -> Any:
        if (key := (function, call)) not in self.answers:
            self.answers[key] = shortcut(getattr(function, "typing_key", function), call)
        if emit := self.answers[key]:
            return lambda builder, values, loc=None: emit(self, builder, call, values)
        return super().get_function(function, call, False)


@functools.cache
def contexts(options: frozenset[tuple[str, Any]]) -> tuple[Any, Typing, Target]:
    """The flags, typing and target for functions with these numba options.

    They are copies that share numba's definitions, so a program's own use of numba is not affected.
    """
    flags = cpu_target.options.parse_as_flags(compiler.Flags(), {"nopython": True, **dict(options)})
    typing = copy.copy(cpu_target.typing_context)
    target = compiler._make_subtarget(cpu_target.target_context, flags)
    typing.__class__, target.__class__ = Typing, Target
    typing.answers, target.answers, target.typing_context = {}, {}, typing
    return flags, typing, target
