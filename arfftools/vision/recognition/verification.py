"""Is this face that person? The decision, and choosing the threshold for it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from arfftools.core.errors import DataError, UsageError
from arfftools.scores.curves import ThresholdCurve
from arfftools.vision.recognition.faces import ImageLike, as_grey
from arfftools.vision.recognition.gallery import GalleryLike, load_probes
from arfftools.vision.recognition.naming import face_views
from arfftools.vision.recognition.users import UserBase
from arfftools_native.arrays import Flags, Floats, Indices

FOLDS = 5
_TOO_MANY_REJECTED = 0.5


@dataclass(frozen=True)
class Verdict:
    name: str
    accepted: bool
    distance: float
    threshold: float


@dataclass(frozen=True)
class OperatingPoint:
    """A threshold, and the errors that its rule makes on probes that took no part in setting it."""

    threshold: float
    false_accepts: int
    impostor_pairs: int
    false_rejects: int
    true_pairs: int

    @property
    def false_accept_rate(self) -> float:
        return self.false_accepts / self.impostor_pairs

    @property
    def false_reject_rate(self) -> float:
        return self.false_rejects / self.true_pairs


@dataclass(frozen=True, eq=False)
class ThresholdChoice:
    """`fewest_errors` minimises false accepts plus false rejects, and `balanced` the sum of their rates.

    `distances` and `is_true` have a row for each probe and a column for each person.
    """

    fewest_errors: OperatingPoint
    balanced: OperatingPoint
    equal_error_rate: float
    curve: ThresholdCurve
    distances: Floats
    is_true: Flags

    @property
    def is_lopsided(self) -> bool:
        """Whether impostor pairs so outnumber true ones that the fewest errors come from rejecting most."""
        fewest, balanced = self.fewest_errors.false_reject_rate, self.balanced.false_reject_rate
        return fewest >= _TOO_MANY_REJECTED and fewest > balanced

    @property
    def recommended(self) -> OperatingPoint:
        return self.balanced if self.is_lopsided else self.fewest_errors


def verify(users: UserBase, image: ImageLike, name: str, *, threshold: float | None = None) -> Verdict:
    """Accept the image's largest face as `name` if its distance to that person is at most the threshold."""
    person = users.position_of(name)
    limit = users.usable_threshold if threshold is None else threshold
    if limit is None:
        raise UsageError(
            f"the {users.method} method needs a threshold, since its distances depend on the gallery",
            hint="give --threshold, or store one with: arfftools faces threshold PROBES -l MODEL -d MODEL",
        )
    if not limit >= 0:
        raise UsageError(f"a threshold is a distance of 0 or more, not {limit}")
    _, face = max(
        face_views(users, as_grey(image)), key=lambda view: view[0][2] - view[0][0] if view[0] else 0
    )
    distance = float(users.distances([face])[0, person])
    return Verdict(users.people[person], distance <= limit, distance, limit)


def choose_threshold(users: UserBase, probes: GalleryLike) -> ThresholdChoice:
    """Choose from every probe against every person. Probes of people who are not enrolled are impostors."""
    unseen = load_probes(probes, users.people).without(users.gallery)
    return threshold_choice(users.distances(unseen.faces), users.truth(unseen.names))


def threshold_choice(distances: Floats, is_true: Flags) -> ThresholdChoice:
    """`choose_threshold` for a matrix of probes by people."""
    if min(is_true.any(axis=1).sum(), (~is_true).any(axis=1).sum()) < 2:
        raise DataError(
            "a threshold needs at least two probes of enrolled people, and two that can pose as someone else",
            hint="add probes, of other people too",
        )
    curve = ThresholdCurve.of(-distances.ravel(), is_true.ravel(), np.ones(distances.size))
    accepts = curve.false_positives / curve.false_positives[-1]
    rejects = 1 - curve.true_positives / curve.true_positives[-1]
    return ThresholdChoice(
        _cross_validated(distances, is_true, balanced=False),
        _cross_validated(distances, is_true, balanced=True),
        float(np.interp(0, accepts - rejects, accepts)),
        curve,
        distances,
        is_true,
    )


def error_counts(distances: Floats, is_true: Flags, thresholds: Floats) -> tuple[Indices, Indices]:
    """The false accepts and the false rejects at each threshold."""
    impostors, true = (
        np.searchsorted(np.sort(distances[side]), thresholds, "right") for side in (~is_true, is_true)
    )
    return impostors, is_true.sum() - true


def _cross_validated(distances: Floats, is_true: Flags, *, balanced: bool) -> OperatingPoint:
    """The threshold comes from all probes, and each probe's errors from one set by the other folds."""
    # Dealing the enrolled people's probes first leaves true pairs outside every fold.
    folds = np.argsort(np.argsort(~is_true.any(axis=1), kind="stable")) % FOLDS
    accepted = np.zeros_like(is_true)
    for fold in np.unique(folds):
        held = folds == fold
        accepted[held] = distances[held] <= _best_threshold(distances[~held], is_true[~held], balanced)
    return OperatingPoint(
        _best_threshold(distances, is_true, balanced),
        false_accepts=int((accepted & ~is_true).sum()),
        impostor_pairs=int((~is_true).sum()),
        false_rejects=int((~accepted & is_true).sum()),
        true_pairs=int(is_true.sum()),
    )


def _best_threshold(distances: Floats, is_true: Flags, balanced: bool) -> float:
    """Halfway between the last distance that is best accepted and the first that is best rejected."""
    levels = np.unique(distances)
    candidates = (np.append(0, levels) + np.append(levels, levels[-1])) / 2
    false_accepts, false_rejects = error_counts(distances, is_true, candidates)
    reject_cost = (~is_true).sum() / is_true.sum() if balanced else 1
    return float(candidates[np.argmin(false_accepts + reject_cost * false_rejects)])
