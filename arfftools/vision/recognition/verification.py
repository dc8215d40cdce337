"""Is this face that person? The decision, and choosing the threshold for it."""

from __future__ import annotations

from dataclasses import dataclass, replace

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
    """The answer to a claim. `distance` is None if the picture shows no face, which is never accepted."""

    name: str
    accepted: bool
    distance: float | None
    threshold: float


@dataclass(frozen=True)
class OperatingPoint:
    """A threshold, and the errors that it makes on the probes.

    The probes chose it, so it will do a little worse on new ones. `expected` estimates how much: it counts
    each probe's errors at the threshold that the same rule gives without that probe.
    """

    threshold: float
    false_accepts: int
    impostor_pairs: int
    false_rejects: int
    true_pairs: int
    expected: OperatingPoint | None = None

    @classmethod
    def of(cls, threshold: float, accepted: Flags, is_true: Flags) -> OperatingPoint:
        counts = accepted & ~is_true, ~is_true, ~accepted & is_true, is_true
        false_accepts, impostor_pairs, false_rejects, true_pairs = (int(flags.sum()) for flags in counts)
        return cls(threshold, false_accepts, impostor_pairs, false_rejects, true_pairs)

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
    """Decide whether a face is the person whom it claims to be.

    Parameters
    ----------
    users
        The user base in which that person is enrolled.
    image
        A file or an array: a cropped face, or a photo whose main face is meant.
    name
        The person.
    threshold
        The largest distance to accept. By default the stored one, or else the aligned method's own, which is
        set to accept at most 1% of strangers.

    Returns
    -------
    Verdict

    Examples
    --------
    >>> users = arfftools.enroll("gallery")
    >>> arfftools.verify(users, "photo.jpg", "alice").accepted
    True
    """
    person = users.position_of(name)
    limit = users.usable_threshold if threshold is None else threshold
    if limit is None:
        raise UsageError(
            f"the {users.method} method needs a threshold, since its distances depend on the gallery",
            hint="enrol with --method aligned, give --threshold, or store one with: "
            "arfftools faces threshold PROBES -l MODEL -d MODEL",
        )
    if not limit >= 0:
        raise UsageError(f"a threshold is a distance of 0 or more, not {limit}")
    if not (views := face_views(users, as_grey(image))):
        return Verdict(users.people[person], False, None, limit)
    distance = float(users.distances([views[0][1]])[0, person])
    return Verdict(users.people[person], distance <= limit, distance, limit)


def choose_threshold(users: UserBase, probes: GalleryLike) -> ThresholdChoice:
    """Choose a threshold for `verify` by letting every probe claim to be every person.

    Parameters
    ----------
    users
        The user base.
    probes
        Faces that are not enrolled, named as in a gallery. Those of other people are impostors.

    Returns
    -------
    ThresholdChoice
        Its `recommended.threshold` is the one to use.
    """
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
    """The best threshold for all the probes, with the errors to expect from thresholds set by other folds."""
    # Dealing the enrolled people's probes first leaves true pairs outside every fold.
    folds = np.argsort(np.argsort(~is_true.any(axis=1), kind="stable")) % FOLDS
    accepted = np.zeros_like(is_true)
    for fold in np.unique(folds):
        held = folds == fold
        accepted[held] = distances[held] <= _best_threshold(distances[~held], is_true[~held], balanced)
    threshold = _best_threshold(distances, is_true, balanced)
    point = OperatingPoint.of(threshold, distances <= threshold, is_true)
    return replace(point, expected=OperatingPoint.of(threshold, accepted, is_true))


def _best_threshold(distances: Floats, is_true: Flags, balanced: bool) -> float:
    """Halfway between the last distance that is best accepted and the first that is best rejected."""
    levels = np.unique(distances)
    halfway = (np.append(0, levels) + np.append(levels, levels[-1] * 1.001)) / 2
    # Rounded as they are printed, so that typing one in gives the errors that were shown beside it.
    candidates = np.array([float(f"{level:.5g}") for level in halfway.tolist()])
    false_accepts, false_rejects = error_counts(distances, is_true, candidates)
    reject_cost = (~is_true).sum() / is_true.sum() if balanced else 1
    return float(candidates[np.argmin(false_accepts + reject_cost * false_rejects)])
