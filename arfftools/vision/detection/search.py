"""The search of one grey image: templates propose windows, a network scores them, and overlaps are merged."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from arfftools.vision.detection.pyramid import Level
from arfftools.vision.detection.template import Band, Template, TiltedTemplate
from arfftools.vision.detection.verifier import Verifier
from arfftools_native.arrays import Bytes, Floats
from arfftools_native.image.boxes import suppressors
from arfftools_native.runtime.threads import parallel_map

_LOWEST_MARGIN, LOWEST_SCORE = -1.0, -2.5  # Windows below these are not worth keeping at any threshold.
# Chosen on the FDDB photos. The cautions put score 0 where false alarms become rare.
_ODDS_WEIGHT, _MARGIN_WEIGHT, _RARITY_WEIGHT = 0.25, 0.4, 0.3
_FLOOR_BY_RARITY, _RARITY_LIMIT = 0.4, 3.0
_CAUTION, _PLAIN_CAUTION, _TILT_CAUTION = 1.25, 1.2, 0.3
_VOTE_SOFTNESS = 0.45
# The enlarged levels hold two thirds of all the pixels. Tilted templates leave them out.
_LARGEST_TILTED_ZOOM = 1.0
_BANDS_IN_HAND = 256  # Bounds the memory of the windows that wait for the network.


@dataclass(frozen=True, eq=False)
class Candidates:
    """Boxes as rows of four edges, the degrees clockwise by which their contents lean, and their scores."""

    boxes: Floats
    tilts: Floats
    scores: Floats

    @classmethod
    def joined(cls, parts: Sequence["Candidates"]) -> "Candidates":
        parts = [cls(np.zeros((0, 4)), np.zeros(0), np.zeros(0)), *parts]
        return cls(*map(np.concatenate, zip(*((p.boxes, p.tilts, p.scores) for p in parts), strict=True)))

    def scoring(self, least: float) -> "Candidates":
        kept = self.scores >= least
        return Candidates(self.boxes[kept], self.tilts[kept], self.scores[kept])

    def merged(self) -> "Candidates":
        """One for each group that overlaps.

        Its box and tilt are their means, in which the surer ones weigh more. Its score is a soft maximum: a
        real object is found at several places and scales, and a false alarm seldom is.
        """
        owners = suppressors(self.boxes, self.scores)
        kept, groups = np.unique(owners, return_inverse=True)
        votes = np.exp((self.scores - self.scores[owners]) / _VOTE_SOFTNESS)
        totals = np.bincount(groups, votes)
        *edges, tilts = (
            np.bincount(groups, votes * values) / totals for values in (*self.boxes.T, self.tilts)
        )
        return Candidates(np.column_stack(edges), tilts, self.scores[kept] + _VOTE_SOFTNESS * np.log(totals))


def search(
    levels: Sequence[Level], template: Template, verifier: Verifier | None, tilted: Sequence[TiltedTemplate]
) -> Candidates:
    """The merged candidates in an image's pyramid. Without a `verifier`, the upright template is alone."""
    bands = [band for level in levels for band in template.bands(level)]
    if verifier is None:
        return Candidates.joined(list(parallel_map(lambda band: _plain(band, template), bands))).merged()
    found = []
    for start in range(0, len(bands), _BANDS_IN_HAND):
        in_hand = bands[start : start + _BANDS_IN_HAND]
        scans = parallel_map(lambda band: _proposals(band, template, verifier.floor, tilted), in_hand)
        parts, patches = zip(*(proposal for scan in scans for proposal in scan), strict=True)
        windows = Candidates.joined(parts)
        windows.scores[:] += _ODDS_WEIGHT * verifier.log_odds(np.concatenate(patches))
        found.append(windows.scoring(LOWEST_SCORE))
    return Candidates.joined(found).merged()


def _plain(band: Band, template: Template) -> Candidates:
    corners, margins = template.scan(band, _LOWEST_MARGIN)
    boxes = band.level.boxes(corners, template.window)
    return Candidates(boxes, np.zeros(len(boxes)), np.asarray(margins - _PLAIN_CAUTION, np.float64))


def _proposals(
    band: Band, template: Template, floor: float, tilted: Sequence[TiltedTemplate]
) -> list[tuple[Candidates, Bytes]]:
    """For each template, its windows with the scores that they have before the network's say, and upright."""
    level, window = band.level, template.window
    # Small windows far outnumber large ones, so any one of them is less likely to hold an object.
    rarity = math.log(min(1 / level.zoom[0], _RARITY_LIMIT))
    upright = TiltedTemplate(template, 0, floor - _FLOOR_BY_RARITY * rarity)
    lookouts = [upright, *(tilted if level.zoom[0] <= _LARGEST_TILTED_ZOOM else ())]
    cells, found = band.cells(window), []
    for lookout in lookouts:
        corners, margins = lookout.template.scan(band, lookout.floor, cells)
        boxes, tilts = level.boxes(corners, window), np.full(len(corners), float(lookout.degrees))
        scores = _MARGIN_WEIGHT * margins.astype(np.float64) + _RARITY_WEIGHT * rarity - _CAUTION
        if lookout.degrees:
            patches, scores = level.straightened(boxes, tilts, window), scores - _TILT_CAUTION
        else:
            patches = level.patches(corners, window)
        found.append((Candidates(boxes, tilts, scores), patches))
    return found
