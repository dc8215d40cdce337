"""Every feature for tables, on 3,000 rows and on ten times as many.

The lists of schemes and formats come from the registries. The seeded table has six numeric and six nominal
attributes, a noisy class, missing values and row weights; a scheme that refuses it gets the nearest table
that it takes. Times are CPU times, with ARFFTOOLS_THREADS=1. Ten times the rows should take about ten times
as long, or up to 15 where rows are sorted or trees grow deeper. Methods that compare rows in pairs, or whose
rules grow in number with the rows, are quadratic by nature. They get a third of the rows, and are listed
apart.
"""

import os
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import arfftools
from arfftools import Attribute, DataError, Note, Table, UsageError
from arfftools.core.scheme import ASSOCIATOR, CLASSIFIER, CLUSTERER, EVALUATOR, FILTER, Kind
from arfftools.formats.registry import FORMATS
from arfftools.schemes.declaration import native_class
from arfftools.schemes.registry import NATIVE
from benchmarks.harness import Bench, Figure, best_time

Jobs = Iterator[tuple[str, Callable[[], object]]]

ROWS = 3_000
QUADRATIC = ("IBk", "JRip", "PART", "ReliefFAttributeEval", "SMO", "SMOTE")
# Where the defaults do nothing, or choose an amount of work that depends on the data.
_OPTIONS = {
    "AdaBoostM1": "-I 3 -W REPTree",
    "CVParameterSelection": '-P "M 2 4 2" -X 3 -W J48',
    "EM": "-N 3 -I 10",
    "Logistic": "-M 20",
    "MultilayerPerceptron": "-N 10",
    "RandomForest": "-I 10",
    "Remove": "-R 1",
    "SimpleKMeans": "-N 3 -I 10",
    "Stacking": "-B J48 -B NaiveBayes -M Logistic -X 3",
    "Vote": "-B J48 -B NaiveBayes",
    "WrapperSubsetEval": "-B NaiveBayes",
}
LIMIT, _SHOWN = 15, 5


