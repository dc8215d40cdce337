"""The native twin of Weka's FilteredClassifier."""

from __future__ import annotations

from dataclasses import replace

from arfftools.core.fitted import State
from arfftools.core.scheme import CLASSIFIER, FILTER, NotNativeError
from arfftools.core.table import Table
from arfftools.filters.base import FittedFilter, NativeFilter
from arfftools.formats.arff.weka_text import header_text
from arfftools.learners.filtered import FilteredModel, check_class_survives
from arfftools.learners.meta.wrapper import ANY_DATA, OneMemberModel, must_resample, restored_members, within
from arfftools.learners.native import Fitter, NativeLearner, NativeModel
from arfftools.learners.resampling import data_generator, resampled
from arfftools.learners.training import Bag, TrainingData
from arfftools.schemes.capabilities import Capabilities
from arfftools.schemes.options import nested, value, wrapped
from arfftools.schemes.storage import restore
from arfftools_native.arrays import Floats
from arfftools_native.weka.java_random import seed_draw


class FilteredClassifier(NativeLearner):
    """A classifier behind a filter, which is fitted on the training rows and on no others."""

    capabilities = ANY_DATA
    is_seeded = True
    regressor_defaults = (("filter", "Standardize"), ("classifier", "IBk"))
    examples = (
        '-F "Discretize -B 4" -W NaiveBayes',
        "-F ReplaceMissingValues -S 3 -W OneR -- -B 2",
        '-F "Resample -Z 80" -W IBk -- -K 3',
        '-F Randomize -W FilteredClassifier -- -F "Resample -Z 150" -W OneR',
    )

    filter: NativeFilter = nested("-F", FILTER, "supervised.Discretize", "The filter, with its options")
    seed: int = value("-S", 1, "The seed, which replaces those of the filter and the classifier")
    classifier: NativeLearner = wrapped("-W", CLASSIFIER, "J48", "The classifier")

    def takes(self) -> Capabilities:
        before = self.filter.capabilities
        return replace(
            within(ANY_DATA, [self.classifier]),
            attributes=before.attributes,
            negative_values=before.negative_values,
            missing_values=before.missing_values,
            weka_takes_unlabelled=before.weka_takes_unlabelled,
        )

    def fitter(self, data: TrainingData) -> Fitter:
        if self.stand_in and self.filter.differs_from_weka:
            raise NotNativeError(self.filter.differs_from_weka)
        _refuse_attribute_weights(data.header)

        def fit(bag: Bag) -> FilteredClassifierModel:
            # Each of the four steps that needs random numbers takes them from this one generator.
            random = data_generator(data, bag.rows, bag.seed_or(self.seed))
            if must_resample(self.filter.capabilities, bag):
                bag = resampled(bag, random)
            seeded = self.filter.with_seed(seed_draw(random)) if self.filter.is_seeded else self.filter
            step = seeded.fit(data.table_of(bag))
            check_class_survives(seeded, data.header, step.output)
            _refuse_attribute_weights(step.output)
            named = step.output.replace(relation=seeded.as_run(data.header, step.learned)[1])
            filtered = TrainingData(named, for_folds=data.for_folds)
            bag, member = filtered.bag(), self.classifier
            if must_resample(member.takes(), bag):
                bag = resampled(bag, random)
            member = member.with_seed(seed_draw(random)) if member.is_seeded else member
            model = member.prepared(filtered)(bag)
            return FilteredClassifierModel(self, data.header, step.without_rows(), model)

        return fit

    def restored(self, state: State) -> FilteredClassifierModel:
        step = restore(state.children[0], FittedFilter)
        if not isinstance(step.filter, NativeFilter):
            raise ValueError("its filter is not native")
        (model,) = restored_members(state.children[1:], state.children[1].header, 1)
        return FilteredClassifierModel(self, state.header, step, model)


class FilteredClassifierModel(OneMemberModel):
    """`filtered` holds the fitted filter and the classifier, as it does for the command line's -F."""

    learner: FilteredClassifier

    def __init__(self, learner: NativeLearner, header: Table, step: FittedFilter, base: NativeModel) -> None:
        super().__init__(learner, header, [base])
        self.filtered = FilteredModel(header, [step], base)

    @property
    def unneeded(self) -> list[str]:
        return self.filtered.unneeded

    def as_configured(self) -> FilteredClassifier:
        return replace(self.learner, filter=self._as_run()[0], classifier=self.members[0].as_configured())

    def describe(self) -> str:
        used, base = self.as_configured(), self.members[0]
        header = header_text(self._as_run()[1], base.header.attributes)
        return (
            f"FilteredClassifier using {used.classifier.weka_command()} on data filtered through "
            f"{used.filter.weka_command()}\n\nFiltered Header\n{header}\n\n"
            f"Classifier Model\n{base.describe()}"
        )

    def outputs(self, table: Table) -> Floats:
        return self.filtered.outputs(table)

    def state(self) -> State:
        return self.state_with(children=[*self.filtered.steps, *self.members])

    def _as_run(self) -> tuple[NativeFilter, str]:
        (step,) = self.filtered.steps
        assert isinstance(step.filter, NativeFilter)
        return step.filter.as_run(self.header, step.learned)


def _refuse_attribute_weights(table: Table) -> None:
    if len({table.attributes[at].weight for at in table.feature_indices}) > 1:
        raise NotNativeError(
            "the native FilteredClassifier does not draw attributes by their weights",
            hint="use --engine weka",
        )
