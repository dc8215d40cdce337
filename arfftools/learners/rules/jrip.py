"""The native twin of Weka's JRip."""

from arfftools.core.errors import UsageError
from arfftools.core.fitted import State
from arfftools.core.numbers import java_double, weka_number
from arfftools.core.progress import job
from arfftools.learners.native import Fitter, NativeLearner
from arfftools.learners.resampling import data_generator
from arfftools.learners.rules.rule_model import Condition, RuleListModel
from arfftools.learners.training import Bag, TrainingData
from arfftools.learners.trees.ranked_data import ranked_features, too_few_rows
from arfftools.schemes.options import switch, value
from arfftools_native.rules.ripper import Ripper, RipperSettings


class JRip(NativeLearner):
    """RIPPER: a short list of rules for the rarer classes, and the commonest class for all other rows."""

    examples = ("-F 2 -N 1 -S 7", "-O 0", "-P -N 0.5", "-F 5 -O 4 -N 0 -E")

    folds: int = value("-F", 3, "One of this many folds prunes each rule, and the others grow it", at_least=1)
    min_weight: float = value("-N", 2.0, "The least weight of its own class that a rule must cover")
    optimizations: int = value("-O", 2, "The passes that revise or replace each rule", at_least=0)
    seed: int = value("-S", 1, "The seed of the folds")
    prints_steps: bool = switch("-D", "Weka's debugging output, which is not shown", inert=True)
    checks_error_rate: bool = switch("-E", "Keep rules that are wrong half the time or more", means=False)
    pruned: bool = switch("-P", "Do not prune or optimise", means=False)

    def check(self) -> None:
        if self.pruned and self.folds < 2:
            raise UsageError("JRip -F 1 leaves no rows to grow rules on", hint="raise -F, or add -P")

    def fitter(self, data: TrainingData) -> Fitter:
        settings = RipperSettings(
            folds=self.folds if self.pruned else 1,
            min_weight=self.min_weight,
            optimizations=self.optimizations,
            checks_errors=self.checks_error_rate,
        )
        ripper = Ripper(data.sample, data.shared(ranked_features), settings)

        def fit(bag: Bag) -> JRipModel:
            if len(bag := data.labelled(bag)) < self.folds:
                raise too_few_rows(f"JRip -F {self.folds}", self.folds, len(bag))
            random = data_generator(data, bag.rows, self.seed)
            with job("Learning each class's rules", (data.sample.classes - 1) * settings.passes) as advance:
                return JRipModel(self, data.header, ripper.fit(bag.rows, bag.weights, random, advance))

        return fit

    def restored(self, state: State) -> "JRipModel":
        return JRipModel.from_state(self, state)


class JRipModel(RuleListModel):
    def describe(self) -> str:
        target, lines = self.header.class_attribute.name, []
        for rule, weight, errors in zip(self.rules, self.arrays.weight, self.arrays.errors, strict=True):
            tests = " and ".join(map(_condition_text, rule.conditions))
            lines.append(f"{tests} => {target}={rule.label} ({java_double(weight)}/{java_double(errors)})\n")
        return f"JRIP rules:\n{'=' * 11}\n\n{''.join(lines)}\nNumber of Rules : {len(lines)}\n"


def _condition_text(condition: Condition) -> str:
    shown = weka_number(condition.value, 6) if isinstance(condition.value, float) else condition.value
    return f"({condition.attribute} {condition.operator} {shown})"
