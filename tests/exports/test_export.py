"""Exported code gives the model's answers, and drawings hold the whole tree."""

import csv
import runpy
import sqlite3
from datetime import date
from xml.etree import ElementTree

import numpy as np
import pytest

import arfftools
from arfftools import Attribute, DataError, Table, UsageError, export, filtered_learner, learner
from arfftools.exports.model_logic import logic_of
from arfftools.exports.sql_text import number
from arfftools.scores.statistics import predictions_of

ODD = ['it\'s "x"', "a\nb -- c", "back\\n\\", "*/ </svg> &amp; {{ é }} '''\"\"\""]
CLASSIFIERS = ["J48", "J48 -U -B -A", "InfoGainTree", "REPTree -P", "RandomTree", "DecisionStump"]
CLASSIFIERS += ["OneR", "PART", "PART -B", "JRip", "ZeroR"]
REGRESSORS = ["REPTree", "RandomTree -depth 4", "DecisionStump", "M5P", "M5P -N -R -M 20", "ZeroR"]


@pytest.fixture(autouse=True)
def _small_jobs_run_uncompiled(monkeypatch):
    monkeypatch.delenv("ARFFTOOLS_JIT")


def odd_table(seed, rows, gaps, *, numeric_class=False):
    """Its names are markup or are those of the query's own columns."""
    random = np.random.default_rng(seed)
    x, y = random.normal(size=rows), random.integers(0, 30, rows) / 10
    kind, pair = random.integers(0, 4, rows), random.integers(0, 2, rows)
    score = x + y * (kind % 2) + kind * pair + random.normal(size=rows) / 2
    values = np.column_stack([x, y, kind, pair])
    values[random.random(values.shape) < gaps] = np.nan
    attributes = [Attribute(ODD[0]), Attribute("weight"), Attribute.nominal(ODD[1], ODD)]
    attributes.append(Attribute.nominal("label", ["1", "2"]))
    target = Attribute(ODD[3]) if numeric_class else Attribute.nominal(ODD[3], ODD)
    classes = score if numeric_class else np.digitize(score, [0, 1.2, 2.5])
    return Table([*attributes, target], np.column_stack([values, classes]))


def with_rows_on_thresholds(table, model):
    checks = [check for check in logic_of(model).checks() if isinstance(check.operand, float)][:40]
    extra = []
    for row, check in zip(table.values, checks, strict=False):
        for value in (np.nextafter(check.operand, -9e9), check.operand, np.nextafter(check.operand, 9e9)):
            extra.append(row.copy())
            extra[-1][table.index_of(check.attribute.name)] = value
    return table.replace(values=np.vstack([table.values, *extra]), weights=None)


def cells(values, attribute):
    labels = attribute.labels
    return [None if np.isnan(value) else labels[int(value)] if labels else float(value) for value in values]


def rows_of(table):
    return list(zip(*map(cells, table.values.T, table.attributes), strict=True))


def expected(model, table):
    target = table.class_attribute
    return cells(predictions_of(model.distribution(table), target), target)


def python_module(model, folder):
    export(model, folder / "model.py")
    return runpy.run_path(folder / "model.py")


def sql_answers(model, table, folder, engine="sqlite3", rows=None, number_type="DOUBLE"):
    export(model, folder / "model.sql", table="my rows")
    database = pytest.importorskip(engine).connect(":memory:")
    columns = [
        '"{}" {}'.format(each.name.replace('"', '""'), "TEXT" if each.labels else number_type)
        for each in table.attributes
    ]
    database.execute(f'CREATE TABLE "my rows" (id INTEGER, {", ".join(columns)})')
    rows = [(at, *row) for at, row in enumerate(rows or rows_of(table))]
    database.executemany(f'INSERT INTO "my rows" VALUES (?{", ?" * len(columns)})', rows)
    found = database.execute((folder / "model.sql").read_bytes().decode()).fetchall()
    database.close()
    return [row[-1] for row in sorted(found)]


