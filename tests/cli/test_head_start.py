"""A command that is sure to need Java starts it first, and no other command starts it at all."""

import os
import shlex
import signal
import subprocess
import sys

import pytest

from arfftools.bridge.doctor import check_weka
from arfftools.cli.head_start import needs_java
from arfftools.formats.files import write
from tests.bridge.test_life import is_gone
from tests.filters.tables import plain_table

# Prints each process that is started, and whether NumPy had been imported by then.
WATCHED = """import subprocess, sys
start = subprocess.Popen.__init__
def watched(self, *arguments, **options):
    start(self, *arguments, **options)
    print("started", self.pid, "numpy" in sys.modules, file=sys.stderr, flush=True)
subprocess.Popen.__init__ = watched
from arfftools.cli.app import main
main()"""


@pytest.fixture
def data(tmp_path):
    write(plain_table(0), tmp_path / "data.arff")
    return tmp_path / "data.arff"


def watched(*words, **variables):
    command = [sys.executable, "-c", WATCHED, *map(str, words)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, **pipes, encoding="utf-8", env=os.environ | variables)


@pytest.mark.parametrize(
    "line",
    [
        "classify BayesNet -t a.arff",
        "classify -t a.arff 'rules.DecisionTable -X 2'",
        "classify J48 -t a.arff --engine=weka",
        "classify J48 -F AddNoise -t a.arff",
        "compare J48 -t a.arff",
        "compare Cobweb -t a.arff",
        "cluster Cobweb -t a.arff",
        "filter Normalize supervised.NominalToBinary -i a.arff -o b.arff",
        "select OneRAttributeEval -t a.arff",
        "associate FPGrowth -t a.arff",
    ],
)
def test_these_need_java(line):
    assert needs_java(shlex.split(line))


@pytest.mark.parametrize(
    "line",
    [
        "",
        "info BayesNet",
        "classify 'J48 -C 0.1' -t a.arff -F Normalize",
        "classify J48 -t a.arff -c BayesNet --ignore LMT",
        "classify J84 -t a.arff",
        "classify GaussianNB -t a.arff",
        "classify BayesNet --help",
        "classify BayesNet -t a.arff --engine native",
        "compare J48 -t a.arff --engine native --engine sklearn",
        "compare 'Bagging -W InfoGainTree' -t a.arff",
        "filter NominalToBinary SMOTE -i a.arff -o b.arff",
        "select CfsSubsetEval --search GreedyStepwise -t a.arff",
    ],
)
def test_these_do_not(line):
    assert not needs_java(shlex.split(line))


def test_a_native_scheme_starts_no_process(data):
    printed, said = watched("classify", "ZeroR", "-t", data).communicate()
    assert "Correctly Classified" in printed
    assert "started" not in said


def test_the_worker_that_was_started_first_does_the_work_and_then_ends(cli, data):
    expected = cli("classify", "BayesNet", "-t", data).stdout
    printed, said = watched("classify", "BayesNet", "-t", data).communicate()
    ((_, process_id, was_late),) = (line.split() for line in said.splitlines() if line.startswith("started"))
    assert (printed, was_late) == (expected, "False")
    assert is_gone(int(process_id))


def test_a_worker_that_is_never_used_ends_too(tmp_path):
    started, error, *_ = (
        watched("classify", "BayesNet", "-t", tmp_path / "no.arff").communicate()[1].splitlines()
    )
    assert "no.arff" in error
    assert is_gone(int(started.split()[1]))


def test_a_java_that_cannot_start_is_reported_by_the_command(data):
    command = watched("classify", "BayesNet", "-t", data, ARFFTOOLS_HEAP="1m")
    assert "error: Java could not start" in command.communicate()[1]
    assert command.returncode == 3


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.usefixtures("ctrl_c_works")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_a_command_that_is_stopped_while_java_starts_leaves_none(data, name):
    check_weka()  # Without a class archive, Java would not start until it is needed.
    with watched("classify", "LogitBoost -I 2000000", "-t", data) as command:
        process_id = int(command.stderr.readline().split()[1])
        with pytest.raises(subprocess.TimeoutExpired):
            command.wait(0.15)
        command.send_signal(getattr(signal, name))
    assert is_gone(process_id)
