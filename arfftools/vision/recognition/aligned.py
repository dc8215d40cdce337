"""The default method: faces are turned to the front, and compared by their signatures.

A distance depends on the probe and on one person's photos alone. So it means the same whoever else is
enrolled, and one threshold serves every user base.
"""

import math
from collections.abc import Sequence

import numpy as np

from arfftools.vision.recognition.signatures import FaceStatistics, face_statistics, signatures_of, unit
from arfftools_native.arrays import Bytes, Floats, Indices, Singles
from arfftools_native.runtime.blas import one_blas_thread

# Strangers look alike when pose, light and camera are alike. Part of that likeness is held against them.
_SAME_CONDITIONS_PENALTY, _PENALTY_POWER = 0.35, 1.5
# Behind the same mask, or in the same hard light, they look so alike that no match can be trusted. Doubt
# begins above what is usual for each, and grows at this rate.
_USUAL_OBSTACLE, _OBSTACLE_DOUBT = 0.035, 4.6
_USUAL_SIDE_LIGHT, _SIDE_LIGHT_DOUBT = 0.5, 0.5
# Doubt brings a likeness down to just under what is accepted, and keeps its order: the nearest stays nearest.
_DOUBTED_LIKENESS, _DOUBTED_SLOPE = 0.22, 0.04
# The mean of several photos is less noisy than one, and is stretched for it. The limit keeps a look-alike
# from creeping nearer with every photo that is added.
_MOST_STRETCH = 1.35
# A tight crop can match only part of a whole face. Most of that loss is made up for, up to a limit.
_TIGHT_CROP_POWER, _MOST_MADE_UP = 0.35, 1.17
_CLEAR_LEAD = 0.15


class AlignedMatcher:
    """Distances are near 1 between strangers, and near 0 between copies of one photo."""

    def __init__(self, signatures: Singles) -> None:
        self._signatures = signatures

    def distances(self, faces: Sequence[Bytes]) -> Floats:
        return np.maximum(1 - likeness(face_statistics(), signatures_of(faces), self._signatures), 0)


@one_blas_thread()
def likeness(statistics: FaceStatistics, probes: Singles, enrolled: Singles) -> Floats:
    """For each pair of signatures, 1 if they are the same and about 0 if they are strangers'."""
    ours, theirs = statistics.parts(probes), statistics.parts(enrolled)
    ratios = statistics.shares_shown(probes)[:, None] / statistics.shares_shown(enrolled)
    made_up = np.minimum(np.maximum(ratios, 1 / ratios) ** _TIGHT_CROP_POWER, _MOST_MADE_UP)
    penalty = (
        _SAME_CONDITIONS_PENALTY * np.maximum(ours.conditions @ theirs.conditions.T, 0) ** _PENALTY_POWER
    )
    return np.asarray(
        (ours.identity @ theirs.identity.T * made_up - penalty) / (1 - _SAME_CONDITIONS_PENALTY), float
    )


@one_blas_thread()
def _doubt(statistics: FaceStatistics, probes: Singles, enrolled: Singles) -> Floats:
    ours, theirs = statistics.parts(probes), statistics.parts(enrolled)
    obstacle = (ours.identity @ statistics.obstacles.T) @ (statistics.obstacles @ theirs.identity.T)
    side_light = np.minimum.outer(ours.side_light, theirs.side_light)
    return np.asarray(
        _OBSTACLE_DOUBT * np.maximum(obstacle - _USUAL_OBSTACLE, 0)
        + _SIDE_LIGHT_DOUBT * np.maximum(side_light - _USUAL_SIDE_LIGHT, 0),
        float,
    )


def person_distances(
    statistics: FaceStatistics, probes: Singles, enrolled: Singles, owners: Indices
) -> Floats:
    """Each probe's distance from all of each person's photos together. `owners` never falls."""
    firsts = np.flatnonzero(np.diff(owners, prepend=-1))
    photos = np.maximum(np.add.reduceat(enrolled.any(axis=1), firsts, dtype=np.intp), 1)
    means = np.add.reduceat(unit(statistics.parts(enrolled).identity), firsts) / photos[:, None]
    stretch = 1 / np.maximum(np.linalg.norm(means, axis=1), 1 / _MOST_STRETCH)
    alike, doubt = (
        np.add.reduceat(measure(statistics, probes, enrolled), firsts, axis=1) / photos * stretch
        for measure in (likeness, _doubt)
    )
    lowest = np.minimum(alike, _DOUBTED_LIKENESS + _DOUBTED_SLOPE * (alike - _DOUBTED_LIKENESS))
    return np.asarray(np.maximum(1 - np.maximum(alike - doubt, lowest), 0))


def is_nameable(distances: Floats, threshold: float) -> bool:
    """Whether a face with these distances from everyone enrolled is surely the nearest of them.

    A stranger has a chance at each person, so passing verification is not enough. The face must also be far
    ahead of the runner-up, or nearer by a margin that grows with the number of people.
    """
    nearest, runner_up = np.sort(np.append(distances, np.inf))[:2]
    margin = 0 if runner_up - nearest >= _CLEAR_LEAD else face_statistics().tail * math.log(len(distances))
    return bool(nearest <= threshold - margin)
