"""A segmented image, and the pictures made from it."""

import colorsys
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from arfftools.core.plurals import counted
from arfftools.vision.segmentation.spaces import SPACES, SpaceName
from arfftools_native.arrays import Bytes, Floats, Indices

_GOLDEN_TURN = 0.618034


@dataclass(frozen=True, eq=False, repr=False)
class Segmentation:
    """`labels` (height, width) holds each pixel's nearest centroid, numbered from the largest cluster.

    `centroids` has a row per cluster, on the space's `axes`. `error` is the mean squared distance from a
    pixel to its centroid, in the space's units. `passes` counts the iterations of the run that was kept.
    `curve` gives the error at each k that a sweep tried, and is empty if there was no sweep.
    """

    image: Bytes
    labels: Bytes
    centroids: Floats
    space: SpaceName
    error: float
    passes: int
    curve: Mapping[int, float] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<Segmentation: {counted(self.k, 'cluster')} in {self.space}, error {self.error:.4g}>"

    @property
    def k(self) -> int:
        """The number of clusters, which is less than was asked for if the image has fewer colours."""
        return len(self.centroids)

    @property
    def axes(self) -> tuple[str, ...]:
        """The names of the columns of `centroids`."""
        return SPACES[self.space].axes

    @cached_property
    def sizes(self) -> Indices:
        """Each cluster's number of pixels."""
        return np.bincount(self.labels.ravel(), minlength=self.k)

    @cached_property
    def mean_colours(self) -> Floats:
        """Each cluster's mean R, G and B, whatever space it was found in."""
        labels = self.labels.ravel().astype(np.intp)
        sums = [np.bincount(labels, self.image[..., channel].ravel(), self.k) for channel in range(3)]
        return np.column_stack(sums) / np.maximum(self.sizes, 1)[:, None]

    def mean_image(self) -> Bytes:
        """The image with every pixel in its cluster's mean colour."""
        return self._painted(self.mean_colours)

    def coloured_image(self) -> Bytes:
        """The image with every cluster in a colour of its own."""
        looks = [
            ((0.58 + n * _GOLDEN_TURN) % 1, (0.85, 0.5)[n % 2], (0.95, 0.95, 0.55)[n % 3])
            for n in range(self.k)
        ]
        return self._painted(255 * np.array([colorsys.hsv_to_rgb(*look) for look in looks]))

    def _painted(self, colours: Floats) -> Bytes:
        palette: Bytes = np.rint(colours).astype(np.uint8)
        return palette.take(self.labels, axis=0)
