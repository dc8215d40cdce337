"""Kernels, their cache and threads: the only place that touches numba's internals."""
