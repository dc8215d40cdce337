"""numba's compiler, cut down to what kernels need, so that a first run takes far less time."""
