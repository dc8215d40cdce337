"""What functions that run inside the worker use to reach Java. Importing this module starts nothing."""

import functools
import re
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from arfftools.bridge import jvm
from arfftools.bridge.errors import WekaError

# JPype's proxies for Java objects have no static types.
JavaObject = Any

_HINTS = {
    "Cannot handle": "choose another scheme or class, or convert the data with a filter",
    "weights are not equal to 1": "choose a scheme that takes weights",
    "Class attribute not set": "choose a class with -c",
    "Not enough training instances": "give it more rows that have a class",
}

_timings: defaultdict[str, float] = defaultdict(float)


@functools.cache
def java(class_name: str) -> JavaObject:
    """A Java class, by its full name."""
    import jpype

    return jpype.JClass(class_name)


def java_strings(texts: Iterable[str]) -> JavaObject:
    """A `String[]`."""
    return java("java.lang.String")[:](list(texts))


@contextmanager
def timed(stage: str) -> Iterator[None]:
    """Count this block as Weka's own work, for the caller's `stopwatch`."""
    start = time.perf_counter()
    try:
        yield
    finally:
        _timings[stage] += time.perf_counter() - start


def take_timings() -> dict[str, float]:
    taken = dict(_timings)
    _timings.clear()
    return taken


def plain_error(error: Exception) -> Exception:
    """A Java exception as one of ours. Any other is returned as it is."""
    if not jvm.is_running() or not isinstance(error, java("java.lang.Throwable")):
        return error
    reason = java_reason(error)
    for symptom, hint in _HINTS.items():
        if symptom in reason:
            return WekaError(reason, hint=hint)
    return WekaError(f"Weka failed: {reason}")


def java_reason(error: JavaObject) -> str:
    """What a Java exception says, on one line and without package names."""
    while error.getCause() is not None and error.getMessage() in (None, error.getCause().toString()):
        error = error.getCause()
    kind, message = error.getClass().getSimpleName(), " ".join((error.getMessage() or "").split())
    if isinstance(error, java("java.lang.NumberFormatException")):
        return f"{message.removeprefix('For input string: ')} is not a number of the kind needed"
    is_deliberate = kind in (
        "Exception",
        "IOException",
        "IllegalArgumentException",
        "UnassignedClassException",
    ) or isinstance(error, java("weka.core.WekaException"))
    if message and is_deliberate:
        return re.sub(r"^weka\.(?:[a-z]\w*\.)+", "", message)
    frames = [frame for frame in error.getStackTrace()[:50] if frame.getClassName().startswith("weka.")]
    place = f" in {frames[0].getClassName().rpartition('.')[2]}" if frames else ""
    return f"{kind}{place}" + (f": {message}" if message else "")
