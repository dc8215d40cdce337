"""The whole process, on Weka's own samples, beside `java -cp weka.jar` on the same Java.

Each command cross-validates in 10 folds and prints the model. Java is spared its package manager, which would
add half a second. A time is the best of a few runs, or of one if Java takes over two seconds. A first run
starts with no compiled code at all, on diabetes unless it says otherwise. Two races show what is gained by
using numba's internals: against the same command with numba imported, as its own cache would need, and with
its own compiler in place of our cut-down one.
"""

import statistics
import sys
from collections.abc import Iterator
from pathlib import Path

from arfftools.core.scheme import CLASSIFIER, best_match
from arfftools.schemes.registry import NATIVE
from benchmarks.harness import Bench, Figure, Race, cli_cost, process_cost
from tests.oracles.plain_java import java_command

_SCHEMES = "J48 NaiveBayes IBk RandomForest SMO Logistic MultilayerPerceptron JRip PART Bagging"
_SETS = ("iris", "vote", "diabetes", "segment-test")
_ONLY_IN_JAVA = (
    ("classify", "weka.classifiers.rules.DecisionTable", "diabetes"),
    ("classify", "weka.classifiers.bayes.BayesNet", "diabetes"),
    ("classify", "weka.classifiers.bayes.BayesNet", "iris"),
    ("classify", "weka.classifiers.meta.LogitBoost", "vote"),
    ("cluster", "weka.clusterers.Cobweb", "iris"),
    ("filter", "weka.filters.unsupervised.attribute.AddNoise", "diabetes"),
    ("select", "weka.attributeSelection.OneRAttributeEval", "diabetes"),
)
_COMMAND = "from arfftools.cli.app import main; main()"
_NUMBAS_COMPILER = """import numba.extending
from arfftools_native.runtime.compiler import compiling, translating
def compiled(function, options, kinds, prepare):
    prepare()
    options.pop("unrolls", None)
    return numba.njit(function, nogil=True, **options), ()
compiling.compiled = compiled
translating.register_subkernel = lambda each, options: numba.extending.register_jitable(**options)(each)
"""
# With missing values and many classes, more kernels are needed, and these schemes have the longest.
_FIRST_RUNS_ON_SOYBEAN = ("J48", "PART", "Bagging", "SMO", "AttributeSelectedClassifier")


def run(bench: Bench) -> Iterator[Race | Figure]:
    files = {name: bench.data / f"arff/real/weka/{name}.arff" for name in _SETS}
    cache = {"NUMBA_CACHE_DIR": str(bench.scratch / "kernels")}
    ratios, firsts = {}, {}
    for scheme in _SCHEMES.split():
        empty = {"NUMBA_CACHE_DIR": str(bench.scratch / scheme)}
        firsts[scheme] = _first_run(scheme, files["diabetes"], empty)
        full_name = best_match(scheme, NATIVE[CLASSIFIER])
        times = {}
        for name, file in files.items():
            ours = _best(sys.executable, "-m", "arfftools", "classify", scheme, "-t", file, env=empty, runs=3)
            times[name] = ours, _best(*java_command(), full_name, "-t", file, "-v")
            ratios[f"{scheme} on {name}"] = times[name][1] / ours
        ours, theirs = (statistics.geometric_mean(each) for each in zip(*times.values(), strict=True))
        yield Race(f"`classify {scheme}`, geometric mean over {', '.join(_SETS)}", ours, {"java": theirs})
    yield Figure(
        "All ten, geometric mean", statistics.geometric_mean(ratios.values()), "times java", at_least=2
    )
    worst = min(ratios, key=ratios.__getitem__)
    yield Figure(f"The worst case, {worst}", ratios[worst], "times java", at_least=0.7)

    floor = _best(sys.executable, "-c", "import numpy, typer", runs=7)
    ours = _best(sys.executable, "-m", "arfftools", "info", files["iris"], env=cache, runs=7)
    yield Figure("`info` on iris", ours / floor, "times importing numpy and typer", at_most=2)
    soybean = bench.data / "arff/real/weka/soybean.arff"
    for scheme in _FIRST_RUNS_ON_SOYBEAN:
        empty = {"NUMBA_CACHE_DIR": str(bench.scratch / f"{scheme} on soybean")}
        firsts[f"{scheme} on soybean"] = _first_run(scheme, soybean, empty)
    for scheme, (seconds, numba) in firsts.items():
        yield Figure(
            f"First run of {scheme}, {seconds:.1f} s", seconds / numba, "times importing numba", at_most=15
        )

    j48, compiled = (
        ("classify", "J48", "-t", files["diabetes"]),
        {"NUMBA_CACHE_DIR": str(bench.scratch / "J48")},
    )
    ours, theirs = (
        _best(sys.executable, "-c", start + _COMMAND, *j48, env=compiled, runs=3)
        for start in ("", "import numba;")
    )
    yield Race("J48 on diabetes, warm", ours, {"importing numba": theirs})
    alone = {"NUMBA_CACHE_DIR": str(bench.scratch / "plain"), "ARFFTOOLS_THREADS": "1"}
    plain = process_cost(sys.executable, "-c", _NUMBAS_COMPILER + _COMMAND, *j48, env=alone).seconds
    yield Race("J48 on diabetes, first run", firsts["J48"][0], {"numba's compiler, one core": plain})

    yield from _only_in_java(bench, cache)


def _first_run(scheme: str, file: Path, empty_cache: dict[str, str]) -> tuple[float, float]:
    """Its time, and that of importing numba just before, since the machine's speed drifts."""
    numba = _best(sys.executable, "-c", "import numba", runs=3)
    return cli_cost("classify", scheme, "-t", file, env=empty_cache).seconds, numba


def _only_in_java(bench: Bench, cache: dict[str, str]) -> Iterator[Figure]:
    for command, scheme, name in _ONLY_IN_JAVA:
        file = bench.data / f"arff/real/weka/{name}.arff"
        filtering = ["-i", file, "-o", bench.scratch / "filtered.arff"]
        wekas = {"classify": ["-t", file, "-v"], "select": ["-i", file], "filter": filtering}
        wekas_words = wekas.get(command, ["-t", file])
        theirs = _best(*java_command(), scheme, *wekas_words, runs=3)
        lines = {command: filtering if command == "filter" else ["-t", file], "weka": wekas_words}
        for each, words in lines.items():
            ours = _best(sys.executable, "-m", "arfftools", each, scheme, *words, env=cache, runs=3)
            work = f"`{each} {scheme.rpartition('.')[2]}`, which only Java has, on {name}"
            yield Figure(work, ours / theirs, "times java's time", at_most=1.3)


def _best(*command: object, env: dict[str, str] | None = None, runs: int = 2) -> float:
    times = [process_cost(*command, env=env).seconds]
    while len(times) < runs and (env is not None or times[0] < 2):
        times.append(process_cost(*command, env=env).seconds)
    return min(times)
