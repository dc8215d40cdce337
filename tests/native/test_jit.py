import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import arfftools_native
from arfftools_native.runtime.threads import map_ranges, parallel_map, thread_count
from arfftools_native.weka.java_random import next_int, seeded, shuffled

SHUFFLE = "from arfftools_native.calling import draw, seeded; print(draw(seeded(1)))"
CALLER = """
from arfftools_native.weka.java_random import next_int, seeded
from arfftools_native.runtime.jit import kernel
draw = kernel(lambda state: next_int(state, 100))

@kernel
def total(values, start=0):
    if not len(values):
        raise ValueError("nothing to add")
    return start + values.sum()

@kernel
def doubled(values):
    return 2 * values
"""
SMALL_JOB = """
from arfftools_native.calling import draw, seeded
from arfftools_native.weka.java_random import _shuffle
import numpy as np
before = draw.sized(10_000) is draw
_shuffle(np.arange(3), seeded(1))
print(before + 2 * (draw.sized(10_000) is draw))
"""
EVERY_KIND = """
import sys, numpy as np
from arfftools_native.calling import doubled, total
frozen = np.arange(6.0)
frozen.flags.writeable = False
for values in (np.arange(6.0), np.arange(6), np.arange(12.0)[::2] / 2, frozen):
    assert total(values) == total(values, start=0) == total(values, np.int64(1)) - 1 == 15
had_numba = "numba" in sys.modules
assert doubled(np.arange(3.0)).tolist() == [0, 2, 4]
try:
    total(np.empty(0))
except ValueError as error:
    assert error.args == ("nothing to add",)
    import numba
    assert numba.njit(lambda x: x + np.ones(2))(1).tolist() == [2, 2]
    print(int(had_numba))
"""


@pytest.fixture
def package_copy(tmp_path):
    copy = tmp_path / "arfftools_native"
    shutil.copytree(
        Path(arfftools_native.__file__).parent, copy, ignore=shutil.ignore_patterns("__pycache__")
    )
    (copy / "calling.py").write_text(CALLER)
    return copy


def draw(package, program=SHUFFLE, **environment):
    inherited = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    command, settings = [sys.executable, "-B", "-c", program], {**inherited, **environment}
    done = subprocess.run(
        command, cwd=package.parent, env=settings, capture_output=True, text=True, check=True
    )
    return int(done.stdout), "Compiling" in done.stderr


def test_a_kernel_compiles_once_and_again_when_a_callee_changes_or_the_cache_is_damaged(package_copy):
    assert [draw(package_copy), draw(package_copy)] == [(85, True), (85, False)]
    for damage in (
        lambda content: content[:-9] + b"x" * 9,
        lambda content: content[:40],
        lambda content: b"",
    ):
        (cached,) = package_copy.glob("__pycache__/kernels/*")
        cached.write_bytes(damage(cached.read_bytes()))
        assert draw(package_copy) == (85, True)
    assert draw(package_copy) == (85, False)
    assert draw(package_copy, NUMBA_DISABLE_JIT="1") == (85, False)
    callee = package_copy / "weka/java_random.py"
    callee.write_text(callee.read_text().replace("return draw % bound", "return -1"))
    assert draw(package_copy) == (-1, True)


def test_a_small_job_runs_compiled_only_once_another_is_loaded_and_its_kernel_is_cached(package_copy):
    neither_time, only_after_loading = 0, 2
    assert draw(package_copy, SMALL_JOB, ARFFTOOLS_JIT="") == (neither_time, True)
    draw(package_copy)
    assert draw(package_copy, SMALL_JOB, ARFFTOOLS_JIT="") == (only_after_loading, False)


def test_cached_code_runs_without_numba_and_beside_it(package_copy):
    assert [draw(package_copy, EVERY_KIND), draw(package_copy, EVERY_KIND)] == [(1, True), (0, False)]


def test_kernels_run_where_no_cache_can_be_written(package_copy):
    (blocked := package_copy / "__pycache__").touch()
    assert draw(package_copy, HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == (85, True)


@pytest.mark.usefixtures("both_jit_modes")
def test_draws_equal_javas():
    assert next_int(seeded(1), 100) == 85
    assert shuffled(np.arange(10), seeded(1)).tolist() == [6, 9, 7, 8, 4, 2, 0, 3, 1, 5]


def test_parallel_work_keeps_its_order_and_does_not_nest(monkeypatch):
    monkeypatch.setenv("ARFFTOOLS_THREADS", "3")
    assert list(parallel_map(lambda n: (n, thread_count()), range(50))) == [(n, 1) for n in range(50)]
    assert map_ranges(lambda *span: span, 10, smallest=3) == [(0, 3), (3, 6), (6, 10)]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_gets_threads_of_its_own():
    script = """
import multiprocessing
from arfftools_native.runtime.threads import parallel_map
def total(count): return sum(parallel_map(abs, range(count)))
total(10)
print(multiprocessing.get_context("fork").Pool(1).apply(total, [5]))
"""
    threads = {**os.environ, "ARFFTOOLS_THREADS": "2"}
    assert subprocess.check_output([sys.executable, "-c", script], env=threads, timeout=60).strip() == b"10"
