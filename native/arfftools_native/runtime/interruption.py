"""Letting Ctrl-C into a long kernel, so that it need not be cut into calls that each return quickly.

Use this in kernels that allocate nothing: numba does not free arrays when an exception passes through.
"""

from typing import Any

import numpy as np

from arfftools_native.arrays import Indices
from arfftools_native.runtime.allocation_free import inlined
from arfftools_native.runtime.jit import before_compiling
from arfftools_native.runtime.threads import stop_if_abandoned

_WORK_BETWEEN_CHECKS = 50_000_000


def work_meter() -> Indices:
    """What `spend` counts in."""
    return np.zeros(1, np.intp)


@inlined
def spend(meter: Indices, work: int) -> None:
    """Count `work`, in operations of up to a few nanoseconds. Every so often, Ctrl-C gets its chance."""
    meter[0] += work
    if meter[0] > _WORK_BETWEEN_CHECKS:
        meter[0] = 0
        visit_python()


def visit_python() -> None:
    """Running any Python code lets the main thread handle its signals. Other threads look for themselves."""
    stop_if_abandoned()


def _register() -> None:
    from numba import types
    from numba.core import cgutils
    from numba.core.typing.templates import ConcreteTemplate, infer_global
    from numba.extending import lower_builtin

    class Typing(ConcreteTemplate):  # type: ignore[misc]
        key, cases = visit_python, (types.none(),)

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        python = context.get_python_api(builder)
        lock = python.gil_ensure()
        module = python.import_module(context.insert_const_string(builder.module, __name__))
        has_raised = cgutils.alloca_once_value(builder, cgutils.true_bit)
        with builder.if_then(cgutils.is_not_null(builder, module)):
            result = python.call_method(module, visit_python.__name__)
            builder.store(cgutils.is_null(builder, result), has_raised)
            python.decref(result)
            python.decref(module)
        python.gil_release(lock)
        with builder.if_then(builder.load(has_raised), likely=False):
            context.call_conv.return_exc(builder)
        return context.get_dummy_value()

    infer_global(visit_python, types.Function(Typing))
    lower_builtin(visit_python)(lower)


before_compiling(_register)
