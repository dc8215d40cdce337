"""What fitted rule learners share: their rules as plain data, and for lists of rules one predictor."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import dataclass
from functools import partial
from typing import Literal, Self

import numpy as np

from arfftools.core.fitted import State
from arfftools.core.table import Table
from arfftools.learners.native import NativeLearner, NativeModel, in_dense_blocks
from arfftools.learners.training import columns_of
from arfftools_native.arrays import Floats
from arfftools_native.rules.rule_list import ABOVE, AT_LEAST, AT_MOST, EQUAL, UNEQUAL, RuleList, predict

Operator = Literal["=", "!=", "<", "<=", ">", ">=", "is missing"]

_OPERATORS: dict[int, Operator] = {EQUAL: "=", UNEQUAL: "!=", AT_MOST: "<=", ABOVE: ">", AT_LEAST: ">="}


@dataclass(frozen=True)
class Condition:
    """One test of a rule.

    `value` is a label, or a number (for a date, milliseconds since 1970), or None for "is missing". A row
    that lacks the attribute passes to the degree `if_missing`, from 0 to 1.
    """

    attribute: str
    operator: Operator
    value: str | float | None
    if_missing: float = 0.0


@dataclass(frozen=True)
class Rule:
    """If a row passes all the `conditions`, it gets these `probabilities`, one for each label.

    `label` is the class that the model's text names. A row that passes only in part gets that part of the
    probabilities, and the rest of it goes on to the later rules.
    """

    conditions: tuple[Condition, ...]
    label: str
    probabilities: tuple[float, ...]


class RuleModel(NativeModel):
    """A model that is an ordered list of rules."""

    @property
    @abstractmethod
    def rules(self) -> list[Rule]:
        """The rules, in the order in which they are tried. Between them they take every row."""


class RuleListModel(RuleModel):
    """`arrays` holds the rules as kernels take them. Its features are positions in the header."""

    def __init__(self, learner: NativeLearner, header: Table, arrays: RuleList) -> None:
        super().__init__(learner, header)
        self.arrays = arrays

    @property
    def rules(self) -> list[Rule]:
        arrays, conditions = self.arrays, []
        for feature, comparison, value, share in zip(*(each.tolist() for each in arrays[:4]), strict=True):
            attribute = self.header.attributes[feature]
            shown = attribute.labels[int(value)] if attribute.is_nominal else value
            conditions.append(Condition(attribute.name, _OPERATORS[comparison], shown, share))
        labels, ends = self.header.class_attribute.labels, arrays.ends.tolist()
        return [
            Rule(tuple(conditions[start:stop]), labels[label], tuple(output))
            for start, stop, label, output in zip(
                [0, *ends], ends, arrays.label, arrays.output.tolist(), strict=False
            )
        ]

    def outputs(self, table: Table) -> Floats:
        return in_dense_blocks(partial(predict, self.arrays), table)

    def state(self) -> State:
        return self.state_with(arrays=self.arrays._asdict())

    @classmethod
    def from_state(cls, learner: NativeLearner, state: State) -> Self:
        (arity, features), classes = columns_of(state.header), len(state.header.class_attribute.labels)
        tests, rules = (len(state.array(name, np.intp, None)) for name in ("feature", "ends"))
        found = (
            *(state.array(name, np.intp, tests) for name in ("feature", "comparison")),
            *(state.array(name, np.float64, tests) for name in ("value", "share")),
            state.array("ends", np.intp, rules),
            state.array("output", np.float64, rules, classes),
            state.array("label", np.intp, rules),
            *(state.array(name, np.float64, rules) for name in ("weight", "errors")),
        )
        arrays = RuleList._make(found)
        if not (
            np.isin(arrays.feature, features).all()
            and np.isin(arrays.comparison, list(_OPERATORS)).all()
            and np.all(
                ((labels := arity[arrays.feature]) == 0) | ((arrays.value >= 0) & (arrays.value < labels))
            )
            and np.all(np.diff(arrays.ends, prepend=0, append=tests) >= 0)
            and np.all((arrays.label >= 0) & (arrays.label < classes))
            and all(
                np.isfinite(each).all()
                for each in (arrays.share, arrays.output, arrays.weight, arrays.errors)
            )
        ):
            raise ValueError("the rules do not fit their attributes")
        return cls(learner, state.header, arrays)
