"""Exact principal components, for the PrincipalComponents filter and for eigenfaces."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from arfftools_native.arrays import Bytes, Floats, Singles
from arfftools_native.columns.eigenpairs import largest_eigenpairs

# Bytes less 128 have products of at most 2**14, so sums of this many are exact in single precision, which
# multiplies twice as fast. Blocks of this size also stay in the cache.
_BLOCK = 1024
_MIDDLE_BYTE = 128
_ROUNDING = 16 * np.finfo(np.float64).eps  # Smaller shares of the sum of squares are noise.


@dataclass(frozen=True, eq=False)
class Components:
    """A mean, unit `axes` as rows by falling `variances`, and the variance along all axes, kept or not."""

    mean: Floats
    axes: Floats
    variances: Floats
    total_variance: float

    def project(self, rows: ArrayLike) -> Floats:
        """Each row's coordinate along each axis."""
        return np.asarray((np.asarray(rows) - self.mean) @ self.axes.T)

    def reconstruct(self, coordinates: ArrayLike) -> Floats:
        """The rows that have these coordinates."""
        return np.asarray(np.asarray(coordinates) @ self.axes + self.mean)

    def first(self, count: int) -> "Components":
        """The leading `count` axes."""
        return Components(self.mean, self.axes[:count], self.variances[:count], self.total_variance)


def principal_components(rows: Floats | Bytes, *, count: int | None = None) -> Components:
    """Up to `count` axes of greatest variance.

    Variances divide by n - 1. Axes without variance are left out, so there may be fewer than `count`. Each
    axis has its largest entry positive. The eigenproblem solved is the smaller of the covariance matrix
    and the matrix of products between rows (Turk and Pentland, 1991).
    """
    if rows.ndim != 2 or 0 in rows.shape:
        raise ValueError(f"need shape (n >= 1, d >= 1), got {rows.shape}")
    mean = rows.mean(axis=0)
    is_wide = rows.shape[1] > len(rows)
    if rows.dtype == np.uint8:
        products = _products(rows, np.full(len(mean), _MIDDLE_BYTE, np.float32), is_wide=is_wide)
        magnitude = np.trace(products)
        if is_wide:
            products -= products.mean(axis=0)
            products -= products.mean(axis=1, keepdims=True)
        else:
            products -= len(rows) * np.outer(mean - _MIDDLE_BYTE, mean - _MIDDLE_BYTE)
    else:
        products = _products(rows, mean, is_wide=is_wide)
        magnitude = np.trace(products)
    values, axes = largest_eigenpairs(products, count)
    has_variance = values > magnitude * _ROUNDING
    values, axes = values[has_variance], axes[has_variance]
    if is_wide:
        axes = _combinations(axes / np.sqrt(values)[:, None], rows, mean)
    axes *= np.sign(np.take_along_axis(axes, np.abs(axes).argmax(axis=1)[:, None], axis=1))
    degrees = max(len(rows) - 1, 1)
    return Components(mean, axes, values / degrees, float(np.trace(products)) / degrees)


def _products(rows: Floats | Bytes, shift: Floats | Singles, *, is_wide: bool) -> Floats:
    """X X' if `is_wide` and X' X if not, for X = rows - shift, without making X."""
    products = np.zeros((min(rows.shape),) * 2)
    for start in range(0, max(rows.shape), _BLOCK):
        span = slice(start, start + _BLOCK)
        block = rows[:, span] - shift[span] if is_wide else (rows[span] - shift).T
        products += block @ block.T
    return products


def _combinations(weights: Floats, rows: Floats | Bytes, mean: Floats) -> Floats:
    """weights @ (rows - mean)."""
    spans = [slice(start, start + _BLOCK) for start in range(0, len(mean), _BLOCK)]
    return np.hstack([weights @ (rows[:, span] - mean[span]) for span in spans])
