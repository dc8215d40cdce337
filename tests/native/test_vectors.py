import os
import signal
import threading

import numpy as np
import pytest

from arfftools_native.runtime.allocation_free import bare_kernel
from arfftools_native.runtime.interruption import spend, work_meter
from arfftools_native.runtime.vectors import band_at, greatest, least, partial_vector_at, put, where


@bare_kernel
def mixed(values, out):
    band = band_at(values, 1)
    put(out, 0, where(band > 0, 1 / band, band * band - 2.5))
    put(out, 32, partial_vector_at(values, 30, 3))
    return least(band), greatest(band)


@bare_kernel
def endless(meter):
    while meter[0] >= 0:
        spend(meter, 1000)


@pytest.mark.usefixtures("both_jit_modes")
def test_vectors_compute_what_numpy_does():
    values, out = np.random.default_rng(0).normal(size=33), np.ones(40)
    band = values[1:]

    assert mixed(values, out) == (band.min(), band.max())
    assert out.tolist() == [*np.where(band > 0, 1 / band, band * band - 2.5), *values[30:], *[0] * 5]


@pytest.mark.usefixtures("ctrl_c_works")
def test_ctrl_c_ends_a_kernel_that_would_never_return():
    endless(work_meter() - 1)
    threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()

    with pytest.raises(KeyboardInterrupt):
        endless(work_meter())
