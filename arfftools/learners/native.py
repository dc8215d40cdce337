"""What the native classifiers share: checking data, fitting folds on all cores, predicting in blocks."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import ClassVar, TypeVar

import numpy as np

from arfftools.core.errors import DataError, one_call
from arfftools.core.fitted import NOTHING, Arrays, Fields, Fitted, State
from arfftools.core.learning import Fold, Learner, Model, likeliest
from arfftools.core.progress import job
from arfftools.core.scheme import NotNativeError
from arfftools.core.table import Table
from arfftools.formats.frames import fits_frames
from arfftools.learners.base import FittedModel
from arfftools.learners.training import Bag, TrainingData, data_for_folds, row_blocks
from arfftools.schemes.capabilities import Capabilities, check_labels
from arfftools.schemes.declaration import WithCommonOptions
from arfftools.schemes.engines import or_in_weka, stand_in_for
from arfftools.schemes.options import value
from arfftools_native.arrays import Floats, Indices
from arfftools_native.runtime.threads import parallel_map, thread_count
from arfftools_native.weka.tolerance import majorities

T = TypeVar("T")
R = TypeVar("R")

_CELLS_PER_BLOCK = 4_000_000
_FOLDS_PER_BATCH = 128  # So that leave-one-out never holds all its training sets at once.


def decimals_option(default: int, *, quiet: bool = False) -> int:
    about = "Decimals in the model's text"
    return value("-num-decimal-places", default, about, at_least=0, at_most=50, quiet=quiet, inert=True)


class NativeModel(FittedModel):
    """What `learner` fitted. Its options are at hand there, and are saved and restored with it."""

    # Whether, asked for a class, it takes probabilities within Weka's tolerance to be equal.
    has_loose_ties: ClassVar[bool] = False

    def __init__(self, learner: NativeLearner, header: Table) -> None:
        super().__init__(header, learner.scheme, "native")
        self.learner = learner

    @abstractmethod
    def outputs(self, table: Table) -> Floats:
        """`distribution` for checked rows, dense or sparse, that have exactly this model's header."""

    @abstractmethod
    def state(self) -> State: ...

    def verdicts(self, table: Table) -> tuple[Indices, Indices]:
        """Each row's class, or -1: as Weka's evaluation finds it, and as the model names it when asked."""
        outputs = self.outputs(table)
        scored = likeliest(outputs)
        return scored, np.where(scored < 0, -1, majorities(outputs)) if self.has_loose_ties else scored

    def as_configured(self) -> NativeLearner:
        """Its learner as Weka would print it now: fitting a wrapper can change the seeds inside it."""
        return self.learner

    def state_with(
        self, *, fields: Fields = NOTHING, arrays: Arrays = NOTHING, children: Sequence[Fitted] = ()
    ) -> State:
        """For `state` to return. The learner's `restored` gets it back."""
        return self.learner.state_of(self.header, fields=fields, arrays=arrays, children=children)

    def _distribution(self, table: Table) -> Floats:
        check_labels(table, table.feature_indices)
        return self.outputs(table)


Fitter = Callable[[Bag], NativeModel]


