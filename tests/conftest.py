"""Fixtures that every test can use."""

import os
import signal
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from arfftools.cli.app import run

# Test data is small enough to run uncompiled, which would leave the compiled kernels untested.
os.environ.setdefault("ARFFTOOLS_JIT", "always")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data. Tests that need it are skipped on a bare clone."""
    if not os.environ.get("ARFFTOOLS_DATA"):
        pytest.skip("set ARFFTOOLS_DATA to the public data folder")
    return Path(os.environ["ARFFTOOLS_DATA"]).resolve(strict=True)


@pytest.fixture(params=["always", "never"], ids=["compiled", "uncompiled"])
def both_jit_modes(request, monkeypatch):
    """Run a test with kernels compiled, and again with them as plain Python."""
    monkeypatch.setenv("ARFFTOOLS_JIT", request.param)


@dataclass(frozen=True)
class Outcome:
    code: int
    stdout: str
    stderr: str


@pytest.fixture
def cli(capfd):
    """Run a command in this process, as in `cli("info", path, "--json")`."""

    def invoke(*arguments):
        capfd.readouterr()
        code = run([str(argument) for argument in arguments])
        return Outcome(code, *capfd.readouterr())

    return invoke


@pytest.fixture
def ctrl_c_works():
    """A shell starts background jobs with Ctrl-C ignored, and a test that waits for one would never end."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.siginterrupt(signal.SIGINT, False)  # As polars leaves it: a blocked read carries on.
    yield
    signal.signal(signal.SIGINT, inherited)
