"""The package as users get it: from a wheel or a git URL, away from the checkout, and without Java."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from arfftools.core.version import VERSION

CHECKOUT = Path(__file__).parents[2]
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation"]


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done


def package_files(site):
    files = (
        path for name in ("", "_native", "_datasets") for path in (site / f"arfftools{name}").rglob("*.*")
    )
    return {path.relative_to(site): path.read_bytes() for path in files if "__pycache__" not in path.parts}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    for name in ("arfftools", "native", "datasets"):
        shutil.copytree(CHECKOUT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(CHECKOUT / name, folder)
    return folder


@pytest.fixture(scope="module")
def site(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    run(*PIP, "wheel", *OFFLINE, "--wheel-dir", folder, source)
    run(
        *PIP,
        "install",
        *OFFLINE,
        "--target",
        folder / "site",
        folder / f"arfftools-{VERSION}-py3-none-any.whl",
    )
    return folder / "site"


def test_the_demo_runs_from_the_wheel_without_java(site, tmp_path):
    unset = ("JAVA_HOME", "ARFFTOOLS_JIT", "ARFFTOOLS_DATA")
    inherited = {name: value for name, value in os.environ.items() if name not in unset}
    options = {"cwd": tmp_path, "env": {**inherited, "PATH": str(tmp_path), "PYTHONPATH": str(site)}}
    assert (
        str(site)
        in run(sys.executable, "-c", "import arfftools; print(arfftools.__file__)", **options).stdout
    )

    done = run(sys.executable, "-m", "arfftools", "demo", "-o", "out", **options)

    assert "Compiling" in done.stderr
    assert {"train.arff", "test.arff", "report.pdf", "report.html"} <= {
        path.name for path in tmp_path.glob("out/*")
    }
    assert json.loads((tmp_path / "out/report.json").read_text())["agrees"] is True
    assert list((tmp_path / "out").rglob("overlays/**/*.*g"))


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_git_url_installs_what_the_wheel_does(source, site, tmp_path):
    git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "test"]):
        run(*git, *step)

    run(*PIP, "install", *OFFLINE, "--target", tmp_path, f"git+{source.as_uri()}")

    assert package_files(tmp_path) == package_files(site)
