"""Native classifiers beside Weka and scikit-learn.

Weka's times are those inside Java, warm, without start-up or the transfer of data. Ours are whole Python
calls on all cores; neither peer has threads for this work. Cross-validation is the fits and predictions of
the same ten folds, and Weka's ten are timed once, after a warm-up. scikit-learn's tree uses entropy and at
least 2 rows in a leaf, as J48 does. Memory is the peak of all arrays, the table included, over the table's.
"""

import statistics
import tracemalloc
from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from arfftools.bridge.worker import stopwatch
from arfftools.core.table import Attribute, Table
from arfftools.formats.files import read
from arfftools.learners.factory import learner
from arfftools.prepare.folds import CrossValidationFolds
from arfftools.vision.pixel_samples import extract_pixels
from benchmarks.harness import Bench, Figure, Race, best_time, cli_cost, weka_time

_FOLD_SETS = ("uci/letter", "uci/waveform5000", "uci/spambase", "uci/nursery", "weka/hypothyroid")


def run(bench: Bench) -> Iterator[Race | Figure]:
    folders = bench.data / "skin/train/images", bench.data / "skin/train/masks"
    pixels, million = extract_pixels(*folders), extract_pixels(*folders, skin=500_000, other=500_000)
    for scheme in ("J48", "NaiveBayes"):
        yield from _cross_validation(bench, scheme)
    yield from _trees(pixels, million)
    yield from _naive_bayes(pixels, million)
    yield from _neighbours(bench, pixels, million)
    yield from _scale(pixels, million)
    yield from _whole_process(bench)


def _cross_validation(bench: Bench, scheme: str) -> Iterator[Race | Figure]:
    ratios = []
    for name in _FOLD_SETS:
        table = read(bench.data / f"arff/real/{name}.arff")
        folds = list(CrossValidationFolds(table))

        def validate(engine: str, table: Table = table, folds: list = folds) -> object:
            return list(learner(scheme, engine).fold_distributions(table, folds))

        validate("weka", table, folds[:2])
        ours, weka = best_time(partial(validate, "native")), weka_time(partial(validate, "weka"), 1)
        ratios.append(weka / ours)
        yield Race(f"{scheme}, 10 folds of {name.partition('/')[2]}", ours, {"Weka": weka}, {"Weka": 3})
    yield Figure(f"{scheme}, 10 folds: geometric mean over Weka", statistics.geometric_mean(ratios), "x", 10)


def _trees(pixels: Table, million: Table) -> Iterator[Race]:
    features, rows = pixels.to_numpy()[:, :-1], million.to_numpy()[:, :-1].astype(np.float32)
    rival = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=1)
    rival_fit = best_time(lambda: rival.fit(features, pixels.class_values()))
    with stopwatch() as seconds:
        weka = learner("J48", "weka").fit(pixels)
    yield Race(
        "Fit J48, 100,000 skin pixels",
        best_time(lambda: learner("J48").fit(pixels)),
        {"Weka": seconds["fit"], "scikit-learn": rival_fit},
        {"Weka": 10, "scikit-learn": 2},
    )
    ours = best_time(lambda: learner("InfoGainTree").fit(pixels))
    yield Race("Fit InfoGainTree, the same pixels", ours, {"scikit-learn": rival_fit}, {"scikit-learn": 4})
    model = learner("J48").fit(pixels)
    yield Race(
        "Predict 1,000,000 pixels with J48",
        best_time(lambda: model.distribution(million)),
        {
            "Weka": weka_time(lambda: weka.distribution(million), 2),
            "scikit-learn": best_time(lambda: rival.predict_proba(rows)),
        },
        {"Weka": 2},
    )


def _naive_bayes(pixels: Table, million: Table) -> Iterator[Race]:
    native, weka = learner("NaiveBayes"), learner("NaiveBayes", "weka")
    ours, theirs = best_time(lambda: native.fit(pixels)), weka_time(lambda: weka.fit(pixels))
    yield Race("Fit NaiveBayes, 100,000 skin pixels", ours, {"Weka": theirs}, {"Weka": 10})
    model, twin = native.fit(pixels), weka.fit(pixels)
    ours, theirs = (
        best_time(lambda: model.distribution(million)),
        weka_time(lambda: twin.distribution(million), 1),
    )
    yield Race("Predict 1,000,000 pixels with NaiveBayes", ours, {"Weka": theirs}, {"Weka": 10})


def _neighbours(bench: Bench, pixels: Table, million: Table) -> Iterator[Race]:
    letter = read(bench.data / "arff/real/uci/letter.arff")
    for name, scheme, train, test in (
        ("1,000 letters among 19,000", "IBk", letter.take(range(19_000)), letter.take(range(19_000, 20_000))),
        ("500 pixels among 100,000", "IBk -K 5", pixels, million.take(range(0, len(million), 2000))),
    ):
        ours = best_time(partial(learner(scheme).fit(train).distribution, test))
        theirs = weka_time(partial(learner(scheme, "weka").fit(train).distribution, test), 2)
        yield Race(f"Predict with {scheme}, {name}", ours, {"Weka": theirs}, {"Weka": 10})


def _scale(pixels: Table, million: Table) -> Iterator[Figure]:
    j48 = learner("J48")
    large, small = best_time(lambda: j48.fit(million), runs=1), best_time(lambda: j48.fit(pixels))
    yield Figure("Fit J48, 1,000,000 skin pixels", large, "s")
    yield Figure("The same, over the time for a tenth of the rows", large / small, "x")
    yield Figure("The same: peak memory over the data's", _j48_memory(million), "x", at_most=4)
    values = million.to_numpy().copy()
    values[:, :-1][np.random.default_rng(1).random(values[:, :-1].shape) < 0.02] = np.nan
    with_gaps = _j48_memory(million.replace(values=values))
    yield Figure("The same, with 2% of the values missing", with_gaps, "x", at_most=4)
    x = np.arange(150_000.0)
    stripes = Table([Attribute("x"), Attribute.nominal("class", "ab")], np.column_stack([x, x // 30 % 2]))
    yield Figure(
        "Fit J48 -J, a tree 5,000 levels deep", best_time(lambda: learner("J48 -J").fit(stripes), runs=1), "s"
    )


def _j48_memory(table: Table) -> float:
    tracemalloc.start()
    learner("J48").fit(table)
    peak, size = tracemalloc.get_traced_memory()[1], table.to_numpy().nbytes
    tracemalloc.stop()
    return (size + peak) / size


def _whole_process(bench: Bench) -> Iterator[Figure]:
    letter, cold = bench.data / "arff/real/uci/letter.arff", {"NUMBA_CACHE_DIR": str(bench.scratch / "cold")}
    for which in ("first run, compiling", "later runs"):
        cost = cli_cost("classify", "J48", "-t", letter, "-x", 10, env=cold)
        yield Figure(f"classify J48 -x 10 on letter, whole process, {which}", cost.seconds, "s")
