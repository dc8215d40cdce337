"""What every filter provides, whichever engine runs it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from arfftools.core.errors import DataError
from arfftools.core.learning import Engine
from arfftools.core.matching import match_header
from arfftools.core.scheme import Options, Scheme
from arfftools.core.table import Attribute, Data, Table
from arfftools.formats.frames import as_table, fits_frames
from arfftools_native.arrays import Floats

# All that a filter takes from its training data. Plain arrays, so that any filter can be saved with a model.
Learned = Mapping[str, NDArray[Any]]


class Filter(ABC):
    """A filter with its options, on one engine."""

    engine: ClassVar[Engine]

    def __init__(self, scheme: Scheme) -> None:
        self.scheme = str(scheme)

    @abstractmethod
    def fit(self, train: Data) -> FittedFilter:
        """Learn from `train`, and filter it."""

    @abstractmethod
    def transform(self, table: Table, learned: Learned) -> Table:
        """Filter test data that has exactly the training data's header."""

    def vetted(self, learned: Learned) -> Learned:
        """`learned` as read from a file, made safe to use."""
        return learned

    def __repr__(self) -> str:
        return f"<Filter {self.scheme!r}, {self.engine} engine>"


@dataclass(frozen=True, eq=False)
class FittedFilter:
    """`output` is the filtered training data, and `header` what went in, without its rows."""

    filter: Filter
    header: Table
    learned: Learned
    output: Table

    def apply(self, table: Data) -> Table:
        """Filter test data, matched to the training data by name. It is never shuffled or resampled."""
        table = as_table(table, like=self.header)
        return self.filter.transform(match_header(table, self.header), self.learned)

    def state(self) -> tuple[dict[str, str], Learned]:
        """The JSON fields and arrays from which, with `header`, `restore_filter` makes this again."""
        return {"scheme": self.filter.scheme, "engine": self.filter.engine}, self.learned


class NativeFilter(Filter):
    """A twin of one of Weka's filters."""

    engine = "native"

    def __init__(self, scheme: Scheme) -> None:
        super().__init__(scheme)
        options = Options(scheme)
        self.take_options(options)
        options.finish()

    @fits_frames(labelled=False)
    def fit(self, train: Table) -> FittedFilter:
        learned = self.learn(train)
        return FittedFilter(self, train.header(), learned, self.transform_training(train, learned))

    @abstractmethod
    def take_options(self, options: Options) -> None:
        """Take the options that this twin has. Any that are left send the job to Weka."""

    def learn(self, train: Table) -> Learned:
        return {}

    def transform_training(self, train: Table, learned: Learned) -> Table:
        """Filters that shuffle or sample do so here, and so leave test data alone."""
        return self.transform(train, learned)


class FeatureFilter(NativeFilter):
    """A twin that leaves the class alone, unless it is given -unset-class-temporarily."""

    def take_options(self, options: Options) -> None:
        self._treats_class = options.flag("-unset-class-temporarily")

    def treats(self, table: Table, index: int) -> bool:
        return self._treats_class or index != table.class_index


def learned_floats(learned: Learned, name: str, shape: tuple[int, ...]) -> Floats:
    """One of the learned arrays, checked, since it may come from a file and a kernel will index it."""
    if learned[name].shape != shape:
        raise DataError(f"the filter's {name} do not fit the data", hint="fit the filter again")
    return np.ascontiguousarray(learned[name], dtype=np.float64)


def nominal_class(table: Table, user: str) -> Attribute:
    """The class, which `user` needs to be nominal."""
    if not (attribute := table.class_attribute).is_nominal:
        raise DataError(
            f"{user} needs a nominal class, but {attribute.name!r} is {attribute.type}",
            hint='choose another class with -c, or convert this one with "NumericToNominal -R last"',
        )
    return attribute


def labelled_rows(table: Table) -> Table:
    """The rows whose class is known. The others, which make Weka refuse the data, say nothing about it."""
    is_labelled = ~np.isnan(table.class_values())
    return table if is_labelled.all() else table.take(is_labelled)
