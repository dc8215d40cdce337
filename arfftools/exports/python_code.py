"""A model as a Python module: its tree or rules as a table, and the short loop that follows them.

Nested `if`s would stop at 100 levels, and could not send a row with a missing value down several branches.
"""

import math

from arfftools.exports.logic import Check, Line, Outputs, RuleLogic, Split, TreeLogic
from arfftools.exports.templating import filled
from arfftools_native.weka.tolerance import TOLERANCE


def python_code(logic: TreeLogic | RuleLogic) -> str:
    if isinstance(logic, TreeLogic):
        entries = [f"{number}: {_node(node)}" for number, node in enumerate(logic.nodes)]
    else:
        entries = [
            f"({_listed(list(map(_check, checks)))}, {_node(outputs)})" for checks, outputs in logic.rules
        ]
    return filled(
        "model.py.jinja",
        scheme=repr(logic.scheme),
        target=repr(logic.target.name),
        labels=repr(list(logic.target.labels)),
        is_nominal=logic.target.is_nominal,
        predicts_dates=logic.target.type == "date",
        attributes={
            repr(a.name): repr(list(a.labels) if a.is_nominal else a.type) for a in logic.attributes()
        },
        has_dates=any(attribute.type == "date" for attribute in logic.attributes()),
        entries=entries,
        is_tree=isinstance(logic, TreeLogic),
        has_lines=isinstance(logic, TreeLogic) and any(isinstance(node, Line) for node in logic.nodes),
        scales_totals=isinstance(logic, TreeLogic) and logic.scales_totals,
        tolerance=TOLERANCE,
    )


def _node(node: Split | Line | Outputs) -> str:
    match node:
        case Split():
            children = enumerate(node.checks, node.first_child)
            return _listed([f"({_check(check)}, {child})" for child, check in children])
        case Line():
            terms = [
                f"({_number(term.factor)}, {term.attribute.name!r}, {term.labels!r}, {_number(term.filler)})"
                for term in node.terms
            ]
            return f"Line({_listed(terms)}, {_number(node.constant)})"
    return f"Answer([{', '.join(map(_number, node))}])"


def _check(check: Check) -> str:
    operand = repr(list(check.operand)) if isinstance(check.operand, tuple) else _number(check.operand)
    return f"Test({check.attribute.name!r}, {check.operator!r}, {operand}, {_number(check.share)})"


def _listed(items: list[str]) -> str:
    return "".join(["[", *(f"\n        {item}," for item in items), "\n    ]"]) if items else "[]"


def _number(value: float) -> str:
    return repr(float(value)) if math.isfinite(value) else f"float('{value}')"
