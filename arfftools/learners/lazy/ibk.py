"""The native twin of Weka's IBk."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from arfftools.core.fitted import State
from arfftools.core.progress import track
from arfftools.core.scheme import PART, NotNativeError
from arfftools.core.sparse import SparseRows, as_sparse, stored_cells, without_zeros
from arfftools.core.table import Table
from arfftools.learners.native import Fitter, NativeLearner, NativeModel
from arfftools.learners.training import TrainingData, row_blocks
from arfftools.schemes.capabilities import Capabilities, first_beyond, too_large
from arfftools.schemes.distances import LinearNNSearch
from arfftools.schemes.options import nested, one_switch_of, value
from arfftools.schemes.storage import stored_table, table_arrays
from arfftools_native.arrays import Floats, Indices
from arfftools_native.lazy.neighbours import EQUAL, INVERSE, SIMILARITY, Electorate, NeighbourSearch
from arfftools_native.weka.ranges import reaches

_WEIGHTINGS = {"uniform": EQUAL, "inverse": INVERSE, "similarity": SIMILARITY}
_WEIGHTING_TEXTS = {EQUAL: "", INVERSE: " inverse-distance-weighted", SIMILARITY: " similarity-weighted"}
_CELLS_PER_STEP = 1_000_000_000  # About a tenth of a second, so that progress shows and Ctrl-C is noticed.
_LARGEST_VALUE = 1e307  # Past this a range could overflow.


class _Measured:
    """The columns that count towards a distance."""

    def __init__(self, header: Table) -> None:
        # Weka counts dates among the attributes, but they add nothing to a distance.
        chosen = [index for index in header.feature_indices if header.attributes[index].type != "date"]
        self.header, self.columns = header, np.array(chosen, np.intp)
        self.is_nominal = np.array([header.attributes[at].is_nominal for at in chosen], np.bool_)

    def of(self, table: Table) -> Floats | SparseRows:
        if isinstance(values := table.values, SparseRows):
            values = without_zeros(values.select(self.columns))
        else:
            values = values.take(self.columns, axis=1)
        if (huge := first_beyond(values, _LARGEST_VALUE)) is not None:
            raise too_large("IBk", self.header.attributes[self.columns[huge]])
        return values


class IBkModel(NativeModel):
    """`training` holds the training rows that have a class."""

    def __init__(self, learner: IBk, training: Table, measured: _Measured) -> None:
        super().__init__(learner, measured.header)
        self._training, self._k = training, learner.n_neighbors
        self._weighting = _WEIGHTINGS[learner.weighting]
        self._measured, self._known = measured, measured.of(training)

    def describe(self) -> str:
        if not len(self._training):
            return "Warning: no training instances - ZeroR model used."
        return (
            "IB1 instance-based classifier\n"
            f"using {self._k}{_WEIGHTING_TEXTS[self._weighting]} nearest neighbour(s) for classification\n"
        )

    def outputs(self, table: Table) -> Floats:
        training, classes = self._training, len(self.header.class_attribute.labels)
        if not len(training) or not len(table):
            return np.full((len(table), max(1, classes)), 1 / classes if classes else 0.0)
        rules = min(self._k, len(training)), self._weighting, float(max(1, len(training.attributes) - 1))
        electorate = Electorate(
            np.ascontiguousarray(training.class_values()), training.weights, classes, *rules
        )
        votes, work = self._voting(table, electorate)
        size = 16 + _CELLS_PER_STEP // (work + 10_000)
        if len(table) <= size:
            return votes(np.arange(len(table)))
        return np.concatenate(list(map(votes, track(row_blocks(table, size), "Finding neighbours"))))

    def state(self) -> State:
        return self.state_with(arrays=table_arrays(self._training))

    def _voting(self, table: Table, electorate: Electorate) -> tuple[Callable[[Indices], Floats], int]:
        """What gives the votes for successive rows of `table`, and about how many steps each row takes."""
        known, asked, is_nominal = self._known, self._measured.of(table), self._measured.is_nominal
        if not (isinstance(known, SparseRows) or isinstance(asked, SparseRows)):
            dense = NeighbourSearch(np.ascontiguousarray(known.T), is_nominal, electorate)
            return lambda rows: dense.votes(asked[rows]), known.size
        from arfftools_native.lazy.sparse_neighbours import SparseNeighbourSearch

        cells, queries = stored_cells(as_sparse(known)), as_sparse(asked)
        search = SparseNeighbourSearch(cells, self._reach(self._training, 0), is_nominal, electorate)
        reach = self._reach(table, self.header.class_index or 0)  # A query stores its class, as missing.
        work = len(cells.data) + 10 * len(self._training)
        return lambda rows: search.votes(stored_cells(queries.take(rows)), reach[rows]), work

    def _reach(self, table: Table, at_least: int) -> Indices:
        """How many of each row's features Weka's ranges see."""
        if not isinstance(table.values, SparseRows):
            return np.full(len(table), len(self._measured.columns))
        reach = reaches(stored_cells(without_zeros(table.values)))
        return np.searchsorted(self._measured.columns, np.maximum(reach, at_least))


class IBk(NativeLearner):
    """Nearest neighbours: the closest training rows vote, or are averaged."""

    capabilities = Capabilities(classes=("nominal", "numeric"), classes_in_weka=("date",), sparse=True)
    examples = ("-K 5 -I", "-K 7 -F")

    n_neighbors: int = value("-K", 1, "Neighbours; rows that tie with the last one also vote", at_least=1)
    window: int = value("-W", 0, "Keep only the latest rows", only=[0], inert=True)
    weighting: str = one_switch_of(
        {"-I": "inverse", "-F": "similarity"},
        "uniform",
        "Weight votes by 1 / distance (-I) or 1 - distance (-F)",
    )
    search: LinearNNSearch = nested("-A", PART, "LinearNNSearch", "How neighbours are found", inert=True)

    def is_changed_by_asking(self, *, about_known_rows: bool = False) -> bool:
        return not about_known_rows

    def fitter(self, data: TrainingData) -> Fitter:
        if self.weighting != "uniform" and not data.header.feature_indices:
            raise NotNativeError("IBk has no attribute to weight its votes by", hint="use --engine weka")
        measured = _Measured(data.header)
        return lambda bag: IBkModel(self, data.table_of(data.labelled(bag)), measured)

    def restored(self, state: State) -> IBkModel:
        training = stored_table(state)
        if not TrainingData(training).has_class.all():
            raise ValueError("its neighbours cannot vote")
        return IBkModel(self, training, _Measured(training.header()))
