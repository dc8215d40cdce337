"""The rest of what Weka opens, and the class that a file declares."""

import json
import shlex
from pathlib import Path

import numpy as np
import pytest

from arfftools import Attribute, DataError, Note, Table, diff, read, to_polars, write
from tests.formats.sheet_samples import columns
from tests.oracles.weka_files import weka_read, weka_write

pytestmark = pytest.mark.usefixtures("here")

ARFF = """@relation r
@attribute x numeric
@attribute 'a b' {'?','it\\'s','p q',1:2}
@attribute s string
@attribute d date 'yyyy-MM-dd HH:mm'
@attribute c {1,0}
@data
1.25,'?','two\\nlines, "é" \\\\',"2020-01-02 10:30",1
?,'p q','?',?,0,{2}
-3,'it\\'s',?,"1969-01-02 00:00",?
"""


@pytest.fixture
def texts():
    for row in range(8):
        (folder := Path("texts", ["ham", "spam"][row % 2])).mkdir(parents=True, exist_ok=True)
        (folder / f"{row}.txt").write_bytes(f"{['hello café', 'win money'][row % 2]}\r\n{row}\n".encode())
    return "texts"


def results(cli, command):
    outcome = cli(*shlex.split(command), "--json")
    assert outcome.code == 0, outcome.stderr
    return json.loads(outcome.stdout)


@pytest.mark.parametrize("name", ["c45.names", "c45.data"])
def test_c45_is_read_as_weka_reads_it(name):
    Path("c45.names").write_text("| A remark\nyes, no.\nid: ignore.\nage: continuous.\nzone: a b, 1.5.\n")
    Path("c45.data").write_text("7,20,a b,yes\n8,?,1.5,no\n9,1e3,?,no.\n")

    ours, theirs = read(name), weka_read(name)

    assert ours.attributes == theirs.attributes
    np.testing.assert_array_equal(ours.to_numpy(), theirs.to_numpy())


def test_c45_trains_and_tests(cli):
    assert results(cli, "classify J48 -t c45.data -T c45.test")["confusion"] == [[1, 0], [0, 1]]
    assert read("c45.test").attributes[1] == Attribute.nominal("zone", "123")


def test_c45s_looser_spellings():
    names = "pay. | the target\r\npay: >50K,\r\n  <=50K.\r\ntown: St\\. Ives\\, UK, it's 5%\r\n"
    names += "n:discrete 9. x: continuous"
    Path("c45.names").write_bytes(names.encode())
    Path("c45.data").write_bytes(b">50K , St\\. Ives\\, UK, p, 1.\r\n\r\n<=50K,it's  5% ,q,2.5 | why\r\n")

    table = read("c45.data")

    assert to_polars(table).rows() == [(">50K", "St. Ives, UK", "p", 1), ("<=50K", "it's 5%", "q", 2.5)]
    assert (table.class_index, table.attributes[2].labels) == (0, ("p", "q"))


def test_a_names_file_of_prose_leaves_its_data_to_be_read_as_csv():
    Path("c45.names").write_text("1. Title: Ages\n\n2. Sources: none. See below, please.\n")

    assert read("c45.data").names == ["att1", "att2", "att3"]
    with pytest.raises(DataError, match=r"c45.names:3.*\n.*give the .data file"):
        read("c45.names")


def test_a_bad_c45_row_is_named_by_its_line():
    Path("c45.test").write_text("| remark\n21, 1, yes.\n30, 4, no.\n")

    with pytest.raises(DataError, match=r"c45.test:3: '4' is not a declared label"):
        read("c45.test")


@pytest.mark.parametrize("sparse", [False, True])
def test_json_gives_back_what_weka_saved(sparse):
    Path("a.arff").write_text(ARFF, encoding="utf-8")
    # From sparse rows Weka would leave out the first text.
    write(read("a.arff").without(["s"] * sparse), "a.arff", sparse=sparse)
    weka_write(table := read("a.arff"), "a.json")

    assert diff(table, read("a.json")).same


@pytest.mark.parametrize(
    "content", ['[{"x": 1}]', '{"header": {"attributes": [1]}}', '{"header": {', "[" * 10**5]
)
def test_other_json_is_refused(content):
    Path("a.json").write_text(content)

    with pytest.raises(DataError, match="JSON"):
        read("a.json")


def test_a_folder_of_texts_is_read_as_weka_reads_it(texts):
    theirs = weka_read(texts)
    Path(texts, "ham", ".DS_Store").write_bytes(b"\0")

    assert read(texts).names == theirs.names
    assert sorted(to_polars(read(texts)).rows()) == sorted(to_polars(theirs).rows())


