"""The native twin of Weka's IBk."""

from __future__ import annotations

import operator
from collections.abc import Callable

import numpy as np

from arfftools.core.errors import UsageError
from arfftools.core.progress import track
from arfftools.core.scheme import NotNativeError, Options, Scheme
from arfftools.core.table import Table
from arfftools.learners.native import (
    Fitter,
    NativeLearner,
    NativeModel,
    check_labels,
    check_weights,
    too_large,
)
from arfftools.learners.stored import Arrays, Fields, stored_array
from arfftools_native.arrays import Floats
from arfftools_native.lazy.neighbours import EQUAL, INVERSE, SIMILARITY, Electorate, NeighbourSearch
from arfftools_native.sample import Sample

_WEIGHTINGS = {EQUAL: "", INVERSE: " inverse-distance-weighted", SIMILARITY: " similarity-weighted"}
# As the Explorer spells out the default when it copies a configuration.
_LINEAR_SEARCH = Scheme(
    "weka.core.neighboursearch.LinearNNSearch", ("-A", "weka.core.EuclideanDistance -R first-last")
)
_CELLS_PER_STEP = 1_000_000_000  # About a tenth of a second, so that progress shows and Ctrl-C is noticed.
_LARGEST_VALUE = 1e307  # Past this a range could overflow.


class IBkModel(NativeModel):
    """`training` holds the training rows that have a class."""

    def __init__(self, training: Table, scheme: str, k: int, weighting: int) -> None:
        super().__init__(training.header(), scheme)
        self._training, self._k, self._weighting = training, k, weighting
        # Weka counts dates among the attributes, but they add nothing to a distance.
        self._features = [
            index for index in training.feature_indices if training.attributes[index].type != "date"
        ]
        self._measured(training.to_numpy())

    def describe(self) -> str:
        if not len(self._training):
            return "Warning: no training instances - ZeroR model used."
        return (
            "IB1 instance-based classifier\n"
            f"using {self._k}{_WEIGHTINGS[self._weighting]} nearest neighbour(s) for classification\n"
        )

    def predictor(self) -> Callable[[Floats], Floats]:
        training, classes = self._training, len(self.header.class_attribute.labels)
        if not len(training):
            return lambda rows: np.full((len(rows), max(1, classes)), 1 / classes if classes else 0.0)
        rules = min(self._k, len(training)), self._weighting, float(max(1, len(training.feature_indices)))
        search = NeighbourSearch(
            np.ascontiguousarray(training.to_numpy().T[self._features]),
            np.array([training.attributes[index].is_nominal for index in self._features], np.bool_),
            Electorate(np.ascontiguousarray(training.class_values()), training.weights, classes, *rules),
        )
        size = 16 + _CELLS_PER_STEP // (training.to_numpy().size + 10_000)

        def predict(rows: Floats) -> Floats:
            if len(rows) <= size:
                return search.votes(self._measured(rows))
            starts = track(range(0, len(rows), size), "Finding neighbours")
            return np.concatenate(
                [search.votes(self._measured(rows[start : start + size])) for start in starts]
            )

        return predict

    def state(self) -> tuple[Fields, Arrays]:
        arrays = {"values": self._training.to_numpy(), "weights": self._training.weights}
        return {"k": self._k, "weighting": self._weighting}, arrays

    @classmethod
    def from_state(cls, header: Table, scheme: str, fields: Fields, arrays: Arrays) -> IBkModel:
        values = stored_array(arrays, "values", np.float64, None, len(header.attributes))
        training = header.replace(
            values=values, weights=stored_array(arrays, "weights", np.float64, len(values))
        )
        check_weights(training)
        check_labels(header.attributes, values, range(len(header.attributes)))
        k, weighting = operator.index(fields["k"]), operator.index(fields["weighting"])
        if k < 1 or weighting not in _WEIGHTINGS or np.isnan(training.class_values()).any():
            raise ValueError("its neighbours cannot vote")
        return cls(training, scheme, k, weighting)

    def _measured(self, rows: Floats) -> Floats:
        """The columns that count towards a distance."""
        values = rows.take(self._features, axis=1)
        if (huge := np.abs(values) > _LARGEST_VALUE).any():
            raise too_large("IBk", self.header.attributes[self._features[np.argwhere(huge)[0, 1]]])
        return values


class IBk(NativeLearner):
    takes_numeric_class = True

    def take_options(self, options: Options) -> None:
        self._k, inverse, similarity = options.value("-K", int, 1), options.flag("-I"), options.flag("-F")
        if self._k < 1:
            raise UsageError(f"IBk -K must be at least 1, not {self._k}")
        if inverse and similarity:
            raise UsageError("IBk weights neighbours by -I or by -F, not both")
        self._weighting = INVERSE if inverse else SIMILARITY if similarity else EQUAL
        if options.value("-W", int, 0) or options.value("-A", Scheme.parse, _LINEAR_SEARCH) != _LINEAR_SEARCH:
            raise NotNativeError(
                "the native IBk has no window (-W) and only the default search (-A)", hint="use --engine weka"
            )

    def fitter(self, header: Table, sample: Sample, *, for_folds: bool) -> Fitter:
        table = header.replace(values=sample.values, weights=sample.weights)
        return lambda rows, _: IBkModel(table.take(rows), self.scheme, self._k, self._weighting)
