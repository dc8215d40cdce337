"""What the wrappers share: their members' limits, weights, folds, models and option strings."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace

from arfftools.core.errors import UsageError
from arfftools.core.fitted import State
from arfftools.core.learning import Fold
from arfftools.core.progress import Advance, job
from arfftools.core.table import Table
from arfftools.learners.native import NativeLearner, NativeModel
from arfftools.learners.resampling import data_generator, resampled
from arfftools.learners.training import Bag, TrainingData
from arfftools.learners.trees.ranked_data import too_few_rows
from arfftools.learners.weka_graph import Outline
from arfftools.prepare.folds import CrossValidationFolds
from arfftools.schemes.capabilities import ANY_TYPE, Capabilities
from arfftools.schemes.storage import restore

# The most that a wrapper takes. Each member checks for itself what it cannot.
ANY_DATA = Capabilities(classes=("nominal", "numeric", "date"), attributes=ANY_TYPE, sparse=True)


class WrapperModel(NativeModel):
    """`members` are the fitted models inside it."""

    def __init__(self, learner: NativeLearner, header: Table, members: Sequence[NativeModel]) -> None:
        super().__init__(learner, header)
        self.members = tuple(members)

    def state(self) -> State:
        return self.state_with(children=self.members)


class OneMemberModel(WrapperModel):
    """A wrapper whose answers come from one model, and which is drawn as that model is."""

    def outline(self) -> Outline | None:
        (member,) = self.members
        return member.outline() if hasattr(member, "outline") else None


def within(own: Capabilities, members: Iterable[NativeLearner]) -> Capabilities:
    """`own`, without the data that any of these members refuses."""
    for member in members:
        takes = member.takes()
        anywhere = (*takes.classes, *takes.classes_in_weka)
        either = [kind for kind in (*own.classes, *own.classes_in_weka) if kind in anywhere]
        native = tuple(kind for kind in own.classes if kind in takes.classes)
        if not native:
            raise UsageError(
                f"no type of class suits both {member.name()} and the scheme that it is part of",
                hint=f"{member.name()} needs a {takes.classes[0]} class; put another classifier in its place",
            )
        own = replace(
            own,
            classes=native,
            classes_in_weka=tuple(kind for kind in either if kind not in native),
            attributes=tuple(kind for kind in own.attributes if kind in takes.attributes),
            negative_values=own.negative_values and takes.negative_values,
            missing_values=own.missing_values and takes.missing_values,
            class_labels=own.class_labels or takes.class_labels,
        )
    return own


def must_resample(takes: Capabilities, bag: Bag) -> bool:
    """Whether Weka draws rows by weight for a scheme, because their weights differ and it takes none."""
    return not takes.weka_takes_weights and bool((bag.weights != bag.weights[:1]).any())


def bag_for(member: NativeLearner, data: TrainingData, bag: Bag, seed: int) -> Bag:
    """The rows with a class, resampled if `member` needs that. It keeps its own seed."""
    bag = replace(data.labelled(bag), seed=None)
    return resampled(bag, data_generator(data, bag.rows, seed)) if must_resample(member.takes(), bag) else bag


def member_progress(
    wrapper: NativeLearner, data: TrainingData, total: int
) -> AbstractContextManager[Advance]:
    """The job of fitting an ensemble's members. Folds have a job of their own."""
    return nullcontext(lambda _: None) if data.for_folds else job(f"Members of {wrapper.name()}", total)


def inner_folds(user: str, data: TrainingData, bag: Bag, count: int, seed: int) -> list[Fold]:
    """Weka's folds of a bag, as positions in it."""
    if len(bag) < count:
        raise too_few_rows(f"{user} -X {count}", count, len(bag))
    classes = Table([data.header.class_attribute], data.targets[bag.rows, None])
    return list(CrossValidationFolds(classes, count, seed=seed))


def for_inner_folds(data: TrainingData) -> TrainingData:
    """The same rows, for models that share work and are never printed."""
    return data if data.for_folds else data.shared(_for_folds)


def restored_members(states: Sequence[State], header: Table, count: int) -> list[NativeModel]:
    """The models of a saved wrapper. They get its rows unchecked, so they must have this very header."""
    members = [restore(state, NativeModel) for state in states]  # type: ignore[type-abstract]
    if len(members) != count or any(
        (each.header.attributes, each.header.class_index) != (header.attributes, header.class_index)
        for each in members
    ):
        raise ValueError("its members do not fit it")
    return members


def _for_folds(data: TrainingData) -> TrainingData:
    return TrainingData(data.table, for_folds=True)