def run(bench: Bench) -> Iterator[Figure]:
    warnings.simplefilter("ignore", Note)
    os.environ.update(ARFFTOOLS_THREADS="1", ARFFTOOLS_JIT="always")
    linear = growth(partial(linear_jobs, folder=bench.scratch), mixed(ROWS), mixed(10 * ROWS))
    yield Figure("Jobs that should grow with the rows", len(linear))
    yield Figure("Their median", float(np.median(list(linear.values()))), "times as long")
    yield Figure(f"Jobs over {LIMIT} times", sum(ratio > LIMIT for ratio in linear.values()), at_most=0)
    for name in sorted(linear, key=linear.__getitem__, reverse=True)[:_SHOWN]:
        yield Figure(f"Steepest: {name}", linear[name], "times as long", at_most=LIMIT)
    fewer = mixed(ROWS // 3), mixed(10 * (ROWS // 3))
    for name, ratio in growth(partial(scheme_jobs, quadratic=True), *fewer).items():
        if ratio > LIMIT:
            yield Figure(f"Quadratic by nature: {name}", ratio, "times as long")


def mixed(rows: int, *, columns: int = 12, labels: int = 5, classes: int = 3) -> Table:
    """Numbers of several scales and skewed labels, of which the first few tell of the class."""
    rng, half = np.random.default_rng(18), columns // 2
    numbers = (rng.lognormal(size=(rows, half)) * 10.0 ** (np.arange(half) % 4)).round(2)
    codes = np.floor(labels * rng.random((rows, half)) ** 2)
    signal = np.log1p(numbers[:, :3]).sum(axis=1) + codes[:, 0] % 2 + rng.normal(0, 0.7, rows)
    values = np.column_stack([numbers, codes, signal.argsort().argsort() * classes // rows])
    values[:, :-1][rng.random((rows, 2 * half)) < 0.03] = np.nan
    attributes = [
        *(Attribute(f"amount {at}") for at in range(half)),
        *(Attribute.nominal(f"kind {at}", (f"k{at} {n}" for n in range(labels))) for at in range(half)),
        Attribute.nominal("outcome", (f"grade {n}" for n in range(classes))),
    ]
    return Table(attributes, values, weights=rng.integers(1, 5, rows) / 2)


def linear_jobs(table: Table, folder: Path) -> Jobs:
    yield from scheme_jobs(table, quadratic=False)
    yield from file_jobs(table, folder)
    yield from table_jobs(table)
    yield from study_jobs(table, folder)


def scheme_jobs(table: Table, *, quadratic: bool) -> Jobs:
    """Each native scheme is fitted, and then used."""
    tables = _variants(table)
    for kind in (CLASSIFIER, CLUSTERER, FILTER, EVALUATOR, ASSOCIATOR):
        for full_name in NATIVE[kind]:
            if (full_name.rpartition(".")[2] in QUADRATIC) == quadratic:
                yield from jobs_of_scheme(kind, full_name, tables)


def jobs_of_scheme(kind: Kind, full_name: str, tables: list[Table]) -> Jobs:
    declared, name = native_class(kind, full_name), full_name.rpartition(".")[2]
    assert declared is not None
    fit = _fitter(kind, f"{full_name} {_OPTIONS.get(name, declared.needs_options)}")
    name = "supervised." * (".supervised." in full_name) + name
    for table in tables[-1:] if name.startswith("String") else tables:
        with suppress(DataError, UsageError):
            fitted = fit(table)
            break
    else:
        raise RuntimeError(f"{name} takes none of the tables")
    yield f"{name}, fit", partial(fit, table)
    for use in ("distribution", "assign", "apply", "describe"):
        if hasattr(fitted, use):
            yield f"{name}, {use}", partial(getattr(fitted, use), *[table] * (use != "describe"))


def file_jobs(table: Table, folder: Path) -> Jobs:
    for each in (each for each in FORMATS if each.writer):
        path = folder / f"table.{each.endings.split()[0]}"
        written = _variants(table)[3] if each.title == "LIBSVM" else table
        yield f"Write {each.title}", partial(arfftools.write, written, path)
        yield f"Read {each.title}", partial(arfftools.read, path)
    yield "validate", partial(arfftools.validate, folder / "table.arff")
    yield "convert", partial(arfftools.convert, folder / "table.csv", folder / "copy.arff")


def table_jobs(table: Table) -> Jobs:
    other, plain = table.take(np.arange(len(table))[::-1]), table.replace(weights=None)
    yield "summarize", partial(arfftools.summarize, table)
    yield "split", partial(arfftools.split, table, 70)
    yield "split_folds", lambda: list(arfftools.split_folds(table, 10))
    yield "merge", partial(arfftools.merge, [table, other])
    yield "diff", partial(arfftools.diff, table, other)
    for library in ("pandas", "polars", "liac"):
        there, back = (getattr(arfftools, f"{way}_{library}") for way in ("to", "from"))
        yield f"to_{library}", partial(there, plain)
        yield f"from_{library}", partial(back, there(plain))


def study_jobs(table: Table, folder: Path) -> Jobs:
    arfftools.write(table, data := folder / "study.arff")
    saved, tree = folder / "tree.model", arfftools.learner("J48").fit(table)
    yield "save_model", partial(arfftools.save_model, tree, saved)
    yield "load_model", partial(arfftools.load_model, saved)
    for ending in ("svg", "dot", "sql", "py"):
        yield f"export as .{ending}", partial(arfftools.export, tree, folder / f"tree.{ending}")
    arfftools.write(table, sheet := folder / "study.csv")
    for source in (data, sheet):
        labelling = partial(arfftools.predict, saved, source, output=folder / "labelled.csv")
        yield f"predict, from {source.suffix}", labelling
    studies = {
        "info": partial(arfftools.info_report, data),
        "classify": partial(arfftools.classify, "J48", data, folds=3, predictions=folder / "each.csv"),
        "compare": partial(arfftools.compare, ["NaiveBayes", "REPTree"], data, folds=3),
        "cluster": partial(arfftools.cluster, "SimpleKMeans -N 3 -I 10", data, output=folder / "groups.csv"),
        "rank": partial(arfftools.rank_report, data),
        "experiment": partial(arfftools.experiment, ["NaiveBayes", "ZeroR"], [data], runs=2),
    }
    for name, study in studies.items():
        yield name, study
        if name in ("info", "classify", "cluster"):
            report = study()
            for ending in ("html", "pdf", "json"):
                yield f"{name}, report as .{ending}", partial(report.save, folder / f"run.{ending}")
            yield f"{name}, load_report", partial(arfftools.load_report, folder / "run.json")


def growth(jobs: Callable[[Any], Jobs], *inputs: object) -> dict[str, float]:
    """For each job, its time on the second of two inputs over its time on the first."""
    small, large = (
        {name: best_time(work, runs=3, patience=0.2, clock=time.process_time) for name, work in jobs(each)}
        for each in inputs
    )
    return {name: large[name] / seconds for name, seconds in small.items()}


def _fitter(kind: Kind, scheme: str) -> Callable[[Table], Any]:
    if kind is EVALUATOR:
        return partial(arfftools.select_attributes, evaluator=scheme, engine="native")
    makers: dict[Kind, Callable[..., Any]] = {
        CLASSIFIER: arfftools.learner,
        CLUSTERER: arfftools.clusterer,
        FILTER: arfftools.make_filter,
        ASSOCIATOR: arfftools.associator,
    }
    return makers[kind](scheme, engine="native").fit


def _variants(table: Table) -> list[Table]:
    """As it is; unweighted; with a numeric class; with whole numeric columns; nominal; with a text."""
    plain, last = table.replace(weights=None), len(table.attributes) - 1
    numbers, labels = (
        [at for at in range(last) if table.attributes[at].is_nominal == wanted] for wanted in (False, True)
    )
    whole = plain.select([*numbers, last])
    words = np.random.default_rng(18).zipf(1.3, (len(table), 8)).tolist()
    text = Attribute("text", "string", tuple(" ".join(f"w{word}" for word in row) for row in words))
    return [
        table,
        plain,
        plain.with_class(0),
        whole.replace(values=np.nan_to_num(whole.to_numpy())),
        plain.select([*labels, last]),
        Table([text, table.class_attribute], np.column_stack([np.arange(len(table)), table.class_values()])),
    ]
