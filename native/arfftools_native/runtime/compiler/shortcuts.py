"""`int`, `min` and `max` of numbers, for which numba would compile a whole function for each set of types."""

import functools
import operator
from collections.abc import Callable
from typing import Any

from numba import types
from numba.core.typing import signature

_NUMBERS = (types.Integer, types.Float, types.Boolean)


def quick_signature(function: Any, kinds: tuple[Any, ...], unify: Callable[..., Any]) -> Any:
    """The type of such a call, or None for any other."""
    if function in (int, min, max) and all(isinstance(kind, _NUMBERS) for kind in kinds):
        kinds = tuple(map(types.unliteral, kinds))
        if function is int and len(kinds) == 1:
            return signature(kinds[0] if isinstance(kinds[0], types.Integer) else types.intp, *kinds)
        if function is not int and len(kinds) > 1:
            return signature(unify(*kinds), *kinds)
    return None


def shortcut(function: Any, call: Any) -> Callable[[Any, Any, Any, Any], Any] | None:
    """What emits `function` for the signature `call`, or None to leave it to numba.

    As numba's own do, it takes a context, a builder, the signature and the values of the arguments.
    """
    if not quick_signature(function, call.args, lambda *_: call.return_type):
        return None
    if function is int:
        return _convert
    return functools.partial(_choose, operator.lt if function is min else operator.gt)


def _convert(context: Any, builder: Any, call: Any, values: Any) -> Any:
    return context.cast(builder, values[0], call.args[0], call.return_type)


def _choose(is_better: Any, context: Any, builder: Any, call: Any, values: Any) -> Any:
    best, best_kind = values[0], call.args[0]
    for value, kind in zip(values[1:], call.args[1:], strict=True):
        both = context.typing_context.unify_types(best_kind, kind)
        pair = context.cast(builder, value, kind, both), context.cast(builder, best, best_kind, both)
        wins = context.get_function(is_better, signature(types.boolean, both, both))(builder, pair)
        best, best_kind = builder.select(wins, *pair), both
    return best
