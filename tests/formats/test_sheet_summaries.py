"""What accountants' sheets hold besides data, and slips in converting them."""

import pytest

import arfftools

BODY = "region;sales;cost\nA;1,5;2\nB;3;4\nC;5,5;9\n"


def read(tmp_path, text):
    (path := tmp_path / "sheet.csv").write_text(text, encoding="utf-8")
    return arfftools.read(path)


@pytest.mark.parametrize("footer", ["Gesamtergebnis;10;15\n", "Total;10;15\nAverage;3,333;5\n", ";10;15\n"])
def test_summary_rows_are_not_data(tmp_path, footer):
    assert read(tmp_path, BODY + footer).column("sales").tolist() == [1.5, 3, 5.5]


def test_subtotals_are_named(tmp_path):
    with pytest.warns(arfftools.Note, match="lines 4, 7, 8: left out as a total"):
        table = read(tmp_path, "region,sales\nA,1\nA,2\nA Total,3\nB,4\nB,5\nB Total,9\nGrand Total,12\n")
    assert len(table) == 4


def test_accounting_zeros_and_translated_errors_stay_numeric(tmp_path):
    table = read(tmp_path, 'a,b\n" $1,200.00 ",1\n" $-   ",#WERT!\n" $(3.50)",2\n')
    assert table.column("a").tolist() == [1200, 0, -3.5]
    assert table.attributes[1].type == "numeric"


def test_a_chosen_class_goes_last(cli, tmp_path):
    (tmp_path / "in.csv").write_text("y,x\n0,1.5\n1,2.5\n0,3.5\n1,4.5\n")
    cli("convert", tmp_path / "in.csv", tmp_path / "out.arff", "-c", "y")
    table = arfftools.read(tmp_path / "out.arff")
    assert (table.names, table.class_attribute.labels) == (["x", "y"], ("0", "1"))


def test_a_forgotten_output_does_not_cost_the_test_file(cli, tmp_path):
    for name in ("train", "test"):
        (tmp_path / f"{name}.csv").write_text(f"x,y\n1,{name}\n")
    assert cli("convert", tmp_path / "train.csv", tmp_path / "test.csv").code == 2
    assert "test" in (tmp_path / "test.csv").read_text()


def test_a_file_without_the_class_is_named(tmp_path):
    (tmp_path / "new.csv").write_text("region;sales\nA;1,5\n")
    with pytest.warns(arfftools.Note, match="no column 'cost'"):
        arfftools.read(tmp_path / "new.csv", like=read(tmp_path, BODY))
