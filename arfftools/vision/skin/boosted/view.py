"""A scene at one resolution, and the three ways in which its pixels pool what they know.

They pool with what is near, with what is joined to them by a smooth region, and with what has their colour.
"""

import cv2
import numpy as np

from arfftools.vision.skin.boosted.scene import with_area
from arfftools_native.arrays import Bytes, Flags, Indices, Singles
from arfftools_native.image.edge_aware import edge_steps, path_costs, region_sums

# In logarithms a change of light is a shift. The offset keeps the noise of dark pixels small.
LOG_LEVEL = np.log(np.arange(256, dtype=np.float32) + 12)
_TONE_FROM_LOGS = np.array([[0.3, 0.6, 0.1], [1, -1, 0], [0, 1, -1]], dtype=np.float32)
_BINS = 24
_BIN_START = np.array([2.4, -0.2, -0.4], dtype=np.float32)
_BINS_PER_TONE = np.array([5, 22, 18], dtype=np.float32)
_FAR = 1000.0


class Region:
    """Soft regions, which fade over `reach` pixels and over `tolerance` of colour change along the way."""

    def __init__(self, steps: tuple[Singles, Singles], tolerance: float, reach: float) -> None:
        self._down, self._across = (np.exp(step / -tolerance - 1 / reach) for step in steps)
        self.size = region_sums(np.ones_like(self._down), self._down, self._across)

    def mean(self, plane: Singles) -> Singles:
        return region_sums(plane, self._down, self._across) / self.size


class View:
    """`tone` holds each pixel's log brightness, log R/G and log G/B. A `unit` is 1/200 of a square's side."""

    def __init__(self, rgb: Bytes, area: int) -> None:
        self.rgb = with_area(rgb, area)
        self.height, self.width = self.rgb.shape[:2]
        self.area, self.unit = area, area**0.5 / 200
        self.tone: Singles = np.asarray(cv2.transform(cv2.LUT(self.rgb, LOG_LEVEL), _TONE_FROM_LOGS))
        self.lab: Singles = np.asarray(cv2.cvtColor(self.rgb * np.float32(1 / 255), cv2.COLOR_RGB2Lab))

        # Lightness counts half, since shading changes it within one surface.
        steps = edge_steps(self.lab * np.array([0.5, 1, 1], dtype=np.float32))
        self.strict_region = Region(steps, tolerance=5, reach=60 * self.unit)
        self.loose_region = Region(steps, tolerance=15, reach=15 * self.unit)
        self._down, self._across = (np.maximum(step - 1 / self.unit, 0) for step in steps)

        bins = np.clip((self.tone - _BIN_START) * _BINS_PER_TONE, 0, _BINS - 1).astype(np.intp)
        self._bins: Indices = (bins[..., 1] * _BINS + bins[..., 2]) * _BINS + bins[..., 0]
        self.colour_count = self.colour_sum(np.ones_like(self._down))

    def fitted(self, plane: Singles) -> Singles:
        """A plane of another resolution at this one."""
        method = cv2.INTER_AREA if plane.size > self.area else cv2.INTER_LINEAR
        return np.asarray(cv2.resize(plane, (self.width, self.height), interpolation=method))

    def nearby_mean(self, planes: Singles, spread: float) -> Singles:
        """A blur over `spread` units. Two box filters come close to a Gaussian, at a fixed cost."""
        side = int(1.22 * spread * self.unit) * 2 + 1
        return np.asarray(cv2.blur(cv2.blur(planes, (side, side)), (side, side)))

    def colour_sum(self, plane: Singles) -> Singles:
        """For each pixel, the sum of `plane` over all pixels of much the same colour."""
        sums = np.bincount(self._bins.ravel(), plane.ravel(), _BINS**3).astype(np.float32)
        smooth = cv2.GaussianBlur(sums.reshape(_BINS, _BINS, _BINS), (3, 3), 0.6)
        smooth = cv2.GaussianBlur(smooth.reshape(-1, _BINS), (3, 1), 0.6)
        return np.asarray(smooth.take(self._bins))

    def edges_crossed(self, sources: Flags) -> Singles:
        """The least colour change, gentle shading aside, on the way from any of `sources` to each pixel."""
        return path_costs(~sources * np.float32(_FAR), self._down, self._across)
