"""Rule learners and wrappers beside Weka.

Weka's times are those inside Java, without start-up or the transfer of data, after a warm-up on a small set.
Where it needs seconds it is timed once. Ours are whole Python calls on all cores. Ten folds are the fits and
the predictions of the same folds.
"""

from collections.abc import Iterator
from functools import partial

from arfftools.core.table import Table
from arfftools.formats.files import read
from arfftools.learners.factory import learner
from arfftools.prepare.folds import CrossValidationFolds
from benchmarks.harness import Bench, Race, best_time, weka_time

_RULE_LEARNERS = ("OneR", "PART", "JRip")
_LARGE_SETS = ("letter", "waveform5000", "spambase")
_WRAPPERS = (
    "Vote -B J48 -B NaiveBayes -B PART",
    "Stacking -B J48 -B NaiveBayes -M J48",
    "FilteredClassifier",
    'CostSensitiveClassifier -cost-matrix "[0 1 1; 1 0 1; 5 5 0]" -M -W J48',
    'CVParameterSelection -P "C 0.1 0.3 3" -W J48',
)


def run(bench: Bench) -> Iterator[Race]:
    small = read(bench.data / "arff/real/weka/diabetes.arff")
    large = {name: read(bench.data / f"arff/real/uci/{name}.arff") for name in _LARGE_SETS}
    for scheme in _RULE_LEARNERS:
        yield _folds(scheme, small)
        for name, table in large.items():
            yield _fit(scheme, name, table, 30 if name == "letter" and scheme != "OneR" else 10)
    for scheme in _WRAPPERS:
        yield _folds(scheme.replace("[0 1 1; 1 0 1; 5 5 0]", "[0 1; 5 0]"), small)
        yield _fit(scheme, "waveform5000", large["waveform5000"], 10)


def _folds(scheme: str, table: Table) -> Race:
    folds = list(CrossValidationFolds(table))

    def validate(engine: str) -> object:
        return list(learner(scheme, engine).fold_distributions(table, folds))

    ours, weka = best_time(partial(validate, "native")), _in_weka(partial(validate, "weka"))
    return Race(f"{scheme}, 10 folds of diabetes", ours, {"Weka": weka}, {"Weka": 3})


def _fit(scheme: str, name: str, table: Table, target: float) -> Race:
    ours = best_time(lambda: learner(scheme, "native").fit(table))
    weka = _in_weka(lambda: learner(scheme, "weka").fit(table))
    return Race(f"Fit {scheme}, {name}", ours, {"Weka": weka}, {"Weka": target})


def _in_weka(work) -> float:
    first = weka_time(work, 1)
    return first if first > 1 else min(first, weka_time(work, 3))