@pytest.fixture(
    scope="module", params=[*((s, False) for s in CLASSIFIERS), *((s, True) for s in REGRESSORS)], ids=str
)
def case(request):
    scheme, numeric_class = request.param
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("ARFFTOOLS_JIT", raising=False)
        model = learner(scheme, "native").fit(odd_table(1, 150, 0.05, numeric_class=numeric_class))
    return model, with_rows_on_thresholds(odd_table(2, 100, 0.25, numeric_class=numeric_class), model)


def test_python_gives_the_models_outputs_to_the_last_digit(case, tmp_path):
    model, table = case
    module = python_module(model, tmp_path)
    rows = [dict(zip(table.names, row, strict=True)) for row in rows_of(table)]

    assert list(map(module["predict"], rows)) == expected(model, table)
    if table.class_attribute.is_nominal:
        found = [list(module["probabilities"](row).values()) for row in rows]
        np.testing.assert_array_equal(found, model.distribution(table))


@pytest.mark.parametrize("engine", ["sqlite3", "duckdb"])
def test_sql_gives_the_models_answers_but_for_ties_of_divided_rows(case, engine, tmp_path):
    model, table = case
    found, wanted = sql_answers(model, table, tmp_path, engine), expected(model, table)

    if not table.class_attribute.is_nominal:
        assert found == pytest.approx(wanted, rel=1e-12, abs=1e-12)
        return
    second, best = np.sort(model.distribution(table))[:, -2:].T
    may_tie = (best - second < 1e-11) & np.isnan(table.values).any(axis=1) & logic_of(model).divides_rows
    assert [row for row, answer in enumerate(found) if answer != wanted[row] and not may_tie[row]] == []
    assert all(answer in (wanted[row], None) for row, answer in enumerate(found))
    assert may_tie.mean() < 0.2


@pytest.mark.parametrize("engine", ["sqlite3", "duckdb"])
def test_long_tables_of_tests_are_written_in_parts(engine, tmp_path, monkeypatch):
    monkeypatch.setattr("arfftools.exports.sql_text._LONGEST_VALUES", 7)
    model, table = learner("J48").fit(odd_table(1, 150, 0.05)), odd_table(2, 50, 0.25)
    assert sql_answers(model, table, tmp_path, engine) == expected(model, table)


def test_sqlite_reads_numbers_back_exactly():
    random = np.random.default_rng(0)
    values = [
        *random.normal(size=8000).round(6),
        *random.normal(size=8000) * 10.0 ** random.integers(-9, 15, 8000),
    ]
    database = sqlite3.connect(":memory:")
    assert [database.execute(f"SELECT {number(value)}").fetchone()[0] for value in values] == values
    database.close()