def test_a_folder_of_texts_works_wherever_a_file_does(cli, texts):
    learner = "NaiveBayes -F StringToWordVector"
    assert results(cli, f"classify {learner} -t texts -T texts -d m")["accuracy"] == 1
    for command in (
        "info texts",
        "validate texts",
        "convert texts a.arff",
        "split texts",
        "diff texts a.arff --check",
        "experiment ZeroR -t texts -x 2",
    ):
        assert cli(*command.split()).code == 0, command

    labelled = cli("predict", "-l", "m", "texts/spam", "--columns", "filename,predicted").stdout
    assert labelled.split()[1:3] == ["1.txt,spam", "3.txt,spam"]


def test_a_folder_of_other_things_is_refused(texts):
    with pytest.raises(DataError, match="subfolder for each class"):
        read("texts/ham")
    Path("texts/ham/photo.png").write_bytes(b"\x01PNG\0")
    with pytest.raises(DataError, match=r"photo.png: this is not a plain text"):
        read(texts)


def test_wekas_binary_data_is_named_whatever_its_ending(cli):
    weka_write(read("c45.data"), "a.bsi")
    Path("a.bin").write_bytes(Path("a.bsi").read_bytes())

    assert all("Weka's binary form" in cli("info", name).stderr for name in ("a.bsi", "a.bin"))


@pytest.mark.parametrize("relation", ["music: -C 2", "music:-C -2 -split-number 9"])
def test_multi_label_data_needs_a_class_to_be_chosen(follow, relation):
    attributes = [Attribute.nominal(name, "01") for name in "abcd"]
    write(Table(attributes, [[0, 1, 0, 1], [1, 1, 1, 0]] * 2, relation=relation), "a.arff")

    follow("classify ZeroR -t a.arff -x 2", r'-c \d|-F ".*"')


def test_a_filters_options_in_the_relation_are_not_taken_for_mekas(cli):
    write(read("c45.data").replace(relation="ages: all-weka.filters.X-Wweka.Y -C 2"), "a.arff")

    assert cli("classify", "ZeroR", "-t", "a.arff", "-x", 2).code == 0


@pytest.mark.parametrize(
    "command",
    [
        "convert IN OUT",
        "merge IN IN -o OUT",
        "split IN OUT other.arff -p 50",
        "filter Normalize -i IN -o OUT",
    ],
)
@pytest.mark.parametrize("ending", ["arff", "csv", "parquet", "xrff"])
def test_the_class_that_a_file_declares_is_kept(cli, command, ending):
    assert cli(*command.replace("IN", "first_class.xrff").replace("OUT", f"a.{ending}").split()).code == 0

    for name in ("first_class.xrff", f"a.{ending}"):
        assert results(cli, f"classify ZeroR -t {name} -T {name}")["labels"] == ["a", "b"]


def test_keel_files_have_missing_values_and_count_as_data(cli):
    with pytest.warns(Note, match="KEEL"):
        assert np.isnan(read("keel_null.dat").to_numpy()).sum(axis=0).tolist() == [1, 1, 0]
    Path("keel").mkdir()
    Path("keel_null.dat").rename("keel/a.dat")
    Path("keel/run.json").write_text("{}")

    assert cli("experiment", "ZeroR", "-t", "keel", "-x", 2).code == 0


@pytest.mark.parametrize("name", ["a.arff", "a.xrff", "a.parquet"])
def test_missing_applies_to_formats_with_types(name):
    Path("a.arff").write_text(ARFF, encoding="utf-8")
    write(table := read("a.arff"), name)

    found = read(name, missing=["-3", "p q"])

    assert (np.isnan(found.to_numpy()) != np.isnan(table.to_numpy())).sum(axis=0).tolist() == [1, 1, 0, 0, 0]


def test_missing_covers_cells_that_arff_would_refuse_and_idle_options_are_named():
    Path("a.arff").write_text(ARFF + "none,none,none,none,none\n", encoding="utf-8")

    with pytest.warns(Note, match="without --skip-rows"):
        assert np.isnan(read("a.arff", missing=["none"], skip_rows=1).to_numpy()[-1]).all()


def test_a_label_that_differs_only_in_how_its_accent_is_stored_is_explained():
    Path("a.arff").write_text("@relation r\n@attribute c {caf\xe9}\n@data\ncafe\u0301\n", encoding="utf-8")

    with pytest.raises(DataError, match="stores its accents differently"):
        read("a.arff")


def test_wekas_loader_reads_our_csv(tmp_path):
    labels = ["it's", "'a'", "b c", " a", "a,b", "a;b", "5%", "---", "NA"]
    table = Table([Attribute.nominal("c", labels), Attribute("n")], [[n, n / 8] for n in range(len(labels))])
    write(table, tmp_path / "a.csv")
    assert columns(weka_read(tmp_path / "a.csv")) == columns(table)
