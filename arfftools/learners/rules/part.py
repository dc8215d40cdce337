"""The native twin of Weka's PART."""

from arfftools.core.errors import note
from arfftools.core.fitted import State
from arfftools.core.numbers import java_double, weka_number
from arfftools.core.progress import job
from arfftools.learners.native import Fitter, NativeLearner
from arfftools.learners.rules.rule_model import Condition, RuleListModel
from arfftools.learners.training import Bag, TrainingData
from arfftools.learners.trees.class_tree import counted_label
from arfftools.learners.trees.ranked_data import ranked_features
from arfftools.schemes.capabilities import Capabilities
from arfftools.schemes.options import switch, value
from arfftools_native.rules.part import Part
from arfftools_native.trees.c45 import C45Settings

_PRUNES = (lambda part: part.pruned, "-U does no pruning, so it takes no -C")


class PART(NativeLearner):
    """A list of rules, each the best leaf of a partial C4.5 tree of the rows that earlier rules leave."""

    capabilities = Capabilities(weights="as copies")
    takes_any_bag = False
    examples = ("-U", "-B -M 1", "-C 0.05 -M 4 -J", "-U -B -J -doNotMakeSplitPointActualValue -M 0", "-C 0.6")

    pruned: bool = switch("-U", "Do not prune", means=False)
    binary_splits: bool = switch("-B", "Test nominal attributes as one label against the rest")
    mdl_correction: bool = switch("-J", "No description-length correction for numeric tests", means=False)
    actual_thresholds: bool = switch(
        "-doNotMakeSplitPointActualValue", "Keep thresholds midway between values", means=False
    )
    confidence: float = value(
        "-C", 0.25, "Confidence for pruning; smaller prunes more", above=0, below=1, needs=_PRUNES
    )
    min_leaf: int = value("-M", 2, "The least weight that a rule must cover", at_least=0)

    def fitter(self, data: TrainingData) -> Fitter:
        if self.pruned and self.confidence > 0.5:
            note("With -C above 0.5, PART prunes by training errors alone, as Weka does.")
        settings = C45Settings(
            confidence=self.confidence,
            min_weight=self.min_leaf,
            pruned=self.pruned,
            binary=self.binary_splits,
            mdl_correction=self.mdl_correction,
            actual_thresholds=self.actual_thresholds,
        )
        part = Part(data.sample, data.shared(ranked_features), settings, printed=not data.for_folds)

        def fit(bag: Bag) -> PARTModel:
            rows = data.labelled(bag).rows
            with job("Covering the rows with rules", len(rows)) as advance:
                return PARTModel(self, data.header, part.fit(rows, advance))

        return fit

    def restored(self, state: State) -> "PARTModel":
        return PARTModel.from_state(self, state)


class PARTModel(RuleListModel):
    has_loose_ties = True

    learner: PART

    def describe(self) -> str:
        texts = [
            " AND\n".join(map(self._condition_text, rule.conditions))
            + f": {counted_label(rule.label, float(weight), float(errors))}\n\n"
            for rule, weight, errors in zip(self.rules, self.arrays.weight, self.arrays.errors, strict=True)
        ]
        return f"PART decision list\n{'-' * 18}\n\n{''.join(texts)}Number of Rules  : \t{len(texts)}\n"

    def _condition_text(self, condition: Condition) -> str:
        if isinstance(shown := condition.value, float):
            shown = java_double(shown) if self.learner.binary_splits else weka_number(shown, 6)
        return f"{condition.attribute} {condition.operator} {shown}"