def test_a_tree_of_1500_levels_exports_in_every_form(tmp_path, monkeypatch):
    monkeypatch.setenv("ARFFTOOLS_JIT", "always")
    x = np.arange(1500 * 30.0)
    table = Table([Attribute("x"), Attribute.nominal("class", "ab")], np.column_stack([x, x // 30 % 2]))
    model, some = learner("J48 -J").fit(table), table.take(range(0, len(x), 997))
    predict = python_module(model, tmp_path)["predict"]
    export(model, tmp_path / "tree.svg")
    export(model, tmp_path / "tree.dot")

    assert [predict({"x": value}) for value in some.column("x")] == expected(model, some)
    assert predict({"x": None}) == expected(model, table.replace(values=[[np.nan, 0]], weights=None))[0]
    assert sql_answers(model, some, tmp_path) == expected(model, some)
    assert sql_answers(model, some, tmp_path, rows=[(None, None)]) == [None]  # The two labels tie.
    assert len(ElementTree.parse(tmp_path / "tree.svg").findall("{*}text")) == 2999 + 2998
    assert (tmp_path / "tree.dot").read_text().count("->") == 2998


def test_cells_as_a_csv_file_holds_them_are_read_or_refused(tmp_path):
    iris = arfftools.sample("iris")
    model = learner("J48").fit(iris)
    arfftools.write(iris, tmp_path / "iris.csv")
    rows = list(csv.DictReader((tmp_path / "iris.csv").read_text().splitlines()))
    texts = [(*["10"] * 4, None), (*["oops"] * 4, None), *(tuple(row.values()) for row in rows)]
    wanted = expected(model, iris)

    assert list(map(python_module(model, tmp_path)["predict"], rows)) == wanted
    assert sql_answers(model, iris, tmp_path, rows=texts, number_type="TEXT") == [wanted[-1], None, *wanted]


def test_an_unseen_label_gets_no_answer(tmp_path):
    table = Table([Attribute.nominal("x", "ab"), Attribute.nominal("y", "pq")], [[0, 0], [1, 1]] * 5)
    model = learner("J48 -B").fit(table)

    assert sql_answers(model, table, tmp_path, rows=[("A", None), ("b", None)]) == [None, "q"]
    with pytest.raises(ValueError, match="'A' is not a label of 'x'"):
        python_module(model, tmp_path)["predict"]({"x": "A"})


def test_python_takes_dates(tmp_path):
    days = np.arange(20)
    table = Table([Attribute("d", "date"), Attribute.nominal("y", "pq")], np.c_[days * 864e5, days > 9])
    predict = python_module(learner("J48").fit(table), tmp_path)["predict"]

    moments = [date(1970, 1, 10), "1970-01-10T00:00:01", "1970-01-10T01:00+02:00", 1e10]
    assert [predict({"d": moment}) for moment in moments] == ["p", "q", "p", "q"]


@pytest.mark.parametrize(
    ("scheme", "engine"), [("J48", "native"), ("DecisionStump", "native"), ("J48", "weka")]
)
def test_drawings_hold_every_label_as_text(scheme, engine, tmp_path):
    model = learner(scheme, engine).fit(odd_table(1, 150, 0))
    _, labels, branches = model.outline()
    export(model, tmp_path / "tree.svg")

    drawn = [text.text for text in ElementTree.parse(tmp_path / "tree.svg").findall("{*}text")]
    assert sorted(drawn) == sorted(text.replace("\n", "\u21b5") for text in labels + branches[1:])


def test_dot_escapes_what_graphviz_would_read(tmp_path):
    export(learner("J48").fit(odd_table(1, 150, 0)), tmp_path / "tree.dot")
    text = (tmp_path / "tree.dot").read_text(encoding="utf-8")
    for escaped in [r"it's \"x\"", r"a\nb -- c", r"back\\n\\", "&amp;amp;"]:
        assert escaped in text


def test_removed_columns_are_no_obstacle_but_other_filters_are(tmp_path):
    table = odd_table(1, 100, 0)
    model = filtered_learner("JRip", ["Remove -R 2"]).fit(table)
    assert sql_answers(model, table, tmp_path) == expected(model, table)
    with pytest.raises(UsageError, match="filters"):
        export(filtered_learner("JRip", ["Normalize"]).fit(table), tmp_path / "model.py")


def test_names_that_sql_would_confuse_are_refused(tmp_path):
    table = odd_table(1, 150, 0)
    renamed = table.replace(attributes=[Attribute("Weight"), *table.attributes[1:]])
    with pytest.raises(DataError, match="apart"):
        export(learner("J48").fit(renamed), tmp_path / "model.sql")


def test_the_command_names_what_can_be_exported(cli, tmp_path):
    for scheme in ("NaiveBayes", "OneR"):
        arfftools.save_model(learner(scheme).fit(odd_table(1, 50, 0)), tmp_path / scheme)

    assert cli("export", "-l", tmp_path / "OneR", "-o", tmp_path / "rule.py").code == 0
    for scheme, name, hint in [
        ("NaiveBayes", "a.sql", "JRip"),
        ("OneR", "a.svg", "J48"),
        ("OneR", "a.c", ".dot"),
    ]:
        outcome = cli("export", "-l", tmp_path / scheme, "-o", tmp_path / name)
        assert (outcome.code, hint in outcome.stderr, (tmp_path / name).exists()) == (2, True, False)
