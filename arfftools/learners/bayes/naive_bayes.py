"""The native twin of Weka's NaiveBayes."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from arfftools.core.errors import UsageError
from arfftools.core.scheme import Options
from arfftools.core.table import Table
from arfftools.learners.bayes.naive_bayes_text import naive_bayes_text
from arfftools.learners.native import Fitter, NativeLearner, NativeModel, columns_of, too_large
from arfftools.learners.stored import Arrays, Fields, stored_array
from arfftools_native.arrays import Floats, Indices
from arfftools_native.bayes.naive_bayes_fit import Estimates, Estimator
from arfftools_native.bayes.naive_bayes_predict import class_probabilities
from arfftools_native.columns.discretize import bin_indices, mdl_cuts
from arfftools_native.sample import Sample, label_offsets, numeric_features

Cuts = Mapping[int, Floats]


class NaiveBayesModel(NativeModel):
    """`cuts` are those of each numeric attribute under -D, and otherwise empty."""

    def __init__(self, header: Table, scheme: str, estimates: Estimates, cuts: Cuts) -> None:
        super().__init__(header, scheme)
        self._estimates, self._cuts = estimates, cuts

    def describe(self) -> str:
        attributes = list(self.header.attributes)
        for column, cuts in self._cuts.items():
            from arfftools.filters.discretize import bin_labels  # Only -D needs the filters.

            attributes[column] = replace(attributes[column], type="nominal", labels=bin_labels(cuts.tolist()))
        return naive_bayes_text(self.header.replace(attributes=attributes), self._estimates)

    def predictor(self) -> Callable[[Floats], Floats]:
        features = np.array(self.header.feature_indices, np.intp)
        # Weka gives the n-th feature the n-th attribute's weight, even if the class comes before it.
        powers = np.array([attribute.weight for attribute in self.header.attributes[:-1]], np.float64)
        return lambda rows: class_probabilities(self._estimates, features, powers, _binned(rows, self._cuts))

    def state(self) -> tuple[Fields, Arrays]:
        cuts = {f"cuts{column}": points for column, points in self._cuts.items()}
        return {"discretised": list(self._cuts)}, {**self._estimates._asdict(), **cuts}

    @classmethod
    def from_state(cls, header: Table, scheme: str, fields: Fields, arrays: Arrays) -> NaiveBayesModel:
        (arity, features), classes = columns_of(header), len(header.class_attribute.labels)
        binned = [at for at in features.tolist() if not arity[at] and at in fields["discretised"]]
        cuts = {at: stored_array(arrays, f"cuts{at}", np.float64, None) for at in binned}
        offsets, columns = label_offsets(_with_bins(arity, cuts), features), len(arity)
        kernels = len(arrays["kernel_means"])
        shapes = {
            "prior": (classes,),
            "label_counts": (offsets[-1], classes),
            **dict.fromkeys(("precision", "low", "high"), (columns,)),
            **dict.fromkeys(("weight", "mean", "deviation"), (columns, classes)),
            **dict.fromkeys(("kernel_means", "kernel_weights"), (kernels,)),
        }
        numbers = {name: stored_array(arrays, name, np.float64, *shape) for name, shape in shapes.items()}
        starts = stored_array(arrays, "kernel_starts", np.intp, None)
        if not (
            classes
            and all(np.isfinite(array).all() for array in numbers.values())
            and min(numbers["precision"].min(), numbers["deviation"].min(), numbers["prior"].min()) > 0
            and len(starts) in (0, columns * classes + 1)
            and np.all(np.diff(starts, prepend=0, append=kernels) >= 0)
        ):
            raise ValueError("its estimates are impossible")
        return cls(header, scheme, Estimates(offsets=offsets, kernel_starts=starts, **numbers), cuts)


class NaiveBayes(NativeLearner):
    takes_dates = False
    cells_worth_threads = 100_000

    def take_options(self, options: Options) -> None:
        self._kernels, self._discretised = options.flag("-K"), options.flag("-D")
        if self._kernels and self._discretised:
            raise UsageError("NaiveBayes takes kernels (-K) or discretisation (-D), not both")

    def fitter(self, header: Table, sample: Sample, *, for_folds: bool) -> Fitter:
        prepare = partial(Estimator, kernels=self._kernels, for_printing=not for_folds)
        shared = None if self._discretised else prepare(sample)

        def fit(rows: Indices, _: Indices) -> NaiveBayesModel:
            binned, cuts = (sample, {}) if shared else _discretised(sample, rows)
            with np.errstate(all="ignore"):
                estimates = shared.fit(rows) if shared else prepare(binned).fit(np.arange(len(rows)))
            if not (usable := np.isfinite(estimates.mean + estimates.deviation).all(axis=1)).all():
                raise too_large("NaiveBayes", header.attributes[usable.argmin()])
            return NaiveBayesModel(header, self.scheme, estimates, cuts)

        return fit


def _discretised(sample: Sample, rows: Indices) -> tuple[Sample, Cuts]:
    """These rows with every numeric feature in bins."""
    values, labels, weights = sample.values.take(rows, axis=0), sample.labels[rows], sample.weights[rows]
    numeric = numeric_features(sample).tolist()
    cuts = dict(zip(numeric, mdl_cuts(values, numeric, labels, weights, sample.classes), strict=True))
    arity = _with_bins(sample.arity, cuts)
    return sample._replace(values=_binned(values, cuts), labels=labels, weights=weights, arity=arity), cuts


def _with_bins(arity: Indices, cuts: Cuts) -> Indices:
    arity = arity.copy()
    arity[list(cuts)] = [len(points) + 1 for points in cuts.values()]
    return arity


def _binned(rows: Floats, cuts: Cuts) -> Floats:
    binned = rows.copy() if cuts else rows
    for column, points in cuts.items():
        binned[:, column] = bin_indices(rows[:, column], points)
    return binned
