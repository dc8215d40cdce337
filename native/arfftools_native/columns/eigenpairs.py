"""The largest eigenvalues of a positive semidefinite matrix and their eigenvectors, to rounding error."""

import numpy as np

from arfftools_native.arrays import Floats

_WIDTH = 8  # Vectors added to the Krylov space at a time.
_RESIDUAL = 1e-13  # Of the largest eigenvalue. LAPACK's own residuals are about a hundredth of this.
_SAME_VALUE = 1e-6


def largest_eigenpairs(matrix: Floats, count: int | None = None) -> tuple[Floats, Floats]:
    """`count` falling eigenvalues, by default all, and their unit eigenvectors as rows."""
    found = None if count is None else _by_block_lanczos(matrix, count)
    return found or _by_lapack(matrix, count)


def _by_lapack(matrix: Floats, count: int | None) -> tuple[Floats, Floats]:
    values, vectors = np.linalg.eigh(matrix)
    return values[::-1][:count], np.ascontiguousarray(vectors.T[::-1][:count])


def _by_block_lanczos(matrix: Floats, count: int) -> tuple[Floats, Floats] | None:
    """None unless a Krylov space of half the matrix's size settles it. Past that, LAPACK is quicker."""
    next_check, largest = 3 * count + 12 * _WIDTH, len(matrix) // 2
    if next_check + _WIDTH > largest:
        return None
    basis, images = np.empty((2, largest, len(matrix)))
    block = np.random.default_rng(0).standard_normal((_WIDTH, len(matrix)))
    for end in range(_WIDTH, largest + 1, _WIDTH):
        start = end - _WIDTH
        for _ in range(2):  # The second pass removes what rounding left of the earlier vectors.
            block = np.linalg.qr((block - (block @ basis[:start].T) @ basis[:start]).T)[0].T
        basis[start:end] = block
        images[start:end] = block = block @ matrix
        if end >= next_check:
            values, weights = _by_lapack(basis[:end] @ images[:end].T, count)
            vectors = weights @ basis[:end]
            residuals = np.linalg.norm(weights @ images[:end] - values[:, None] * vectors, axis=1)
            if residuals.max() <= _RESIDUAL * values[0]:
                return (values, vectors) if _is_complete(values, vectors) else None
            next_check = end + end // 5
    return None


def _is_complete(values: Floats, vectors: Floats) -> bool:
    """A Krylov space holds only `_WIDTH` copies of a repeated eigenvalue, and decays once it is exhausted."""
    may_hide_copies = (values[_WIDTH - 1 :] >= values[: 1 - _WIDTH] * (1 - _SAME_VALUE)).any()
    return not may_hide_copies and np.allclose(vectors @ vectors.T, np.eye(len(values)), rtol=0, atol=1e-12)
