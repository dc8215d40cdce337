"""What every suite measures with."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from arfftools.bridge.worker import stopwatch


@dataclass(frozen=True)
class Race:
    """Seconds for the same work, ours and each peer's, and the ratio to each peer that we aim for."""

    work: str
    ours: float
    peers: Mapping[str, float]
    targets: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Figure:
    """A measurement that is not a race, such as an accuracy or a peak of memory."""

    work: str
    value: float
    unit: str = ""
    at_least: float | None = None
    at_most: float | None = None


@dataclass(frozen=True)
class ProcessCost:
    seconds: float
    peak_megabytes: float


@dataclass(frozen=True)
class CommandCost:
    """A whole process: the first after installing, which compiles what it needs, and a later one."""

    work: str
    first: ProcessCost
    warm: ProcessCost


@dataclass(frozen=True)
class Bench:
    """The public data folder, a scratch folder, and a Python that has OpenCV 4 (if one was given)."""

    data: Path
    scratch: Path
    opencv4_python: Path | None


def best_time(
    work: Callable[[], object],
    *,
    runs: int = 5,
    patience: float = 2.0,
    clock: Callable[[], float] = time.perf_counter,
) -> float:
    """The best of up to `runs` timings. Long work gets only two, of which one is warm."""
    times: list[float] = []
    while len(times) < runs and (len(times) < 2 or sum(times) < patience):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def weka_time(work: Callable[[], object], runs: int = 3) -> float:
    """The best of a few timings by the clock inside Java, which leaves out start-up and transfer."""
    times = []
    for _ in range(runs):
        with stopwatch() as seconds:
            work()
        times.append(seconds["fit"] + seconds["predict"])
    return min(times)


def process_cost(*command: object, env: Mapping[str, str] | None = None) -> ProcessCost:
    """The wall time and peak memory of one whole process."""
    # A child inherits its parent's memory peak, so a small process in between does the measuring.
    meter = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    words = [sys.executable, "-S", "-c", meter, *map(str, command)]
    done = subprocess.run(words, env={**os.environ, **(env or {})}, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{words[4:]} failed:\n{done.stderr}")
    seconds, peak = map(float, done.stdout.split())
    return ProcessCost(seconds, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024))


def cli_cost(*arguments: object, env: Mapping[str, str] | None = None) -> ProcessCost:
    """`process_cost` of an arfftools command."""
    return process_cost(sys.executable, "-m", "arfftools", *arguments, env=env)
