"""Telling the compiler that a kernel's loops are mostly short, as they are at the nodes of a tree."""

from typing import Any

from arfftools_native.runtime.jit import before_compiling


def expect_short_loops() -> None:
    """Leave the calling function's loops as they are written, with those of all that is inlined into it.

    Unrolled, each becomes two loops whose ends the processor must guess, and takes longer to compile.
    """


def _register() -> None:
    from numba import types
    from numba.core.typing.templates import ConcreteTemplate, infer_global
    from numba.extending import lower_builtin

    class Typing(ConcreteTemplate):  # type: ignore[misc]
        key = expect_short_loops
        cases = (types.none(),)

    def lower(context: Any, builder: Any, *_: Any) -> Any:
        builder.function.attributes.add("optsize")
        return context.get_dummy_value()

    infer_global(expect_short_loops, types.Function(Typing))
    lower_builtin(expect_short_loops)(lower)


before_compiling(_register)
