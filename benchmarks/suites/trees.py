"""Forests, trees, Bagging and AdaBoostM1 beside Weka, scikit-learn and Intel's oneDAL, all with defaults.

Weka's times are those inside Java, warm, on its default of one thread; its forests are timed once. Ours are
whole Python calls on all cores, and the other two peers get all cores too. Their forests have 100 trees that
try as many attributes at a node as Weka's. oneDAL, from the package scikit-learn-intelex, is left out if it
is not installed. It first sorts values into 256 bins, so it does not look at every cut. "Replayed" sets have
missing values or a fractional class, so that Weka's sort must be followed swap for swap. Memory is the peak
of a whole process that has 1,000,000 rows of 10 numbers and a noisy class. To save minutes, it grows two
trees, copies them until it holds 98, and then grows two more.
"""

import importlib.util
import statistics
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np

from arfftools.core.table import Table
from arfftools.formats.files import read
from arfftools.learners.factory import learner
from arfftools.prepare.folds import CrossValidationFolds
from arfftools_native.runtime.threads import thread_count
from benchmarks.harness import Bench, Figure, Race, best_time, process_cost, weka_time

_COUNTED = ("uci/letter", "uci/spambase", "uci/waveform5000", "regression/cal.housing")
_REPLAYED = ("weka/hypothyroid", "regression/puma32H", "regression/elevators")
_LARGE = (*_COUNTED, "uci/optdigits", "uci/nursery", "regression/puma32H", "regression/elevators")
_SMALL = ("weka/glass", "weka/vote", "weka/diabetes", "weka/cpu")
_OTHERS = ("REPTree", "DecisionStump", "M5P", "Bagging", "AdaBoostM1")
_FOREST_TARGETS = {"Weka": 15, "scikit-learn": 5, "oneDAL": 2}
_MILLION_ROWS = """
import numpy as np
rng = np.random.default_rng(1)
values = rng.random((1_000_000, 11))
values[:, -1] = values[:, :3].sum(axis=1) + values[:, -1] > 2
"""
_OUR_FOREST = """
from arfftools import Attribute, Table, learner
attributes = [*map(Attribute, "abcdefghij"), Attribute.nominal("class", "01")]
two_trees = lambda: learner("RandomForest -I 2").fit(Table(attributes, values)).members.groves
"""
_THEIR_FOREST = """
from sklearn.ensemble import RandomForestClassifier
two_trees = lambda: RandomForestClassifier(2, max_features=4, n_jobs=-1).fit(values[:, :-1], values[:, -1])
"""
_HUNDRED_TREES = """
import copy
trees = [two_trees()]
trees += [copy.deepcopy(trees[0]) for _ in range(48)]
trees.append(two_trees())
"""


def run(bench: Bench) -> Iterator[Race | Figure]:
    names = dict.fromkeys((*_LARGE, *_REPLAYED, *_SMALL))
    tables = {name: read(bench.data / f"arff/real/{name}.arff").with_class("last") for name in names}
    yield from _small_data([tables[name] for name in _SMALL])  # First, since it warms Java up.
    yield from _forests({name.partition("/")[2]: tables[name] for name in _COUNTED})
    yield from _fits("RandomForest", {name: tables[name] for name in _REPLAYED}, "replayed sets", 4, runs=1)
    for scheme in _OTHERS:
        yield from _fits(scheme, {name: tables[name] for name in _LARGE}, "sets of 4,000 rows or more", 10)
    yield from _memory()


def _takes(scheme: str, table: Table) -> bool:
    return table.class_attribute.type in learner(scheme, "native").takes().classes


def _small_data(tables: list[Table]) -> Iterator[Figure]:
    for scheme in ("RandomTree", "RandomForest", *_OTHERS):
        ratios = []
        for table in filter(partial(_takes, scheme), tables):
            folds = list(CrossValidationFolds(table))

            def validate(
                engine: str, scheme: str = scheme, table: Table = table, folds: list = folds
            ) -> None:
                list(learner(scheme, engine).fold_distributions(table, folds))

            for _ in range(3):  # Small jobs run uncompiled at first.
                validate("native")
            theirs = weka_time(partial(validate, "weka"), 2 if scheme == "RandomForest" else 6)
            ratios.append(theirs / best_time(partial(validate, "native")))
        work = f"{scheme}, 10 folds of a few hundred rows: geometric mean over Weka"
        yield Figure(work, statistics.geometric_mean(ratios), "x", 3)


def _forests(tables: Mapping[str, Table]) -> Iterator[Race | Figure]:
    ratios = defaultdict(list)
    for name, table in tables.items():
        rows, targets, ours = table.to_numpy()[:, :-1].copy(), table.class_values(), learner("RandomForest")
        rivals = _rival_forests(table)
        peers = {"Weka": weka_time(partial(learner("RandomForest", "weka").fit, table), 1)}
        peers |= {peer: best_time(partial(each.fit, rows, targets), runs=2) for peer, each in rivals.items()}
        yield (race := Race(f"Fit RandomForest, {name}", best_time(partial(ours.fit, table)), peers))
        for peer, seconds in peers.items():
            ratios[peer].append(seconds / race.ours)
        rival = rivals["scikit-learn"]
        theirs = partial(getattr(rival, "predict_proba", rival.predict), rows.astype(np.float32))
        seconds = best_time(partial(ours.fit(table).distribution, table))
        yield Race("Predict the same rows", seconds, {"scikit-learn": best_time(theirs)}, {"scikit-learn": 2})
    for peer, each in ratios.items():
        work = f"Fit RandomForest: geometric mean over {peer}"
        yield Figure(work, statistics.geometric_mean(each), "x", _FOREST_TARGETS[peer])


def _rival_forests(table: Table) -> dict:
    kind = "RandomForestClassifier" if table.class_attribute.is_nominal else "RandomForestRegressor"
    options = {"max_features": len(table.feature_indices).bit_length(), "n_jobs": thread_count()}
    packages = {"scikit-learn": "sklearn", "oneDAL": "sklearnex"}
    return {
        peer: getattr(importlib.import_module(f"{package}.ensemble"), kind)(random_state=1, **options)
        for peer, package in packages.items()
        if importlib.util.find_spec(package)
    }


def _fits(
    scheme: str, tables: Mapping[str, Table], sets: str, target: float, *, runs: int = 2
) -> Iterator[Race | Figure]:
    ratios = []
    for name, table in tables.items():
        if _takes(scheme, table):
            theirs = weka_time(partial(learner(scheme, "weka").fit, table), runs)
            ours = best_time(partial(learner(scheme, "native").fit, table), patience=0.5)
            ratios.append(theirs / ours)
            yield Race(f"Fit {scheme}, {name.partition('/')[2]}", ours, {"Weka": theirs}, {"Weka": target})
    work = f"Fit {scheme}, {sets}: geometric mean over Weka"
    yield Figure(work, statistics.geometric_mean(ratios), "x", target)


def _memory() -> Iterator[Figure]:
    ours, theirs = (
        process_cost(sys.executable, "-c", _MILLION_ROWS + fit + _HUNDRED_TREES).peak_megabytes
        for fit in (_OUR_FOREST, _THEIR_FOREST)
    )
    yield Figure("A forest on 1,000,000 x 10: scikit-learn's peak memory", theirs, "MB")
    yield Figure("The same: ours", ours, "MB", at_most=round(theirs))
