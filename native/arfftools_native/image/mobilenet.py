"""The feature maps of MobileNetV3-Large (Howard and others, ICCV 2019), from weights trained elsewhere.

Maps are (rows, columns, channels). Batch normalisation must already be folded into the weights.
"""

from collections.abc import Mapping

import numpy as np

from arfftools_native.arrays import Bytes, Singles
from arfftools_native.runtime.blas import one_blas_thread
from arfftools_native.runtime.jit import kernel_with

# For each stage after the first: its blocks, the stride of the first, and whether it uses hard swish.
_STAGES = ((2, 2, False), (3, 2, False), (4, 2, True), (2, 1, True), (3, 2, True))
_MEAN, _SPREAD = np.array([(123.675, 116.28, 103.53), (58.395, 57.12, 57.375)], np.float32)

# A layer's weights are under its name, and its biases under the name and ".bias".
Weights = Mapping[str, Singles]


@one_blas_thread()
def feature_maps(weights: Weights, rgb: Bytes) -> dict[int, Singles]:
    """The last map at each of the strides 4, 8, 16 and 32. Cell i is centred on pixel i * stride."""
    padded = np.pad((rgb - _MEAN) / _SPREAD, ((1, 1), (1, 1), (0, 0)))
    windows = np.lib.stride_tricks.sliding_window_view(padded, (3, 3, 3))[::2, ::2]
    cells = _mixed(weights, "stem", windows.reshape(*windows.shape[:2], 27), swish=True)
    cells += _projected(weights, "0.0.project", _filtered(weights, "0.0.filter", cells, 1, swish=False))
    maps, total_stride = {}, 2
    for stage, (blocks, stride, swish) in enumerate(_STAGES, 1):
        cells = _block(weights, f"{stage}.0", cells, stride, swish)
        for block in range(1, blocks):
            cells += _block(weights, f"{stage}.{block}", cells, 1, swish)
        total_stride *= stride
        maps[total_stride] = cells
    return maps


def _block(weights: Weights, name: str, cells: Singles, stride: int, swish: bool) -> Singles:
    wide = _mixed(weights, f"{name}.expand", cells, swish=swish)
    wide = _filtered(weights, f"{name}.filter", wide, stride, swish=swish)
    if f"{name}.squeeze" in weights:
        summary = _mixed(weights, f"{name}.squeeze", wide.mean(axis=(0, 1), keepdims=True), swish=False)
        wide *= np.clip(_projected(weights, f"{name}.excite", summary) / 6 + 0.5, 0, 1)
    return _projected(weights, f"{name}.project", wide)


def _product(cells: Singles, matrix: Singles) -> Singles:
    return (cells.reshape(-1, len(matrix)) @ matrix).reshape(*cells.shape[:2], -1)


def _projected(weights: Weights, name: str, cells: Singles) -> Singles:
    return _product(cells, weights[name]) + weights[f"{name}.bias"]


def _mixed(weights: Weights, name: str, cells: Singles, *, swish: bool) -> Singles:
    return _activated(_product(cells, weights[name]), weights[f"{name}.bias"], swish)


def _filtered(weights: Weights, name: str, cells: Singles, stride: int, *, swish: bool) -> Singles:
    """Each channel under its own small filter, with zeros beyond the edges."""
    filters, (rows, columns, channels) = weights[name], cells.shape
    if filters.shape != (len(filters), len(filters), channels):
        raise ValueError(f"filters of shape {filters.shape} do not fit cells of shape {cells.shape}")
    sums = np.zeros((-(-rows // stride), -(-columns // stride), channels), np.float32)
    _filter_channels(cells, filters, stride, sums)
    return _activated(sums, weights[f"{name}.bias"], swish)


def _activated(cells: Singles, biases: Singles, swish: bool) -> Singles:
    # Whole rows vectorise however few the channels are.
    _activate(cells.reshape(len(cells), -1), np.tile(biases.reshape(cells.shape[2]), cells.shape[1]), swish)
    return cells


@kernel_with(fastmath=True)
def _activate(rows: Singles, biases: Singles, swish: bool) -> None:
    zero, half, one, sixth = np.float32(0), np.float32(0.5), np.float32(1), np.float32(1 / 6)
    for y in range(len(rows)):
        for x in range(len(biases)):
            value = rows[y, x] + biases[x]
            rows[y, x] = value * min(max(value * sixth + half, zero), one) if swish else max(value, zero)


@kernel_with(fastmath=True)
def _filter_channels(cells: Singles, filters: Singles, stride: int, sums: Singles) -> None:
    rows, columns, channels = cells.shape
    side = len(filters)
    for y in range(sums.shape[0]):
        top = y * stride - side // 2
        for x in range(sums.shape[1]):
            left = x * stride - side // 2
            for down in range(max(-top, 0), min(side, rows - top)):
                for across in range(max(-left, 0), min(side, columns - left)):
                    row, column = np.uint64(top + down), np.uint64(left + across)
                    tap_y, tap_x = np.uint64(down), np.uint64(across)
                    for channel in range(channels):
                        sums[y, x, channel] += cells[row, column, channel] * filters[tap_y, tap_x, channel]
