"""A learner behind filters, which are fitted on its training rows and on no others."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Self

from arfftools.core.arguments import as_texts
from arfftools.core.errors import DataError, UsageError
from arfftools.core.fitted import Engine, State
from arfftools.core.learning import Fold, Learner, Model
from arfftools.core.scheme import Scheme, reads_prose
from arfftools.core.table import Attribute, Table
from arfftools.filters.base import Filter, FittedFilter, NativeFilter
from arfftools.filters.factory import make_filter
from arfftools.formats.frames import fits_frames
from arfftools.learners.base import FittedModel
from arfftools.learners.factory import learner
from arfftools.learners.sklearn_engine import is_sklearn_name
from arfftools.schemes.storage import restore
from arfftools_native.arrays import Floats
from arfftools_native.runtime.threads import parallel_map

_FILTER_FIRST = "if that is meant, run it on the files first: arfftools filter"


def filtered_learner(scheme: str, filters: Sequence[str] = (), *, engine: Engine | None = None) -> Learner:
    """Make a learner that filters its data first. In a cross-validation, each fold fits its own filters.

    Parameters
    ----------
    scheme
        The classifier, as for `learner`.
    filters
        Filters with their options, run in this order.
    engine
        The classifier's engine. Each filter runs on its default one, so that all get the very same data.

    Returns
    -------
    Learner
        Its models take unfiltered rows.

    Examples
    --------
    >>> arfftools.filtered_learner("NaiveBayes", ["Discretize -B 5"]).fit(iris).predict(iris).shape
    (150,)
    """
    if engine is None and is_sklearn_name(Scheme.parse(scheme)):
        engine = "sklearn"
    return behind_filters(learner(scheme, engine=engine), filters)


def behind_filters(base: Learner, filters: Sequence[str]) -> Learner:
    if not filters:
        return base
    return FilteredLearner([make_filter(text) for text in as_texts(filters)], base)


def checked_learner(scheme: str, filters: Sequence[str] = (), *, engine: Engine | None = None) -> Learner:
    """`filtered_learner`, with Weka's names and options checked now, not midway through a long job."""
    from arfftools.bridge.schemes import spelled_out
    from arfftools.core.scheme import CLASSIFIER, FILTER

    made = filtered_learner(scheme, filters, engine=engine)
    if made.engine == "weka":
        spelled_out(Scheme.parse(made.scheme), CLASSIFIER)
    for each in made.filters if isinstance(made, FilteredLearner) else ():
        if each.engine == "weka":
            spelled_out(Scheme.parse(each.scheme), FILTER)
    return made


class FilteredLearner(Learner):
    def __init__(self, filters: Sequence[Filter], base: Learner) -> None:
        super().__init__(base.scheme, base.engine)
        self.filters = tuple(filters)
        self.base = base

    def class_types(self) -> Collection[str]:
        own = (each.capabilities.classes for each in self.filters if isinstance(each, NativeFilter))
        return set(self.base.class_types()).intersection(*filter(None, own))

    @property
    def reads_prose(self) -> bool:
        return self.base.reads_prose or any(reads_prose(each.scheme) for each in self.filters)

    @fits_frames(labelled=True)
    def fit(self, table: Table) -> FilteredModel:
        header, steps = table.header(), []
        for each in self.filters:
            fitted = each.fit(table)
            table = fitted.output
            check_class_survives(each, header, table)
            steps.append(fitted.without_rows())  # A model does not hold on to its rows.
        return FilteredModel(header, steps, self.base.fit(table))

    def fold_distributions(self, table: Table, folds: Iterable[Fold]) -> Iterator[Floats]:
        if {self.engine, *(each.engine for each in self.filters)} != {"native"}:
            return super().fold_distributions(table, folds)  # Each thread would start a Java of its own.
        return parallel_map(lambda f: self.fit(table.take(f.train)).distribution(table.take(f.test)), folds)


class FilteredModel(FittedModel):
    """Takes data as it was before the filters."""

    state_version = 1

    def __init__(self, header: Table, steps: Sequence[FittedFilter], base: Model) -> None:
        super().__init__(header, base.scheme, base.engine)
        self.steps = tuple(steps)
        self.base = base

    @property
    def unneeded(self) -> list[str]:
        from arfftools.filters.remove import Remove

        kept = set(self.header.names)
        for step in self.steps:
            if isinstance(step.filter, Remove):
                kept &= set(step.output.names)
            elif step.filter.engine != "native" or step.output.names != step.header.names:
                break  # From here on, any column may have gone into any other.
        return [name for name in self.header.names if name not in kept]

    def describe(self) -> str:
        return self.base.describe()

    def state(self) -> State:
        children = [each.state() for each in (*self.steps, self.base)]
        return State("filters and classifier", self.state_version, self.header, children=children)

    @classmethod
    def from_state(cls, state: State) -> Self:
        header, steps = state.header, [restore(child, FittedFilter) for child in state.children[:-1]]
        base = restore(state.children[-1], Model)  # type: ignore[type-abstract]
        if not _is_same_class(header.class_attribute, base.header.class_attribute):
            raise ValueError("its parts have different classes")
        return cls(header, steps, base)

    def _distribution(self, table: Table) -> Floats:
        return self.outputs(table)

    def outputs(self, table: Table) -> Floats:
        """`distribution` for a table that has exactly this model's header."""
        # Without its class, which then counts as missing: no filter can pass the answer on to the model.
        rows, table = len(table), table.select(table.feature_indices)
        for step in self.steps:
            if len(table := step.apply(table)) != rows:
                raise DataError(
                    f"the filter {step.filter.scheme} adds or drops test rows, so they cannot be scored",
                    hint=_FILTER_FIRST,
                )
        distribution, trained = self.base.distribution(table), self.base.header.class_attribute
        labels = self.header.class_attribute.labels
        return distribution[:, [trained.label_index[label] for label in labels]] if labels else distribution


def _is_same_class(old: Attribute, new: Attribute) -> bool:
    """But for the order of the labels, which `FilteredModel` puts back."""
    return (old.name, old.is_nominal, set(old.labels)) == (new.name, new.is_nominal, set(new.labels))


def check_class_survives(step: Filter, before: Table, after: Table) -> None:
    """Refuse a filter that leaves another class than it was given, or none."""
    if after.class_index is None:
        raise UsageError(f"the filter {step.scheme} removes the class, {before.class_attribute.name!r}")
    if not _is_same_class(old := before.class_attribute, after.class_attribute):
        raise UsageError(
            f"the filter {step.scheme} changes the class, {old.name!r}, so predictions could not be scored",
            hint=_FILTER_FIRST,
        )
