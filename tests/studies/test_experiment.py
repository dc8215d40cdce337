"""Resuming, failing cells, names and Dask."""

import json
import os
import subprocess
import sys
import time
from contextlib import nullcontext

import numpy as np
import pytest

from arfftools.core.errors import UsageError
from arfftools.core.progress import listening
from arfftools.evaluation.experiment.checkpoint import DEFAULT_FOLDER
from arfftools.formats.files import read, write
from arfftools.learners.filtered import filtered_learner
from arfftools.report.run_file import to_json
from arfftools.studies.experiment import experiment
from arfftools.studies.samples import sample, write_samples
from tests.evaluation.samples import sample_table

SCHEMES = ["ZeroR", "NaiveBayes"]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def after_each_task(action):
    return listening(
        lambda name, total: nullcontext(action if name == "Cross-validating" else lambda _: None)
    )


def test_a_killed_process_resumes_and_ends_with_the_same_results(tmp_path, cli):
    def saved_runs():
        return sum(path.read_bytes().count(b"\n") for path in tmp_path.glob(f"{DEFAULT_FOLDER}/*"))

    write(sample_table(rows=300), "data.arff")
    arguments = ["experiment", *SCHEMES, "-t", "data.arff", "--runs", "25", "--json", "-o", "folds.csv"]
    unhurried = {**os.environ, "ARFFTOOLS_JIT": "never"}
    with subprocess.Popen([sys.executable, "-m", "arfftools", *arguments], env=unhurried) as process:
        while saved_runs() < 4 and process.poll() is None:
            time.sleep(0.005)
        process.kill()
    finished = saved_runs()

    resumed = json.loads(cli(*arguments).stdout)
    rows = (tmp_path / "folds.csv").read_bytes()
    fresh = json.loads(cli(*arguments).stdout)

    assert 3 <= finished - 1 <= resumed["resumed"] <= finished < 50  # The kill may cut the last line short.
    assert fresh["resumed"] == 0
    assert resumed["cells"] == fresh["cells"]
    assert rows == (tmp_path / "folds.csv").read_bytes()


def test_an_interruption_ends_work_in_weka_and_keeps_what_is_done(monkeypatch):
    monkeypatch.setenv("ARFFTOOLS_THREADS", "2")
    endless = "MultiClassClassifier -W MultilayerPerceptron -- -N 2000000000"

    def interrupt(amount):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), after_each_task(interrupt):
        experiment(["ZeroR", endless], sample_table(), runs=1)

    assert experiment("ZeroR", sample_table(), runs=1).results["resumed"] == 1


def test_nothing_is_left_behind(tmp_path):
    experiment(SCHEMES, sample_table(), runs=1)

    assert list(tmp_path.iterdir()) == []


def test_finished_work_is_reused_only_for_the_same_data_and_options(tmp_path):
    table = sample_table()
    changed = table.to_numpy().copy()
    changed[0, 0] = 99

    def resumed(schemes=SCHEMES, data=table, **options):
        return experiment(schemes, data, checkpoint="kept", **{"runs": 2, **options}).results["resumed"]

    assert [resumed(), resumed(), resumed(runs=3), resumed(["ZeroR", "NaiveBayes -D"])] == [0, 4, 4, 2]
    assert resumed(data=table.replace(values=changed)) == 0
    assert resumed(data=table.replace(weights=2 * table.weights)) == 0
    assert resumed(positive="k1") == resumed(split=50) == resumed(costs=1 - np.eye(3)) == 0
    assert resumed(class_attribute="colour") == resumed(folds=5) == resumed(filters=["Normalize"]) == 0
    for path in (tmp_path / "kept").iterdir():
        path.write_bytes(b"\n".join(line[:-8] for line in path.read_bytes().split(b"\n")))
    assert resumed() == 0


def test_a_failing_cell_loses_nothing_else(cli):
    write(sample_table(), "good.arff")
    write(sample_table(classes=0), "numeric.arff")
    arguments = [
        "experiment",
        *SCHEMES,
        "-t",
        "numeric.arff",
        "-t",
        "good.arff",
        "--runs",
        2,
        "-o",
        "folds.arff",
    ]

    first, again = cli(*arguments), json.loads(cli(*arguments, "--json").stdout)

    assert first.code == 1
    assert "1 of the 4 cells failed" in first.stdout
    assert len(read("folds.arff")) == 3 * 2 * 10
    assert [(cell["data_set"], cell["scheme"]) for cell in again["failures"]] == [("numeric", "NaiveBayes")]
    assert again["resumed"] == 3 * 2


def test_twins_tie_and_a_scheme_skips_an_engine_that_lacks_it():
    found = experiment(["NaiveBayes", "KStar"], sample_table(), runs=2, engines=["native", "weka"]).results

    native, weka, other = found["cells"]
    assert [cell["engine"] for cell in found["cells"]] == ["native", "weka", "weka"]
    assert (weka["mean"], weka["p"], other["scheme"]) == (native["mean"], 1, "KStar")


def test_a_lower_error_is_marked_lower_and_wins():
    found = experiment(SCHEMES, sample_table(), runs=2, measure="rmse").results

    assert found["cells"][1]["mark"] == "*"
    assert found["ranking"][0] == {
        "label": "NaiveBayes",
        "scheme": "NaiveBayes",
        "engine": "native",
        "wins": 1,
        "ties": 0,
        "losses": 0,
    }


def test_namesakes_stay_apart():
    for seed, path in enumerate(["a/data.arff", "b/data.arff"]):
        write(sample_table(seed), path)

    found = experiment("ZeroR", ["a/data.arff", "b/data.arff", sample_table(), sample_table(1)], runs=1)

    names = [cell["data_set"] for cell in found.results["cells"]]
    assert names == ["a/data.arff", "b/data.arff", "sample (3)", "sample (4)"]


