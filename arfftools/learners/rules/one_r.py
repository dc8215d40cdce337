"""The native twin of Weka's OneR."""

from __future__ import annotations

import numpy as np

from arfftools.core.errors import DataError
from arfftools.core.fitted import State
from arfftools.core.numbers import java_double
from arfftools.core.table import Table
from arfftools.learners.native import Fitter, NativeLearner
from arfftools.learners.rules.rule_model import Condition, Rule, RuleModel
from arfftools.learners.training import Bag, TrainingData
from arfftools.learners.trees.ranked_data import ranked_columns
from arfftools.schemes.capabilities import Capabilities
from arfftools.schemes.options import value
from arfftools_native.arrays import Floats
from arfftools_native.rules.one_rule import OneRule, one_rule


class OneR(NativeLearner):
    """Rules on the one attribute that predicts best."""

    capabilities = Capabilities(weights="refused", fewest_rows=1)
    scores_poorly = True
    cells_worth_threads = 200_000
    examples = ("-B 1", "-B 20")

    min_bucket: int = value("-B", 6, "The fewest rows of its own class in a range of numbers")

    def fitter(self, data: TrainingData) -> Fitter:
        sample, columns = data.sample, ranked_columns(self.name(), data)

        def fit(bag: Bag) -> OneRModel:
            rows = data.labelled(bag).rows
            rule = one_rule(
                columns, rows.astype(np.uint32), sample.labels[rows], sample.classes, self.min_bucket
            )
            if rule is None:
                raise DataError("OneR needs an attribute with a value, but all are missing", hint="use ZeroR")
            rule = rule._replace(feature=int(sample.features[rule.feature]))
            return OneRModel(self, data.header, rule, len(rows))

        return fit

    def restored(self, state: State) -> OneRModel:
        header = state.header
        feature, correct, rows = (int(state.fields[name]) for name in ("feature", "correct", "rows"))
        cuts, classes = state.array("cuts", np.float64, None), len(header.class_attribute.labels)
        labels = state.array("labels", np.intp, 1 + (len(header.attributes[feature].labels) or len(cuts) + 1))
        if (
            feature not in header.feature_indices
            or labels[:-1].min() < 0
            or np.any((labels < -1) | (labels >= classes))
        ):
            raise ValueError("the rule does not fit its attributes")
        return OneRModel(self, header, OneRule(feature, cuts, labels, correct), rows)


class OneRModel(RuleModel):
    def __init__(self, learner: NativeLearner, header: Table, rule: OneRule, rows: int) -> None:
        super().__init__(learner, header)
        self._rule, self._rows, self._attribute = rule, rows, header.attributes[rule.feature]

    @property
    def rules(self) -> list[Rule]:
        name, labels = self._attribute.name, self.header.class_attribute.labels
        if self._attribute.is_nominal:
            tests = [(Condition(name, "=", label),) for label in self._attribute.labels]
        else:
            tests = [(Condition(name, "<", cut),) for cut in self._rule.cuts.tolist()]
        *known, missing = np.maximum(self._rule.labels, 0).tolist()
        pairs = [
            ((Condition(name, "is missing", None, 1.0),), missing),
            *zip([*tests, ()], known, strict=False),
        ]
        return [
            Rule(conditions, labels[label], tuple(float(at == label) for at in range(len(labels))))
            for conditions, label in pairs
        ]

    def describe(self) -> str:
        cuts = list(map(java_double, self._rule.cuts))
        ranges = [*(f"< {cut}" for cut in cuts), f">= {cuts[-1]}" if cuts else "not ?"]
        labels = self.header.class_attribute.labels
        lines = [
            f"\t{text}\t-> {labels[label]}\n"
            for text, label in zip([*(self._attribute.labels or ranges), "?"], self._rule.labels, strict=True)
            if label >= 0
        ]
        score = f"({self._rule.correct}/{self._rows} instances correct)"
        return f"{self._attribute.name}:\n{''.join(lines)}{score}\n"

    def outputs(self, table: Table) -> Floats:
        rule, cells = self._rule, table.column(self._rule.feature)
        places = cells if self._attribute.is_nominal else rule.cuts.searchsorted(cells, side="right")
        labels = rule.labels[np.where(np.isnan(cells), -1, places).astype(np.intp)]
        outputs = np.zeros((len(table), len(self.header.class_attribute.labels)))
        outputs[np.arange(len(table)), np.maximum(labels, 0)] = 1
        return outputs

    def state(self) -> State:
        fields = {"feature": self._rule.feature, "correct": int(self._rule.correct), "rows": self._rows}
        return self.state_with(fields=fields, arrays={"cuts": self._rule.cuts, "labels": self._rule.labels})
