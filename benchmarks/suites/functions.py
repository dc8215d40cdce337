"""SMO, Logistic, MultilayerPerceptron and LinearRegression, beside Weka and scikit-learn.

scikit-learn uses other methods, and so gives other models: LIBSVM with the same kernel and cost, L-BFGS with
almost no penalty, and minibatches for the same hidden layer and epochs. Its inputs are scaled beforehand,
which is not timed. The perceptron on waveform5000 runs a fifth of the epochs on every side, to keep Weka's
turn short. The words are those of Weka's ReutersGrain.
"""

import warnings
from collections.abc import Iterator
from functools import partial

from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import minmax_scale, scale
from sklearn.svm import SVC

from arfftools import Table, learner, make_filter, read
from arfftools.prepare.folds import CrossValidationFolds
from benchmarks.harness import Bench, Race, best_time, weka_time

_SMALL_SETS = (
    ("SMO", "weka/diabetes"),
    ("SMO -K RBFKernel", "weka/ionosphere"),
    ("Logistic", "weka/vote"),
    ("MultilayerPerceptron", "weka/iris"),
    ("LinearRegression", "weka/cpu.with.vendor"),
)


def run(bench: Bench) -> Iterator[Race]:
    def table(name: str) -> Table:
        return read(bench.data / f"arff/real/{name}.arff")

    for scheme, name in _SMALL_SETS:  # These also warm Weka up.
        yield _cross_validation(scheme, table(name), name.partition("/")[2])
    for name in ("spambase", "waveform5000", "optdigits"):
        yield _fit("SMO", table(f"uci/{name}"), name, SVC(kernel="linear"), {"Weka": 15})
    reuters = table("weka/ReutersGrain-train")
    words = make_filter("StringToWordVector -W 5000 -C").fit(reuters).apply(reuters)
    yield _fit("SMO", words, f"{len(words.attributes) - 1:,} sparse words", None, {"Weka": 15})
    for name in ("waveform5000", "optdigits"):
        yield _fit("SMO -K RBFKernel", table(f"uci/{name}"), name, SVC(gamma=0.01), {"Weka": 8}, weka_runs=1)
    for name in ("spambase", "waveform5000"):
        yield _fit(
            "Logistic", table(f"uci/{name}"), name, LogisticRegression(C=1e8, max_iter=1000), {"Weka": 10}
        )
    for name in ("cal.housing", "elevators"):
        yield _fit("LinearRegression", table(f"regression/{name}"), name, LinearRegression(), {"Weka": 10})
    for name, rows, epochs in (
        ("waveform5000", table("uci/waveform5000"), 100),
        ("segment-challenge", table("weka/segment-challenge"), 500),
    ):
        hidden = (len(rows.attributes) - 1 + len(rows.class_attribute.labels)) // 2
        rival = MLPClassifier(
            [hidden], "logistic", solver="sgd", max_iter=epochs, n_iter_no_change=epochs, random_state=0
        )
        targets = {"Weka": 20, "scikit-learn": 3}
        yield _fit(f"MultilayerPerceptron -N {epochs}", rows, name, rival, targets, weka_runs=1)


def _fit(
    scheme: str, table: Table, name: str, rival: object, targets: dict[str, float], weka_runs: int = 3
) -> Race:
    peers = {"Weka": weka_time(partial(learner(scheme, "weka").fit, table), weka_runs)}
    if rival is not None:
        inputs = (minmax_scale if isinstance(rival, SVC) else scale)(table.to_numpy()[:, :-1])
        with warnings.catch_warnings(action="ignore"):  # It warns when the epochs run out.
            peers["scikit-learn"] = best_time(partial(rival.fit, inputs, table.class_values()), runs=2)
    return Race(
        f"Fit {scheme}, {name}", best_time(partial(learner(scheme, "native").fit, table)), peers, targets
    )


def _cross_validation(scheme: str, table: Table, name: str) -> Race:
    folds = list(CrossValidationFolds(table))

    def validate(engine: str) -> object:
        return list(learner(scheme, engine).fold_distributions(table, folds))

    ours, weka = best_time(partial(validate, "native")), weka_time(partial(validate, "weka"), 5)
    return Race(f"{scheme}, 10 folds of {name} ({len(table)} rows)", ours, {"Weka": weka}, {"Weka": 3})
