"""A first run hands kernels to a second process, which must leave a warm cache and nothing else."""

import json
import os
import subprocess
import sys

import pytest

# Each program prints its result, the kernels that it compiled itself, and the processes that it started.
WATCH = """
import atexit, json, subprocess, sys, time
import numpy as np
started, here, result = [], [], None
atexit.register(lambda: print(json.dumps([result, here, [each.poll() is not None for each in started]])))
class Watched(subprocess.Popen):
    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        started.append(self)
subprocess.Popen = Watched
from arfftools_native.runtime import background
from arfftools_native.runtime.cache import KernelFiles
save = KernelFiles.save
KernelFiles.save = lambda self, *rest: (here.append(self._name.rpartition(".")[2]), save(self, *rest))
from arfftools_native.weka.java_random import _shuffle, seeded
def shuffle(steps):
    _shuffle.sized(steps)(order := np.arange(10), seeded(1))
    return order.tolist()
def wait():
    while not background.orders.are_done():
        time.sleep(0.01)
"""
JAVAS_ORDER = [6, 9, 7, 8, 4, 2, 0, 3, 1, 5]
MIDDLING, LARGE = 100_001, 10**8


@pytest.fixture
def run(tmp_path):
    def running(program, threads=2):
        settings = {"NUMBA_CACHE_DIR": str(tmp_path), "ARFFTOOLS_JIT": "", "ARFFTOOLS_THREADS": str(threads)}
        command = [sys.executable, "-c", WATCH + program]
        done = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True, timeout=200)
        assert done.returncode == 0, done.stderr
        assert done.stderr.count("\n") == done.stderr.count("Compiling") <= 1
        return *json.loads(done.stdout), bool(done.stderr)

    return running


def test_a_middling_job_is_compiled_elsewhere_and_the_next_run_is_warm(run):
    assert run(f"result = shuffle({MIDDLING}); wait()") == (JAVAS_ORDER, [], [True], True)
    assert run(f"result = shuffle({LARGE})") == (JAVAS_ORDER, [], [], False)


def test_what_is_still_waiting_at_exit_is_compiled_then(run):
    never_ready = "background._PROGRAM = 'input()'"
    assert run(f"{never_ready}; result = shuffle({MIDDLING})") == (JAVAS_ORDER, ["_shuffle"], [True], True)
    assert run(f"result = shuffle({LARGE})") == (JAVAS_ORDER, [], [], False)


def test_one_thread_means_no_second_process(run):
    assert run(f"result = shuffle({MIDDLING})", threads=1) == (JAVAS_ORDER, ["_shuffle"], [], True)


def test_a_job_that_grows_does_not_wait_for_a_second_process_that_has_died(run):
    program = f"shuffle({MIDDLING}); started[0].kill(); started[0].wait(); result = shuffle({LARGE})"
    assert run(program) == (JAVAS_ORDER, ["_shuffle"], [True], True)


def test_a_job_is_done_where_no_second_process_can_start(run):
    program = f"sys.executable = 'no-such-python'; shuffle({MIDDLING}); result = shuffle(1)"
    assert run(program) == (JAVAS_ORDER, ["_shuffle"], [], True)


def test_the_second_process_ends_when_it_is_idle(run):
    program = f"""
background._IDLE_SECONDS = 0.1
shuffle({MIDDLING})
started[0].wait(100)
result = shuffle({LARGE})
"""
    assert run(program) == (JAVAS_ORDER, [], [True], True)


def test_the_second_process_imports_nothing_from_the_current_folder(run, tmp_path):
    (tmp_path / "numba.py").write_text("raise SystemExit")
    run(f"import os; sys.path.remove(''); os.chdir({str(tmp_path)!r}); shuffle({MIDDLING}); wait()")
    assert run(f"result = shuffle({LARGE})") == (JAVAS_ORDER, [], [], False)


def test_a_rehearsal_has_the_kernels_of_its_tiny_job_compiled(run):
    program = f"""
from arfftools_native.weka.tolerance import _majorities
_majorities.rehearse({LARGE}, lambda: shuffle(1))
wait()
"""
    assert run(program) == (None, [], [True], True)
    assert run(f"result = shuffle({LARGE})") == (JAVAS_ORDER, [], [], False)


@pytest.mark.parametrize("scheme", ["J48 -R", "Bagging -I 2"])
def test_a_first_run_gives_the_answers_of_later_ones_and_leaves_them_nothing_to_compile(run, scheme):
    program = f"""
import arfftools
random = np.random.default_rng(1)
values = random.normal(size=(900, 8)).round(1)
labels = np.where(values[:, 0] + random.normal(size=900) > 0, "a", "b")
values[random.random(values.shape) < 0.05] = np.nan
lines = [",".join([*map(str, row), label]).replace("nan", "?") for row, label in zip(values, labels)]
header = ["@relation r", *(f"@attribute x{{n}} numeric" for n in range(8)), "@attribute c {{a,b}}", "@data"]
import os, pathlib
(file := pathlib.Path(os.environ["NUMBA_CACHE_DIR"], "data.arff")).write_text("\\n".join(header + lines))
table = arfftools.read(file)
result = arfftools.learner({scheme!r}, engine="native").fit(table).distribution(table).tolist()
"""
    answers, _, ended, _ = run(program)

    assert all(ended)
    assert run(program) == (answers, [], [], False)
