import re
import shlex
import shutil
from pathlib import Path

import pytest


@pytest.fixture
def here(tmp_path, monkeypatch):
    """Work in a folder of the sample files. They are too small to be worth compiling for."""
    shutil.copytree(Path(__file__).with_name("files"), tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ARFFTOOLS_JIT", "never")


@pytest.fixture
def follow(cli):
    """Run a command that must stop, and run it again with the options that `pattern` finds in its hint."""

    def run(command, pattern):
        stopped = cli(*shlex.split(command))
        assert stopped.code == 1, stopped
        options = re.findall(pattern, stopped.stderr.partition("hint:")[2])
        assert options, stopped.stderr
        followed = cli(*shlex.split(" ".join([command, *options])))
        assert followed.code == 0, followed.stderr
        return followed

    return run
