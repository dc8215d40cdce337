"""A picture as a network trained on ImageNet sees it, which tells a hand from wood of the same colour.

The network ships with the package and is never trained here. Saved skin models depend on its exact weights.
"""

import functools
from collections.abc import Mapping
from importlib import resources

import numpy as np

from arfftools.core.archive import Archive, open_archive, write_archive
from arfftools.core.atomic import PathLike
from arfftools_native.arrays import Bytes, Singles
from arfftools_native.image.mobilenet import Weights, feature_maps
from arfftools_native.runtime.blas import one_blas_thread

CHANNELS = 24 + 40 + 112 + 160

_KIND, _VERSION = "backbone", 1
_LARGEST_STORED_AS_FLOATS = 20_000


class Description:
    """A picture's feature maps, from fine and plain to coarse and abstract.

    Seen `in_mirror`, each place keeps its position but gets another, equally good description.
    """

    def __init__(self, rgb: Bytes, *, in_mirror: bool = False) -> None:
        self._direction = -1 if in_mirror else 1
        self._shape = rgb.shape[:2]
        self._maps = feature_maps(_shipped_weights(), rgb[:, :: self._direction])

    @one_blas_thread()
    def columns(self, height: int, width: int) -> list[Singles]:
        """Each map as (height, width, channels), on an even grid over the picture."""
        stretched = []
        for stride, cells in self._maps.items():
            down = _interpolation(height, self._shape[0], stride)
            across = _interpolation(width, self._shape[1], stride)[:: self._direction].copy()
            stretched.append(
                across @ (down @ cells.reshape(len(cells), -1)).reshape(height, *cells.shape[1:])
            )
        return stretched


def _interpolation(points: int, pixels: int, stride: int) -> Singles:
    """(points, cells): each cell's share in each of the points, which are spread evenly over the pixels."""
    cells = np.arange(-(-pixels // stride))
    places = np.clip(((np.arange(points) + 0.5) * pixels / points - 0.5) / stride, 0, cells[-1])
    return np.asarray(np.maximum(1 - np.abs(places[:, None] - cells), 0), np.float32)


def save_backbone(weights: Mapping[str, Singles], path: PathLike) -> None:
    """Large matrices are kept as bytes, with a scale for each output, which quarters the file."""
    arrays = dict(weights)
    for name, matrix in weights.items():
        if matrix.ndim == 2 and matrix.size > _LARGEST_STORED_AS_FLOATS:
            arrays[f"{name}.scale"] = scale = np.maximum(np.abs(matrix).max(axis=0), 1e-12) / 127
            arrays[name] = np.rint(matrix / scale).astype(np.int8)
    write_archive(Archive(_KIND, _VERSION, {}, arrays), path)


@functools.cache
def _shipped_weights() -> Weights:
    with (
        resources.as_file(resources.files("arfftools_datasets") / "backbone.model") as path,
        open_archive(path, _KIND, newest_version=_VERSION) as archive,
    ):
        stored = archive.arrays
        return {name: array * stored.get(f"{name}.scale", np.float32(1)) for name, array in stored.items()}
