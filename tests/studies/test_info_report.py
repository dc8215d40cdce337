import json
import subprocess
import sys

import numpy as np
import pytest
from pypdf import PdfReader

import arfftools
from arfftools import Attribute, Table, info_report, load_report
from arfftools.core.sparse import SparseRows
from arfftools.report.blocks import Correlations, Histograms, ScatterMatrix
from arfftools.studies.info_columns import correlations


def blocks_of(report, kind):
    return [block for section in report.sections for block in section.blocks if isinstance(block, kind)]


def awkward(rows=60):
    random = np.random.default_rng(0)
    columns = {
        Attribute("$x^$ </svg>"): np.where(np.arange(rows) == 3, np.inf, random.normal(size=rows)),
        Attribute("huge"): random.uniform(-1, 1, rows) * 1.7e308,
        Attribute("close"): 1 + random.integers(0, 3, rows) * 2.0**-52,
        Attribute("when", "date"): 1.6e12 + random.random(rows) * 1e6,
        Attribute("constant"): np.full(rows, 7),
        Attribute("empty"): np.full(rows, np.nan),
        Attribute("text", "string", ("a", "b")): random.integers(0, 2, rows),
        Attribute.nominal("many", map(str, range(40))): random.integers(0, 40, rows),
    }
    values = np.column_stack(list(columns.values()))
    values[5::7] = np.nan
    return Table(columns, values)


@pytest.mark.parametrize("rows", [0, 1, 2, 60])
@pytest.mark.parametrize("target", [None, *awkward().names])
def test_any_class_gives_the_same_report_from_dense_and_sparse_rows(rows, target):
    table = awkward(rows).with_class(target)
    dense, sparse = info_report(table), info_report(table.replace(values=SparseRows.from_dense(table.values)))

    assert blocks_of(dense, Histograms) == blocks_of(sparse, Histograms)
    assert dense.results == sparse.results
    assert bool(blocks_of(dense, Histograms)) == (rows > 1)


def test_an_awkward_table_is_drawn_and_what_is_left_out_is_named(tmp_path):
    info_report(awkward()).save(tmp_path / "run.json")
    load_report(tmp_path / "run.json").save(tmp_path / "look.pdf")

    text = " ".join(page.extract_text() for page in PdfReader(tmp_path / "look.pdf").pages)
    for words in ["missing: 'empty'", "bags: 'text'", "vary: 'constant'", "of: '$x^$ </svg>'", "(31 others)"]:
        assert words in text


def test_histograms_count_each_class_as_numpy_does():
    random = np.random.default_rng(1)
    values = np.column_stack([random.normal(size=900), random.integers(0, 3, 900)])
    (block,) = blocks_of(
        info_report(Table([Attribute("x"), Attribute.nominal("y", "abc")], values)), Histograms
    )

    edges = np.histogram_bin_edges(values[:, 0], 24)
    assert block.counts[0] == [
        np.histogram(values[values[:, 1] == at, 0], edges)[0].tolist() for at in range(3)
    ]
    assert block.counts[1] == np.diag(np.bincount(values[:, 1].astype(int))).tolist()


def test_correlations_use_the_rows_that_have_both_values():
    random = np.random.default_rng(2)
    values = random.normal(size=(200, 4)) @ random.normal(size=(4, 4)) + 1e9
    values[random.random(values.shape) < 0.3] = np.nan

    for (one, other), found in np.ndenumerate(correlations(values)):
        both = values[:, [one, other]]
        assert found == pytest.approx(np.corrcoef(both[~np.isnan(both).any(axis=1)].T)[0, 1])


def test_a_wide_table_shows_its_telling_columns_and_says_what_it_leaves_out():
    random = np.random.default_rng(3)
    values = np.column_stack([random.normal(size=(2500, 400)), random.integers(0, 2, 2500)])
    values[:, [170, 399]] += 2 * values[:, -1:]
    report = info_report(
        Table([*(Attribute(f"a{at}") for at in range(400)), Attribute.nominal("y", "pq")], values)
    )

    (scatter,), (shaded,) = blocks_of(report, ScatterMatrix), blocks_of(report, Correlations)
    assert {"a170", "a399"} <= {scale.name for scale in scatter.scales}
    assert set(report.results["correlations"][0]["attributes"]) == {"a170", "a399"}
    assert "2,000 of 2,500 rows" in scatter.caption
    assert "16 of the 400" in shaded.caption


def test_the_command_prints_what_it_does_without_a_report(cli, tmp_path):
    arfftools.write(arfftools.sample("iris"), data := tmp_path / "iris.csv")
    reports = [word for ending in ("html", "md", "csv") for word in ("--report", tmp_path / f"look.{ending}")]

    assert json.loads(cli("info", data, "--json", *reports).stdout) == json.loads(
        cli("info", data, "--json").stdout
    )
    assert (tmp_path / "look.html").read_text(encoding="utf-8").count("data:image/svg") == 3
    assert "0.963" in (tmp_path / "look.csv").read_text(encoding="utf-8")


def test_plain_info_loads_no_drawing_code(tmp_path):
    arfftools.write(arfftools.sample("iris"), data := tmp_path / "iris.arff")
    script = "import sys; from arfftools.cli.app import run; run(sys.argv[1:]); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script, "info", data], capture_output=True, check=True
    ).stdout

    assert b"arfftools.prepare.summary" in loaded
    assert b"arfftools.studies" not in loaded
    assert b"matplotlib" not in loaded
