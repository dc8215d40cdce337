"""A model as one SQL query.

A CASE expression answers the rows that go one way. Those that a missing value divides among several branches
or rules are left to a recursive query, which follows a table of the same tests.
"""

import math
from collections.abc import Iterator

from arfftools.core.errors import DataError
from arfftools.core.table import Attribute
from arfftools.exports.logic import Check, Line, Outputs, RuleLogic, Split, Term, TreeLogic
from arfftools.exports.sql_text import among, chained, column, condition, number, quoted, rows, value_of
from arfftools.exports.templating import filled
from arfftools_native.weka.tolerance import TOLERANCE


def sql_code(logic: TreeLogic | RuleLogic, table: str) -> str:
    attributes = logic.attributes()
    _refuse_namesakes(attributes)
    is_tree = isinstance(logic, TreeLogic)
    return filled(
        "model.sql.jinja",
        scheme=ascii(logic.scheme),
        target=ascii(logic.target.name),
        table=quoted(table, '"'),
        is_tree=is_tree,
        is_nominal=logic.target.is_nominal,
        has_dates=any(each.type == "date" for each in [*attributes, logic.target]),
        misfits=list(map(_misfit, attributes)),
        cases=list(_tree_cases(logic) if isinstance(logic, TreeLogic) else _rule_cases(logic)),
        divided=_divided(logic, attributes) if logic.divides_rows else None,
        tolerance=number(TOLERANCE),
    )


def _refuse_namesakes(attributes: list[Attribute]) -> None:
    seen: dict[bytes, str] = {}
    for name in (attribute.name for attribute in attributes):
        if (other := seen.setdefault(name.encode().lower(), name)) != name:
            raise DataError(
                f"SQL cannot tell the attributes {other!r} and {name!r} apart",
                hint="rename one and fit the model again, or export to .py",
            )


def _misfit(attribute: Attribute) -> str:
    if attribute.is_nominal:
        return among(attribute, attribute.labels, negated=True)
    return f"{value_of(attribute)} <> {column(attribute)}"


def _rule_cases(logic: RuleLogic) -> Iterator[str]:
    if logic.divides_rows:
        yield from (f"WHEN {column(each)} IS NULL THEN NULL" for each in logic.attributes())
    for checks, outputs in logic.rules:
        passes = chained(" AND ", map(condition, checks)) or "1 = 1"
        yield f"WHEN {passes} THEN {_answer(outputs, logic.target)}"


def _tree_cases(logic: TreeLogic) -> Iterator[str]:
    """A node's largest branch goes on in the same CASE, so a million leaves nest no deeper than 20."""
    nodes, sizes = logic.nodes, [1] * len(logic.nodes)
    for at in reversed(range(len(nodes))):
        if isinstance(split := nodes[at], Split):
            sizes[at] += sum(sizes[split.first_child : split.first_child + len(split.checks)])

    def cases(at: int, indent: str, known: set[str]) -> Iterator[str]:
        while isinstance(node := nodes[at], Split):
            children = range(node.first_child, node.first_child + len(node.checks))
            at = max(reversed(children), key=sizes.__getitem__)
            tested = column(node.checks[0].attribute)
            if tested not in known and all(check.share != 1 for check in node.checks):
                known = known | {tested}
                yield f"{indent}WHEN {tested} IS NULL THEN NULL"
            for child, check in zip(children, node.checks, strict=True):
                if child == at:
                    continue
                passes, below = condition(check), nodes[child]
                if child > at and check.operator == "<":  # Ranges count on those before them being ruled out.
                    start = node.checks[at - node.first_child]._replace(operator=">=", share=check.share)
                    passes = f"{condition(start)} AND {passes}"
                if isinstance(below, Split):
                    yield f"{indent}WHEN {passes} THEN CASE"
                    yield from cases(child, f"{indent}  ", known)
                    yield f"{indent}END"
                else:
                    yield f"{indent}WHEN {passes} THEN {_answer(below, logic.target)}"
        yield f"{indent}{'ELSE' if at else 'WHEN 1 = 1 THEN'} {_answer(node, logic.target)}"

    return cases(0, "", set())


def _answer(leaf: Line | Outputs, target: Attribute) -> str:
    if isinstance(leaf, Line):
        return chained(" + ", [*map(_term, leaf.terms), number(leaf.constant)])
    if not target.is_nominal:
        return number(leaf[0])
    return quoted(target.labels[leaf.index(max(leaf))]) if max(leaf) > 0 else "NULL"


def _term(term: Term) -> str:
    value = value_of(term.attribute)
    if term.labels is not None:
        value = f"CAST({among(term.attribute, term.labels)} AS INTEGER)"
    return f"{number(term.factor)} * COALESCE({value}, {number(term.filler)})"


def _divided(logic: TreeLogic | RuleLogic, attributes: list[Attribute]) -> dict[str, str]:
    """The tables that the recursive query follows. In them, a label is its position."""
    places = {attribute.name: place for place, attribute in enumerate(attributes)}
    steps: list[str] = []
    leaves: list[tuple[int, Outputs]] = []

    def add_step(here: int, onward: int, check: Check, before: Check | None = None) -> None:
        low, high = _span(check, before)
        inside = int(check.operator != "not in")
        place, share = places[check.attribute.name], number(check.share)
        steps.append(f"({here}, {onward}, {place}, {number(low)}, {number(high)}, {inside}, {share})")

    if isinstance(logic, TreeLogic):
        for at, node in enumerate(logic.nodes):
            if isinstance(node, Split):
                for branch, check in enumerate(node.checks):
                    add_step(
                        at, node.first_child + branch, check, node.checks[branch - 1] if branch else None
                    )
            elif isinstance(node, tuple):
                leaves.append((at, node))
    else:
        for checks, outputs in logic.rules:
            end = len(steps) + len(checks)
            for check in checks:
                add_step(len(steps), end + 1, check)
            steps.append(f"({end}, {end + 1}, NULL, NULL, NULL, NULL, 1e0)")
            leaves.append((end, outputs))
    labels = list(map(quoted, logic.target.labels)) or ["NULL"]
    answers = [
        f"({at}, {label}, {number(output)})"
        for at, outputs in leaves
        for label, output in zip(labels, outputs, strict=True)
        if output != 0 or not logic.target.is_nominal
    ]
    value = " ".join(f"WHEN {place} THEN {_code(each)}" for place, each in enumerate(attributes))
    return {"steps": rows(steps), "answers": rows(answers), "value": f"CASE step.attribute {value} END"}


def _span(check: Check, before: Check | None) -> tuple[float, float]:
    """The least and the greatest value that goes this way, and not the way `before`."""
    if isinstance(operand := check.operand, tuple):
        return (check.attribute.label_index[operand[0]],) * 2
    start = before.operand if before and isinstance(before.operand, float) else -math.inf
    return {
        "<": (start, math.nextafter(operand, -math.inf)),
        "<=": (-math.inf, operand),
        ">": (math.nextafter(operand, math.inf), math.inf),
        ">=": (operand, math.inf),
    }[check.operator]


def _code(attribute: Attribute) -> str:
    if not attribute.is_nominal:
        return value_of(attribute)
    positions = " ".join(f"WHEN {quoted(label)} THEN {at}" for at, label in enumerate(attribute.labels))
    return f"CASE {column(attribute)} {positions} END"
