"""numba's compiler, cut down to what kernels need, which halves the time that a first run takes."""
