import json
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

import pytest
from pypdf import PdfReader

from arfftools import DataError, Note
from arfftools.report.blocks import Grid, Listing, Matrix, TreeDrawing
from arfftools.report.content import Section
from arfftools.report.model import load_report
from tests.report.sample import MARKUP, sample_report


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.texts, self.links = [], []
        self.feed(text)

    def handle_data(self, data):
        self.texts.append(data.strip())

    def handle_starttag(self, tag, attrs):
        self.links += [value for name, value in attrs if name in ("src", "href")]


def test_html_is_self_contained_and_keeps_text_as_text(tmp_path):
    sample_report().save(path := tmp_path / "report.html")
    source = path.read_text(encoding="utf-8")
    page = Page(source)
    assert '<b>"x"' not in source
    assert page.texts.count(MARKUP) >= 10
    assert sum(link.startswith("data:image/") for link in page.links) == 7
    assert all(link.startswith(("data:", "#")) for link in page.links)


def test_pdf_keeps_text_as_text(tmp_path):
    sample_report().save(path := tmp_path / "report.pdf")
    text = "".join(page.extract_text() for page in PdfReader(path).pages)
    assert text.count("#panic()") >= 10
    assert "50.50" in text


def test_pdf_says_when_no_font_has_a_letter(tmp_path):
    with pytest.warns(Note, match="font"):
        sample_report("\U000f0011").save(tmp_path / "report.pdf")


def test_control_characters_never_reach_the_terminal():
    text = str(sample_report("red\x1b[31m"))
    assert "\x1b" not in text
    assert "red\\x1b[31m" in text


def test_huge_matrices_and_trees_are_cut_to_what_can_be_read(tmp_path):
    labels = [f"c{number}" for number in range(100)]
    counts = [[77.0 * ((row, column) == (3, 4)) for column in range(100)] for row in range(100)]
    chain = TreeDrawing(list(range(-1, 4999)), ["x"] * 5000, ["> 1"] * 5000)
    report = replace(sample_report(), sections=[Section("Large", [Matrix(counts, labels, labels), chain])])
    report.save(path := tmp_path / "report.pdf")
    assert len(PdfReader(path).pages) == 1
    assert str(report).split()[-3:] == ["c3", "c4", "77"]


def test_a_long_table_is_cut_on_paper_and_says_so(tmp_path):
    grid = Grid(["Word"], [[f"w{number}"] for number in range(1200)])
    replace(sample_report(), sections=[Section("Long", [grid])]).save(path := tmp_path / "report.pdf")
    text = " ".join(page.extract_text() for page in PdfReader(path).pages[-2:])
    assert "w999" in text
    assert "w1000" not in text
    assert "200 more rows" in text


def test_a_wide_listing_stays_on_the_page_and_loses_nothing(tmp_path):
    report = replace(sample_report(), sections=[Section("Wide", [Listing("q" * 900 + "\nshort")])])
    report.save(path := tmp_path / "report.pdf")
    lines = PdfReader(path).pages[0].extract_text().split("\n")
    assert sum(line.count("q") for line in lines) == 900
    assert max(line.count("q") for line in lines) <= 105


def test_a_run_file_holds_the_whole_report(cli, tmp_path):
    sample_report().save(path := tmp_path / "run.json")
    assert load_report(path) == sample_report()
    assert json.loads(path.read_text())["accuracy"] == 0.96
    assert cli("report", path).stdout == f"{sample_report()}\n"


@pytest.mark.parametrize(("version", "blocks"), [(1, 10), (2, 13)])
def test_run_files_of_every_version_keep_opening(version, blocks, tmp_path):
    report = load_report(Path(__file__).with_name(f"run-v{version}.json"))
    report.save(tmp_path / "report.html")
    assert str(report) == str(sample_report(as_in_version_1=version == 1))
    assert len(report.sections[0].blocks) == blocks


@pytest.mark.parametrize(
    ("old", "new"), [('"version": 2', '"version": 99'), ('"tone": "good"', '"tone": 3'), ("]", "")]
)
def test_a_damaged_or_newer_run_file_is_a_clear_error(tmp_path, old, new):
    sample_report().save(path := tmp_path / "run.json")
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(DataError, match=r"run\.json"):
        load_report(path)
