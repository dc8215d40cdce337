"""Java's own exponential and logarithm."""

import platform

import numpy as np
import pytest

from arfftools.bridge.java import java
from arfftools.bridge.worker import in_worker

needs_x86_java = pytest.mark.skipif(
    platform.machine().lower() not in ("x86_64", "amd64"), reason="Java has another exp and log here"
)


@in_worker
def in_java(name, values):
    """A function of `java.lang.Math`, for each value."""
    function = getattr(java("java.lang.Math"), name)
    return np.array([function(value) for value in values.tolist()])
