"""The native twin of Weka's AttributeSelectedClassifier."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from arfftools.core.fitted import State
from arfftools.core.scheme import CLASSIFIER, EVALUATOR, SEARCH
from arfftools.core.table import Table
from arfftools.formats.arff.weka_text import header_text
from arfftools.learners.meta.wrapper import ANY_DATA, WrapperModel, restored_members, within
from arfftools.learners.native import Fitter, NativeLearner, NativeModel
from arfftools.learners.resampling import resampled
from arfftools.learners.training import Bag, TrainingData
from arfftools.schemes.capabilities import Capabilities
from arfftools.schemes.options import nested, wrapped
from arfftools.selection.base import NativeEvaluator, NativeSearch
from arfftools.selection.native_engine import select_natively
from arfftools.selection.results import as_removed, with_class
from arfftools_native.arrays import Floats
from arfftools_native.weka.java_random import next_double, seeded


class AttributeSelectedClassifier(NativeLearner):
    """A classifier on the attributes that are chosen from its training rows, and from no others."""

    capabilities = ANY_DATA
    regressor_defaults = (("classifier", "IBk"),)
    examples = (
        '-E ReliefFAttributeEval -S "Ranker -N 2" -W IBk -- -K 3',
        "-E InfoGainAttributeEval -S Ranker -W OneR",
        '-E "WrapperSubsetEval -B NaiveBayes -F 2 -T -1" -S GreedyStepwise -W NaiveBayes',
    )

    evaluator: NativeEvaluator = nested("-E", EVALUATOR, "CfsSubsetEval", "The evaluator, with its options")
    search: NativeSearch = nested("-S", SEARCH, "BestFirst", "The search, with its options")
    classifier: NativeLearner = wrapped("-W", CLASSIFIER, "J48", "The classifier")

    def takes(self) -> Capabilities:
        judged = self.evaluator.takes()
        both = within(judged, [self.classifier])
        return replace(both, attributes=judged.attributes, weights="taken", fewest_rows=1)

    def fitter(self, data: TrainingData) -> Fitter:
        def fit(bag: Bag) -> AttributeSelectedModel:
            even, judged = _evened(bag), self.evaluator.takes()
            even_rows = data.table_of(even)
            shown = even_rows.replace(weights=None) if judged.weights == "refused" else even_rows
            found = select_natively(self.evaluator, self.search, shown)
            keeps_weights = even is not bag and self.classifier.takes().weka_takes_weights
            rows = data.table_of(bag) if keeps_weights else even_rows
            reduced = as_removed(rows, found.indices).replace(relation=_relation(rows, found.indices))
            inner = TrainingData(reduced, for_folds=data.for_folds)
            model = self.classifier.prepared(inner)(inner.bag())
            return AttributeSelectedModel(self, data.header, found.indices, found.text, model)

        return fit

    def restored(self, state: State) -> AttributeSelectedModel:
        chosen = state.array("chosen", np.intp, None).tolist()
        if len(set(chosen).intersection(state.header.feature_indices)) != len(chosen):
            raise ValueError("it has chosen attributes that it lacks")
        (model,) = restored_members(state.children, as_removed(state.header, chosen), 1)
        return AttributeSelectedModel(self, state.header, chosen, str(state.fields["text"]), model)


class AttributeSelectedModel(WrapperModel):
    """`chosen` are the positions of the attributes that its one member sees, and `text` says why."""

    learner: AttributeSelectedClassifier

    def __init__(
        self, learner: NativeLearner, header: Table, chosen: Sequence[int], text: str, base: NativeModel
    ) -> None:
        super().__init__(learner, header, [base])
        self.chosen, self.text = tuple(chosen), text

    def as_configured(self) -> NativeLearner:
        return replace(self.learner, classifier=self.members[0].as_configured())

    def describe(self) -> str:
        (base,) = self.members
        header = header_text(_relation(self.header, self.chosen), base.header.attributes)
        return (
            f"AttributeSelectedClassifier:\n\n{self.text}\n\nHeader of reduced data:\n{header}\n\n"
            f"Classifier Model\n{base.describe()}"
        )

    def outputs(self, table: Table) -> Floats:
        return self.members[0].outputs(as_removed(table, self.chosen))

    def state(self) -> State:
        arrays = {"chosen": np.array(self.chosen, np.intp)}
        return self.state_with(fields={"text": self.text}, arrays=arrays, children=self.members)


def _evened(bag: Bag) -> Bag:
    """Rows of equal weight, for an evaluator. If they must be drawn, no option changes the seed."""
    if (bag.weights == bag.weights[:1]).all():
        return bag
    random = seeded(1)
    for _ in range(10):  # Weka throws these away.
        next_double(random)
    return resampled(bag, random)


def _relation(header: Table, chosen: Sequence[int]) -> str:
    """The name that Weka's Remove gives the data, with runs of positions as ranges."""
    kept = enumerate(at + 1 for at in with_class(header, chosen))
    runs = [[at for _, at in run] for _, run in groupby(kept, lambda pair: pair[1] - pair[0])]
    ranges = ",".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"{header.relation}-weka.filters.unsupervised.attribute.Remove-V-R{ranges}"