class NativeLearner(WithCommonOptions, Learner):
    """A classifier or regressor. A subclass declares its options and capabilities, fits, and restores."""

    capabilities: ClassVar[Capabilities] = Capabilities()
    # Whether `fitter` copes with rows that repeat or have new weights. If not, such a bag is copied out.
    takes_any_bag: ClassVar[bool] = True
    scores_poorly: ClassVar[bool] = (
        False  # Whether it is too simple for the accuracy that scikit-learn checks.
    )
    slow_on_wide_tables: ClassVar[bool] = False  # Whether a few hundred inputs take Weka minutes.
    is_seeded: ClassVar[bool] = False  # Whether Weka's wrappers give it a seed of theirs.
    # The folds of a smaller table spend so much of their time in Python that threads only take turns.
    cells_worth_threads: ClassVar[int] = 20_000
    # Other defaults for its scikit-learn regressor, as fields and values, if its own need a nominal class.
    regressor_defaults: ClassVar[tuple[tuple[str, str], ...]] = ()

    decimals: int = decimals_option(2, quiet=True)
    batch_size: str = value("-batch-size", "100", "Rows that Weka predicts at once", quiet=True, inert=True)

    @abstractmethod
    def fitter(self, data: TrainingData) -> Fitter:
        """Do the work that all fits to bags of `data` share. The result may be called on several threads."""

    @abstractmethod
    def restored(self, state: State) -> NativeModel:
        """A model from its `state()`, which may be damaged: check all that a kernel will index with."""

    def takes(self) -> Capabilities:
        """`capabilities`, unless they depend on the options, as a wrapper's do."""
        return self.capabilities

    def is_changed_by_asking(self, *, about_known_rows: bool = False) -> bool:
        """Whether Weka's model is changed by the rows that it predicts, or even by those that it learned.

        A member of a wrapper may not know all the rows that the wrapper does.
        """
        return any(each.is_changed_by_asking() for each in self.members() if isinstance(each, NativeLearner))

    def class_types(self) -> Collection[str]:
        return self.takes().classes

    def prepared(self, data: TrainingData) -> Fitter:
        """`fitter` behind the checks of this scheme's capabilities. Wrappers fit their members with this."""
        takes, name = self.takes(), self.name()
        self._checked(lambda: takes.check_columns(name, data.table))
        fit = self.fitter(data)

        def checked_fit(bag: Bag) -> NativeModel:
            self._checked(lambda: takes.check_rows(name, data.labelled(bag).weights))
            if self.takes_any_bag or data.is_plain(bag):
                return fit(bag)
            copied = TrainingData(data.table_of(bag), for_folds=data.for_folds)
            return self.fitter(copied)(replace(copied.bag(), seed=bag.seed))

        return checked_fit

    @fits_frames(labelled=True)
    @or_in_weka
    def fit(self, table: Table) -> Model:
        with one_call(), job(f"Fitting {self.name()}"):
            data = TrainingData(table)
            return self.prepared(data)(data.bag())

    def fold_distributions(self, table: Table, folds: Iterable[Fold]) -> Iterator[Floats]:
        waiting, batch = iter(folds), list[Fold]()
        # One thread does best to fit each fold while its rows are still in the processor's cache.
        at_once = 1 if (share_out := self.sharing(table)) is map or thread_count() == 1 else _FOLDS_PER_BATCH
        try:
            data = data_for_folds(table)
            fit = self.prepared(data)

            def tested(fold: Fold) -> Floats:
                train, test = (data.bag(_positions(rows, table)) for rows in (fold.train, fold.test))
                return fit(train).outputs(data.table_of(test))

            while batch := list(islice(waiting, at_once)):
                for found in share_out(tested, batch[:]):
                    del batch[0]
                    yield found
        except NotNativeError as refusal:
            yield from stand_in_for(self, refusal).fold_distributions(table, [*batch, *waiting])

    def sharing(self, table: Table) -> Callable[[Callable[[T], R], Iterable[T]], Iterator[R]]:
        """The `map` for fits to parts of `table`: on all cores, unless it is too small for that."""
        return map if len(table) * len(table.attributes) < self.cells_worth_threads else parallel_map

    def _checked(self, check: Callable[[], None]) -> None:
        try:
            check()
        except DataError as error:
            if self.checks_capabilities:
                raise
            raise NotNativeError(error.message, hint=error.hint) from error


def refuse_if_asking_changes(learner: NativeLearner, asker: str, *, knows_rows: bool) -> None:
    """Leave to Weka a job that tests a model on training rows, and then goes on to use it."""
    if learner.is_changed_by_asking(about_known_rows=knows_rows):
        raise NotNativeError(
            f"the rows that {asker} tests would widen IBk's ranges for good", hint="use --engine weka"
        )


def _positions(rows: Indices, table: Table) -> Indices:
    """As kernels take them. A caller's own folds may hold lists, masks, or positions from the end."""
    is_typed = isinstance(rows, np.ndarray) and rows.dtype == np.intp and rows.ndim == 1 and len(rows) > 0
    # Unsigned, a negative one is huge. On few rows, `argmax` takes a fraction of the time of `max`.
    if is_typed and 0 <= rows[rows.view(np.uintp).argmax()] < len(table):
        return np.ascontiguousarray(rows)
    return np.arange(len(table))[rows]


def in_dense_blocks(predict: Callable[[Floats], Floats], table: Table) -> Floats:
    """`predict` on a dense table whole, or on a sparse one in parts that are small when filled in."""
    size = max(1, _CELLS_PER_BLOCK // len(table.attributes))
    if not table.is_sparse or len(table) <= size:
        return predict(table.to_numpy())
    return np.concatenate([predict(table.take(rows).to_numpy()) for rows in row_blocks(table, size)])
