"""LaTeX, Markdown and CSV, and the critical-difference diagram."""

import csv
import re
import shutil
import subprocess
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt
from pypdf import PdfReader

from arfftools.report.blocks import Grid
from arfftools.report.content import Section
from arfftools.report.rank_diagram import inseparable_runs
from tests.report.sample import sample_report

AWKWARD = r"\input{x} 5% a_b & $c^^41 #1 ~ | [l](u) <i> `t` *s* --"


def test_latex_has_booktabs_escaped_text_and_a_vector_file_for_each_chart(tmp_path):
    sample_report(AWKWARD).save(path := tmp_path / "my 100%.tex")

    source = path.read_text(encoding="utf-8")
    assert r"\input" not in source
    assert source.count(r"5\% a\_b \& \$c") >= 10
    assert source.count(r"\toprule") == source.count(r"\bottomrule") == 5
    assert r"\textbf{0.9}" in source
    figures = [tmp_path / name for name in re.findall(r"\\includegraphics\[.*?]{([\w./-]+)}", source)]
    pages = [PdfReader(figure).pages[0] for figure in figures if figure.suffix == ".pdf"]
    assert (len(figures), len(pages)) == (7, 5)
    assert not any(page.images for page in pages)
    assert "CD = 1.17" in pages[-1].extract_text()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_whatever_the_text(tmp_path):
    report = sample_report(f"{AWKWARD} é λ Ж")
    long = Grid(["Row", "Text"], [[str(row), "word " * 30] for row in range(60)], "Long")
    replace(report, sections=[*report.sections, Section("Long", [long])]).save(tmp_path / "paper.tex")

    words = ["pdflatex", "-halt-on-error", "-no-shell-escape", "paper.tex"]
    done = subprocess.run(words, cwd=tmp_path, stdin=subprocess.DEVNULL, capture_output=True, timeout=120)

    assert done.returncode == 0, done.stdout[-1500:]
    assert len(PdfReader(tmp_path / "paper.pdf").pages) > 3


def test_markdown_shows_text_as_text_and_links_to_its_figures(tmp_path):
    sample_report(AWKWARD).save(path := tmp_path / "paper.md")

    tokens = MarkdownIt().enable("table").parse(path.read_text(encoding="utf-8"))
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} == {"text", "strong_open", "strong_close", "image", "softbreak"}
    assert sum(child.content.strip() == AWKWARD for child in inline) >= 9
    assert sum(token.type == "table_open" for token in tokens) == 5
    assert [(tmp_path / child.attrs["src"]).is_file() for child in inline if child.type == "image"] == [
        True
    ] * 7


def test_csv_holds_the_tables_and_no_formula(tmp_path):
    grid = Grid(["=1+1", "MCC"], [["@cmd", "-0.25 (0.10)"], ["-A1", "+b"]], "Scores", [["", "*"]])
    replace(sample_report(), sections=[Section("S", [grid])]).save(path := tmp_path / "tables.csv")

    rows = list(csv.reader(path.read_text(encoding="utf-8").splitlines()))
    assert rows == [["Scores"], ["'=1+1", "MCC"], ["'@cmd", "-0.25 (0.10) *"], ["'-A1", "'+b"]]


def test_bars_join_the_longest_runs_within_the_critical_difference():
    assert inseparable_runs([1.0, 1.5, 2.4, 2.6, 5.0], 1.5) == [(0, 2), (1, 3)]
    assert inseparable_runs([1.0, 3.0], 1.5) == []
