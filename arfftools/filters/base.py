"""What every filter provides, whichever engine runs it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from arfftools.core.errors import DataError
from arfftools.core.fitted import Engine, Fitted, State
from arfftools.core.matching import match_header
from arfftools.core.table import Data, Table
from arfftools.formats.frames import as_table, fits_frames
from arfftools.schemes.capabilities import ANY_TYPE, Capabilities
from arfftools.schemes.declaration import WithCommonOptions
from arfftools.schemes.engines import or_in_weka
from arfftools.schemes.options import switch
from arfftools_native.arrays import Floats

# All that a filter takes from its training data. Plain arrays, so that any filter can be saved with a model.
Learned = Mapping[str, NDArray[Any]]


class Filter(ABC):
    """A filter with its options, on one engine."""

    scheme: str
    engine: Engine

    @abstractmethod
    def fit(self, train: Data) -> FittedFilter:
        """Learn what the filter needs, such as means or bins, and filter the training data.

        Parameters
        ----------
        train
            A table or data frame.

        Returns
        -------
        FittedFilter
            Its `output` is the filtered training data, and its `apply` filters test data in the same way.
        """

    @abstractmethod
    def transform(self, table: Table, learned: Learned) -> Table:
        """Filter test data that has exactly the training data's header."""

    @abstractmethod
    def fitted_state(self, header: Table, learned: Learned) -> State:
        """The state of this filter once it has `learned` from data with this header."""

    def __repr__(self) -> str:
        return f"<Filter {self.scheme!r}, {self.engine} engine>"


class FittedFilter(Fitted):
    """A filter that has learned from training data.

    `output` is the filtered training data, and `header` is what went in, without its rows.
    """

    def __init__(self, filter: Filter, header: Table, learned: Learned, output: Table) -> None:
        super().__init__(header, filter.scheme, filter.engine)
        self.filter, self.learned, self.output = filter, learned, output

    def apply(self, table: Data) -> Table:
        """Filter test data by what was learned from the training data.

        Parameters
        ----------
        table
            A table or data frame. Attributes and labels are matched by name.

        Returns
        -------
        Table
            It has the attributes of `output`. Test rows are never shuffled or resampled.
        """
        table = as_table(table, like=self.header)
        return self.filter.transform(match_header(table, self.header), self.learned)

    def without_rows(self) -> FittedFilter:
        """This, with only the header of its `output`: a model does not hold on to its training rows."""
        return FittedFilter(self.filter, self.header, self.learned, self.output.header())

    def describe(self) -> str:
        before, after = len(self.header.attributes), len(self.output.attributes)
        return f"{self.scheme}: {before:,} attributes in, {after:,} out"

    def state(self) -> State:
        return self.filter.fitted_state(self.header, self.learned)


class NativeFilter(WithCommonOptions, Filter):
    """A twin of one of Weka's filters. A subclass declares its options, learns, and transforms."""

    capabilities: ClassVar[Capabilities] = Capabilities(classes=(), attributes=ANY_TYPE, sparse=True)
    is_seeded: ClassVar[bool] = False  # Whether Weka's wrappers replace its field `seed`.
    differs_from_weka: ClassVar[str] = ""  # How its output can differ from Weka's, if it can.

    @fits_frames(labelled=False)
    @or_in_weka
    def fit(self, train: Table) -> FittedFilter:
        self.capabilities.check_columns(self.name(), train)
        self.capabilities.check_rows(self.name(), train.weights)
        return FittedFilter(self, train.header(), *self.learned_and_output(train))

    def learned_and_output(self, train: Table) -> tuple[Learned, Table]:
        """A filter whose learning and filtering share their work overrides this, and not the two below."""
        learned = self.learn(train)
        return learned, self.transform_training(train, learned)

    def fitted_state(self, header: Table, learned: Learned) -> State:
        return self.state_of(header, arrays=learned)

    def restored(self, state: State) -> FittedFilter:
        return FittedFilter(self, state.header, state.arrays, self.transform(state.header, state.arrays))

    def as_run(self, header: Table, learned: Learned) -> tuple[NativeFilter, str]:
        """This filter as Weka prints it once it has run, and the name that Weka gives its output."""
        words = "".join(word.strip() for word in self.spelled_out().options)
        return self, f"{header.relation}-{self.full_name()}{words}"

    def learn(self, train: Table) -> Learned:
        return {}

    def transform_training(self, train: Table, learned: Learned) -> Table:
        """Filters that shuffle or sample do so here, and so leave test data alone."""
        return self.transform(train, learned)


class FeatureFilter(NativeFilter):
    """A twin that leaves the class alone, unless it is given -unset-class-temporarily."""

    treats_class: bool = switch("-unset-class-temporarily", "Treat the class like any other attribute")

    def treats(self, table: Table, index: int) -> bool:
        return self.treats_class or index != table.class_index


def learned_floats(learned: Learned, name: str, shape: tuple[int, ...]) -> Floats:
    """One of the learned arrays, checked, since it may come from a file and a kernel will index it."""
    if learned[name].shape != shape:
        raise DataError(f"the filter's {name} do not fit the data", hint="fit the filter again")
    return np.ascontiguousarray(learned[name], dtype=np.float64)


def labelled_rows(table: Table) -> Table:
    """The rows whose class is known. The others, which make Weka refuse the data, say nothing about it."""
    is_labelled = ~np.isnan(table.class_values())
    return table if is_labelled.all() else table.take(is_labelled)
