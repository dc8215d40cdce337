"""The last pass: a second network looks again at each merged box, straightened and in the mirror too."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from arfftools.vision.detection.pyramid import Level, straightened
from arfftools.vision.detection.search import Candidates
from arfftools.vision.detection.verifier import Verifier
from arfftools.vision.detection.window import Window
from arfftools_native.arrays import Bytes

# Chosen on the FDDB photos. The caution puts score 0 where false alarms become rare.
_ODDS_WEIGHT, _EARLIER_WEIGHT, _CAUTION = 0.15, 0.4, 0.3
_RARITY_WEIGHT, _RARITY_LIMIT = 0.15, 3.0
_SURROUNDINGS = 0.075  # Of a box, on each side. The outline of a head helps where its features are unclear.


@dataclass(frozen=True, eq=False)
class Judge:
    """Its network's `floor` is the score from which a box is worth a second look. The rest are dropped."""

    network: Verifier
    mirror: bool

    def rescored(self, found: Candidates, levels: Sequence[Level]) -> Candidates:
        found, window = found.scoring(self.network.floor), self.network.window
        patches = judged_patches(found, levels, window)
        views = [patches, patches[:, :, ::-1]] if self.mirror else [patches]
        odds = self.network.log_odds(np.concatenate(views)).reshape(len(views), len(patches)).mean(axis=0)
        rarity = np.log(np.minimum((found.boxes[:, 2] - found.boxes[:, 0]) / window.width, _RARITY_LIMIT))
        scores = _ODDS_WEIGHT * odds + _EARLIER_WEIGHT * found.scores + _RARITY_WEIGHT * rarity - _CAUTION
        return replace(found, scores=scores)


def judged_patches(found: Candidates, levels: Sequence[Level], window: Window) -> Bytes:
    """Each box upright, with a little of its surroundings."""
    sides = found.boxes[:, 2:] - found.boxes[:, :2]
    return straightened(levels, found.boxes + _SURROUNDINGS * np.hstack([-sides, sides]), found.tilts, window)