@pytest.mark.parametrize(
    ("schemes", "options", "words"),
    [
        (["ZeroR", "RandomForrest"], {}, "RandomForest"),
        (["OneR -Z"], {}, "-Z"),
        (SCHEMES, {"measure": "kapa"}, "kappa"),
        (SCHEMES, {"measure": "cost"}, "cost matrix"),
        (SCHEMES, {"positive": "k9"}, "no label 'k9'"),
        (SCHEMES, {"positive": ["k9", "minority"]}, "no data set has"),
        (SCHEMES, {"folds": 5, "split": 50}, "more than one way"),
        (SCHEMES, {"learning_curve": "0,50"}, "percentages"),
        (SCHEMES, {"tune": True}, "nothing to tune"),
        (["IBk -K {1..9999}"], {}, "9,999 schemes"),
        (["J48 -C {0.1,7}"], {}, "between 0 and 1"),
        (SCHEMES, {"significance": 5}, "between 0 and 1"),
        (SCHEMES, {"output": "folds.docx"}, "docx"),
    ],
)
def test_a_mistake_is_refused_before_any_work(schemes, options, words, tmp_path):
    with pytest.raises(UsageError, match=words):
        experiment(schemes, sample_table(), **options)

    assert list(tmp_path.iterdir()) == []


def test_dask_gives_identical_results_though_the_worker_with_the_data_is_killed(tmp_path):
    from distributed import Client, LocalCluster

    table = sample_table()
    write(table.take(~np.isnan(table.column("colour"))), "data.arff")
    schemes = ["IBk -K {1,5}", filtered_learner("NaiveBayes", ["Discretize"])]
    design = {"runs": 3, "folds": 3, "group": "colour", "costs": 1 - np.eye(3), "learning_curve": [50]}
    design |= {"tune": True, "measure": "f1,cost", "positive": "minority"}
    (elsewhere := tmp_path / "elsewhere").mkdir()
    local = experiment(schemes, "data.arff", output="local.csv", **design)
    workers, done = [], []

    def start_worker():
        words = ["worker", cluster.scheduler_address, "--host", "127.0.0.1", "--nthreads", "1"]
        words += ["--no-nanny", "--no-dashboard", "--local-directory", str(elsewhere)]
        workers.append(subprocess.Popen([sys.executable, "-m", "dask", *words], cwd=elsewhere))

    def advance(amount):
        done.append(amount)
        if len(done) == 2:
            workers[0].kill()
            start_worker()

    with LocalCluster(
        n_workers=0, host="127.0.0.1", scheduler_port=0, dashboard_address="127.0.0.1:0"
    ) as cluster:
        try:
            start_worker()
            with after_each_task(advance):
                remote = experiment(
                    schemes, "data.arff", output="dask.csv", scheduler=cluster.scheduler_address, **design
                )
            with Client(cluster) as client:
                counts = client.run(lambda dask_worker: dask_worker.state.executed_count)
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()

    assert max(counts.values()) > 1  # The second worker was sent the data again, and did its share.
    assert to_json(remote.results) == to_json(local.results)
    assert not local.results["failures"]
    assert (tmp_path / "dask.csv").read_bytes() == (tmp_path / "local.csv").read_bytes()


def test_marks_stand_in_their_cells_and_the_chart_shows_the_tables_figures():
    write(sample_table(rows=300), "data.arff")

    report = experiment(SCHEMES, ["data.arff"], runs=1)

    grid, chart = report.sections[1].blocks[0], report.sections[1].blocks[-1]
    assert f"{grid.rows[0][2]} v" in str(report)
    assert grid.bold == [(0, 2)]
    assert [series.y[0] for series in chart.series] == [float(cell.split()[0]) for cell in grid.rows[0][1:]]


def test_an_undefined_cell_is_explained():
    write(sample_table(rows=60), "data.arff")

    text = str(experiment(["ZeroR"], ["data.arff"], runs=1, measure="correlation_coefficient"))

    assert "? (undefined)" in text
    assert "Undefined: the measure has no value" in " ".join(text.split())


@pytest.mark.parametrize("data", [["sets"], ["sets/a.arff", "sets/b.arff"]])
def test_a_folder_or_a_wildcard_gives_all_its_data_sets(cli, tmp_path, data):
    for name in "ab":
        write(sample_table(0), f"sets/{name}.arff")
    (tmp_path / "sets/notes.md").touch()
    done = cli("experiment", "ZeroR", "-t", *data, "--runs", "1", "--json")
    assert [cell["data_set"] for cell in json.loads(done.stdout)["cells"]] == ["a", "b"]


@pytest.mark.parametrize("command", ["classify", "compare"])
def test_a_learning_curve_is_refused_without_rows_held_out(command, cli, tmp_path):
    (data,) = write_samples(tmp_path, ["weather"])
    outcome = cli(command, "ZeroR", "-t", data, "--no-cv", "--learning-curve", "50")
    assert outcome.code == 2
    assert "needs rows that are held out" in outcome.stderr


@pytest.mark.parametrize("costs", ["-C iris.cost", ""])
def test_saved_work_is_not_reused_once_a_cost_file_has_changed(tmp_path, costs):
    def accuracy(matrix):
        (tmp_path / "iris.cost").write_text(f"3 3\n{matrix}")
        scheme = f"CostSensitiveClassifier {costs} -M -W NaiveBayes"
        report = experiment(scheme, sample("iris"), runs=1, checkpoint="kept")
        return report.results["cells"][0]["mean"]

    assert accuracy("0 1 1\n1 0 1\n1 1 0") > accuracy("0 1 1\n1000 0 1000\n1 1 0")
