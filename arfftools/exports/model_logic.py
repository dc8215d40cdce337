"""The logic of each kind of fitted model that has one."""

from __future__ import annotations

import math

import numpy as np

from arfftools.core.learning import Model
from arfftools.core.table import Attribute
from arfftools.exports.logic import Check, Line, Outputs, RuleLogic, Split, Term, TreeLogic
from arfftools.filters.remove import Remove
from arfftools.learners.filtered import FilteredModel
from arfftools.learners.meta.filtered_classifier import FilteredClassifierModel
from arfftools.learners.rules.rule_model import Condition, RuleModel
from arfftools.learners.rules.zero_r import ZeroRModel
from arfftools.learners.trees.decision_stump import StumpModel
from arfftools.learners.trees.grown_tree import GrownTreeModel
from arfftools.learners.trees.m5p import M5PModel
from arfftools.learners.trees.tree_model import TreeModel
from arfftools_native.trees.flat import AT_MOST, BY_LABEL, EQUALS, LEAF


def logic_of(model: Model) -> TreeLogic | RuleLogic | None:
    """None for a model that is no native tree or list of rules, or whose filters change values."""
    scheme, target = model.scheme, model.header.class_attribute
    match model:
        case FilteredClassifierModel():
            return logic_of(model.filtered)
        case FilteredModel() if all(isinstance(step.filter, Remove) for step in model.steps):
            return logic_of(model.base)
        case TreeModel():
            return TreeLogic(scheme, target, _tree_nodes(model), isinstance(model, GrownTreeModel))
        case StumpModel():
            return TreeLogic(scheme, target, _stump_nodes(model))
        case M5PModel():
            return TreeLogic(scheme, target, _model_tree_nodes(model))
        case RuleModel():
            named = {attribute.name: attribute for attribute in model.header.attributes}
            rules = [
                ([_check(named[each.attribute], each) for each in rule.conditions], rule.probabilities)
                for rule in model.rules
            ]
            return RuleLogic(scheme, target, rules)
        case ZeroRModel():
            return RuleLogic(scheme, target, [([], tuple(model.answer.tolist()))])
    return None


def _check(attribute: Attribute, condition: Condition) -> Check:
    value, sign, share = condition.value, condition.operator, condition.if_missing
    if value is None or sign == "is missing":
        return Check(attribute, "in", (), share)
    if sign == "=" or sign == "!=":
        return Check(attribute, "in" if sign == "=" else "not in", (str(value),), share)
    return Check(attribute, sign, float(value), share)


def _tree_nodes(model: TreeModel) -> list[Split | Line | Outputs]:
    tree, shares = model.tree, model.tree.share.tolist()

    def split(node: int) -> Split:
        attribute, threshold = model.header.attributes[tree.feature[node]], float(tree.threshold[node])
        first, count = int(tree.first_child[node]), int(tree.branches[node])
        checks: list[Check]
        if tree.test[node] == BY_LABEL:
            checks = [Check(attribute, "in", (label,), 0) for label in attribute.labels]
        elif tree.test[node] == EQUALS:
            checks = _either_way(attribute, (attribute.labels[int(threshold)],))
        elif tree.test[node] != AT_MOST:
            checks = _ranges(attribute, _bin_edges(threshold, float(tree.span[node]), count))
        elif isinstance(model, GrownTreeModel):  # It keeps its `< t` as `<=` the number just below t.
            checks = _ranges(attribute, [math.nextafter(threshold, math.inf)])
        else:
            checks = _either_way(attribute, threshold)
        return Split(
            [check._replace(share=shares[child]) for child, check in enumerate(checks, first)], first
        )

    return [
        tuple(tree.output[node].tolist()) if test == LEAF else split(node)
        for node, test in enumerate(tree.test.tolist())
    ]


def _stump_nodes(model: StumpModel) -> list[Split | Line | Outputs]:
    column, point, outputs = model.stump
    attribute = model.header.attributes[column]
    checks = _either_way(attribute, (attribute.labels[int(point)],) if attribute.labels else float(point))
    return [Split([*checks, Check(attribute, "in", (), 1.0)], 1), *map(tuple, outputs.tolist())]


def _model_tree_nodes(model: M5PModel) -> list[Split | Line | Outputs]:
    inputs, tree = model.inputs, model.fitted.tree
    expansion, terms = inputs.expansion, []
    for column in inputs.columns:
        source = expansion.sources[column]
        attribute, labels = model.header.attributes[source], None
        if attribute.is_nominal:  # Its k-th column marks the labels that rank above k.
            ranks = inputs.ranks[expansion.arity[:source].sum() :][: len(attribute.labels)]
            marked = np.flatnonzero(ranks > column - expansion.starts[source])
            labels = tuple(attribute.labels[at] for at in marked)
        terms.append(Term(1.0, attribute, labels, float(inputs.fillers[column])))

    def node_at(node: int) -> Split | Line:
        if tree.test[node] == LEAF:
            *factors, constant = model.fitted.lines[int(tree.output[node, 0])].tolist()
            used = [term._replace(factor=by) for term, by in zip(terms, factors, strict=True) if by]
            return Line(used, constant)
        term, threshold = terms[tree.feature[node]], float(tree.threshold[node])
        above = float(term.filler > threshold)
        checks = _either_way(term.attribute, threshold if term.labels is None else term.labels)
        low, high = checks if term.labels is None else reversed(checks)
        return Split([low._replace(share=1 - above), high._replace(share=above)], int(tree.first_child[node]))

    return [node_at(node) for node in range(len(tree.test))]


def _either_way(attribute: Attribute, operand: float | tuple[str, ...]) -> list[Check]:
    if isinstance(operand, tuple):
        return [Check(attribute, "in", operand, 0.0), Check(attribute, "not in", operand, 0.0)]
    return [Check(attribute, "<=", operand, 0.0), Check(attribute, ">", operand, 0.0)]


def _ranges(attribute: Attribute, edges: list[float]) -> list[Check]:
    return [*(Check(attribute, "<", edge, 0.0) for edge in edges), Check(attribute, ">=", edges[-1], 0.0)]


def _bin_edges(low: float, span: float, bins: int) -> list[float]:
    """The least number in each bin but the first. Rounding may move it off `low + span * k / bins`."""

    def edge(place: int) -> float:
        below, above = low, math.nextafter(low + 2 * span, math.inf)
        while below < (middle := below / 2 + above / 2) < above:
            below, above = (below, middle) if (middle - low) * bins / span >= place else (middle, above)
        return above

    return [edge(place) for place in range(1, bins)]
