"""The native twin of Weka's IBk."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from arfftools.core.fitted import State
from arfftools.core.progress import track
from arfftools.core.scheme import PART
from arfftools.core.table import Table
from arfftools.learners.native import Fitter, NativeLearner, NativeModel, in_dense_blocks
from arfftools.learners.training import TrainingData
from arfftools.schemes.capabilities import Capabilities, too_large
from arfftools.schemes.distances import LinearNNSearch
from arfftools.schemes.options import nested, one_switch_of, value
from arfftools_native.arrays import Floats
from arfftools_native.lazy.neighbours import EQUAL, INVERSE, SIMILARITY, Electorate, NeighbourSearch

_WEIGHTINGS = {"uniform": EQUAL, "inverse": INVERSE, "similarity": SIMILARITY}
_WEIGHTING_TEXTS = {EQUAL: "", INVERSE: " inverse-distance-weighted", SIMILARITY: " similarity-weighted"}
_CELLS_PER_STEP = 1_000_000_000  # About a tenth of a second, so that progress shows and Ctrl-C is noticed.
_LARGEST_VALUE = 1e307  # Past this a range could overflow.


class IBkModel(NativeModel):
    """`training` holds the training rows that have a class."""

    def __init__(self, learner: IBk, training: Table) -> None:
        super().__init__(learner, training.header())
        self._training, self._k, self._weighting = (
            training,
            learner.n_neighbors,
            _WEIGHTINGS[learner.weighting],
        )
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
            f"using {self._k}{_WEIGHTING_TEXTS[self._weighting]} nearest neighbour(s) for classification\n"
        )

    def outputs(self, table: Table) -> Floats:
        return in_dense_blocks(self._predictor(), table)

    def _predictor(self) -> Callable[[Floats], Floats]:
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

    def state(self) -> State:
        return self.state_with(
            arrays={"values": self._training.to_numpy(), "weights": self._training.weights}
        )

    def _measured(self, rows: Floats) -> Floats:
        """The columns that count towards a distance."""
        values = rows.take(self._features, axis=1)
        if (huge := np.abs(values) > _LARGEST_VALUE).any():
            raise too_large("IBk", self.header.attributes[self._features[np.argwhere(huge)[0, 1]]])
        return values


class IBk(NativeLearner):
    """Nearest neighbours: the closest training rows vote, or are averaged."""

    capabilities = Capabilities(classes=("nominal", "numeric"), classes_in_weka=("date",))
    examples = ("-K 5 -I", "-K 7 -F")

    n_neighbors: int = value("-K", 1, "Neighbours; rows that tie with the last one also vote", at_least=1)
    window: int = value("-W", 0, "Keep only the latest rows", only=[0], inert=True)
    weighting: str = one_switch_of(
        {"-I": "inverse", "-F": "similarity"},
        "uniform",
        "Weight votes by 1 / distance (-I) or 1 - distance (-F)",
    )
    search: LinearNNSearch = nested("-A", PART, "LinearNNSearch", "How neighbours are found", inert=True)

    def fitter(self, data: TrainingData) -> Fitter:
        return lambda bag: IBkModel(self, data.table_of(data.labelled(bag)))

    def restored(self, state: State) -> IBkModel:
        values = state.array("values", np.float64, None, len(state.header.attributes))
        training = state.header.replace(
            values=values, weights=state.array("weights", np.float64, len(values))
        )
        if not TrainingData(training).has_class.all():
            raise ValueError("its neighbours cannot vote")
        return IBkModel(self, training)
