"""The validate command."""

import json

from arfftools.formats.arff import liac_check
from arfftools.formats.validation import validate
from tests.formats.arff.samples import CASES, arff


def test_every_problem_is_listed_in_order_with_its_place(tmp_path, cli):
    rows = "1,Red,2020\nx,red,20x0\n3\nNA,red,2020\n"
    outcome = cli("validate", arff(tmp_path, "n real; c {red}; d date yyyy", rows), "--json")
    (result,) = json.loads(outcome.stdout)
    assert (outcome.code, result["valid"], result["errors"]) == (1, False, 4)
    assert [
        (each["severity"], each["line"], each["column"], each["attribute"]) for each in result["problems"]
    ] == [
        ("error", 6, 3, "c"),
        ("error", 7, 1, "n"),
        ("error", 7, 7, "d"),
        ("error", 8, 1, "c"),
        ("note", 9, 1, "n"),
    ]


def test_a_long_list_is_summarised_without_hiding_another_column(tmp_path, cli):
    path = arff(tmp_path, "c {a}; d {a}", "b,a\n" * 500 + "a,b\n")
    brief, full = cli("validate", path).stdout, cli("validate", path, "--all").stdout
    assert (brief.count("error: "), full.count("error: ")) == (11, 501)
    assert "490 more" in brief
    assert "attribute 'd'" in brief


def test_a_valid_file_gets_a_verdict_for_each_reader(cli):
    outcome = cli("validate", CASES / "type_integer_holds_fraction.arff")
    assert outcome.code == 0
    assert "Weka: reads it the same way" in outcome.stdout
    assert "liac-arff: reads it differently (in row 1 it reads 'x' as '1', not '1.7')" in outcome.stdout


def test_strict_fails_a_file_that_weka_refuses(cli):
    path = CASES / "missing_na_word.arff"
    assert (cli("validate", path).code, cli("validate", path, "--strict").code) == (0, 1)


def test_a_comparison_that_stops_early_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(liac_check, "MOST_CELLS", 9)
    verdict = validate(arff(tmp_path, "x real", "1\n" * 50)).readers["liac-arff"]
    assert (verdict.outcome, verdict.detail) == ("same", "in the first 10 rows")


def test_other_formats_are_read_and_one_bad_file_does_not_stop_the_rest(tmp_path, cli):
    (tmp_path / "t.csv").write_text("x,y\n1,a\n2,b\n")
    outcome = cli("validate", tmp_path / "absent.arff", tmp_path / "t.csv", CASES / "weight_sparse.xrff")
    assert outcome.code == 1
    assert "cannot read" in outcome.stdout
    assert "t.csv: valid, 2 rows, 2 attributes" in outcome.stdout
    assert "weight_sparse.xrff: valid, 3 rows" in outcome.stdout
