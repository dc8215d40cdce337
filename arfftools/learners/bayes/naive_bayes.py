"""The native twin of Weka's NaiveBayes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from arfftools.core.fitted import State
from arfftools.core.table import Table
from arfftools.learners.bayes.naive_bayes_text import naive_bayes_text
from arfftools.learners.native import Fitter, NativeLearner, NativeModel, in_dense_blocks
from arfftools.learners.training import Bag, TrainingData, columns_of
from arfftools.schemes.capabilities import Capabilities, too_large
from arfftools.schemes.options import one_switch_of
from arfftools_native.arrays import Floats, Indices
from arfftools_native.bayes.naive_bayes_fit import Estimates, Estimator
from arfftools_native.bayes.naive_bayes_predict import class_probabilities
from arfftools_native.sample import label_offsets

Cuts = Mapping[int, Floats]
_Powers = tuple[Indices, Floats]


class NaiveBayesModel(NativeModel):
    """`cuts` are those of each numeric attribute under -D, and otherwise empty."""

    def __init__(
        self, learner: NativeLearner, header: Table, estimates: Estimates, cuts: Cuts, powers: _Powers
    ) -> None:
        super().__init__(learner, header)
        self._estimates, self._cuts, self._powers = estimates, cuts, powers

    def describe(self) -> str:
        return naive_bayes_text(_binned(self.header, self._cuts), self._estimates)

    def outputs(self, table: Table) -> Floats:
        predict = partial(class_probabilities, self._estimates, *self._powers)
        return in_dense_blocks(predict, _binned(table, self._cuts))

    def state(self) -> State:
        cuts = {f"cuts{column}": points for column, points in self._cuts.items()}
        return self.state_with(
            fields={"discretised": list(self._cuts)}, arrays=self._estimates._asdict() | cuts
        )

    @classmethod
    def from_state(cls, learner: NativeLearner, state: State) -> NaiveBayesModel:
        header = state.header
        (arity, features), classes = columns_of(header), len(header.class_attribute.labels)
        binned = [at for at in features.tolist() if not arity[at] and at in state.fields["discretised"]]
        cuts = {at: state.array(f"cuts{at}", np.float64, None) for at in binned}
        offsets, columns = label_offsets(_with_bins(arity, cuts), features), len(arity)
        kernels = len(state.arrays["kernel_means"])
        shapes = {
            "prior": (classes,),
            "label_counts": (offsets[-1], classes),
            **dict.fromkeys(("precision", "low", "high"), (columns,)),
            **dict.fromkeys(("weight", "mean", "deviation"), (columns, classes)),
            **dict.fromkeys(("kernel_means", "kernel_weights"), (kernels,)),
        }
        numbers = {name: state.array(name, np.float64, *shape) for name, shape in shapes.items()}
        starts = state.array("kernel_starts", np.intp, None)
        if not (
            classes
            and all(np.isfinite(array).all() for array in numbers.values())
            and min(numbers["precision"].min(), numbers["deviation"].min(), numbers["prior"].min()) > 0
            and len(starts) in (0, columns * classes + 1)
            and np.all(np.diff(starts, prepend=0, append=kernels) >= 0)
        ):
            raise ValueError("its estimates are impossible")
        estimates = Estimates(offsets=offsets, kernel_starts=starts, **numbers)
        return cls(learner, header, estimates, cuts, _powers_of(header))


class NaiveBayes(NativeLearner):
    """Bayes' rule, with the attributes taken to be independent within each class."""

    capabilities = Capabilities(attributes=("nominal", "numeric"), weights="as copies", sparse=True)
    takes_any_bag = False
    cells_worth_threads = 100_000
    examples = ("-K", "-D")

    numeric: str = one_switch_of(
        {"-K": "kernel", "-D": "discretize"},
        "normal",
        "Model numbers by a kernel density (-K) or by supervised bins (-D), not by a normal distribution",
        last=True,
    )

    def restored(self, state: State) -> NaiveBayesModel:
        return NaiveBayesModel.from_state(self, state)

    def fitter(self, data: TrainingData) -> Fitter:
        header, powers = data.header, _powers_of(data.header)
        prepare = partial(Estimator, kernels=self.numeric == "kernel", for_printing=not data.for_folds)
        shared = None if self.numeric == "discretize" else prepare(data.lean_sample)

        def fit(bag: Bag) -> NaiveBayesModel:
            bag, cuts = data.labelled(bag), dict[int, Floats]()
            with np.errstate(all="ignore"):
                if shared:
                    estimates = shared.fit(bag.rows)
                else:
                    cuts = _cuts(train := data.table_of(bag))
                    estimates = prepare(TrainingData(_binned(train, cuts)).lean_sample).fit(
                        np.arange(len(bag))
                    )
            if not (usable := np.isfinite(estimates.mean + estimates.deviation).all(axis=1)).all():
                raise too_large("NaiveBayes", header.attributes[usable.argmin()])
            return NaiveBayesModel(self, header, estimates, cuts, powers)

        return fit


def _powers_of(header: Table) -> _Powers:
    """The features, and the power to which each one's likelihood is raised."""
    # Weka gives the n-th feature the n-th attribute's weight, even if the class comes before it.
    weights = [attribute.weight for attribute in header.attributes[:-1]]
    return np.array(header.feature_indices, np.intp), np.array(weights, np.float64)


def _cuts(train: Table) -> dict[int, Floats]:
    from arfftools.filters.discretize import supervised_cuts  # Only -D needs the filters.

    numeric = [index for index in train.feature_indices if train.attributes[index].is_numeric]
    return dict(zip(numeric, supervised_cuts(train, numeric), strict=True))


def _with_bins(arity: Indices, cuts: Cuts) -> Indices:
    arity = arity.copy()
    arity[list(cuts)] = [len(points) + 1 for points in cuts.values()]
    return arity


def _binned(table: Table, cuts: Cuts) -> Table:
    if not cuts:
        return table
    from arfftools.filters.discretize import bin_labels, in_bins

    attributes = list(table.attributes)
    for column, points in cuts.items():
        attributes[column] = replace(attributes[column], type="nominal", labels=bin_labels(points.tolist()))
    return table.replace(attributes=attributes, values=in_bins(table, cuts))
