"""XRFF, against live Weka."""

import pytest
from hypothesis import given, settings

from arfftools.core.errors import DataError
from arfftools.core.table import Attribute, Table
from arfftools.formats.arff.read import read_arff
from arfftools.formats.xrff import read_xrff, write_xrff
from tests.formats.arff.samples import CASES, plain, rows_of, tables, with_notes
from tests.oracles.weka_files import weka_read, weka_write

KINDS = [
    "date_zone_iso",
    "escape_common",
    "missing_bare_all_types",
    "missing_quoted_question_label",
    "name_quoted",
    "number_nan_infinity",
    "relational_inner_weight_sparse",
    "relational_nested",
    "sparse_omitted_date",
    "unicode_utf8",
    "weight_sparse",
]
DOCUMENT = """{}<dataset name="d"><header><attributes><attribute name="x" type="numeric"/></attributes>
</header><body><instances>
<instance>{}</instance>
</instances></body></dataset>"""


@pytest.mark.parametrize(
    "name", [*KINDS, "number_extremes", "sparse_omitted_string", "type_attribute_weight"]
)
def test_weka_reads_what_we_write(name, tmp_path):
    table = read_arff(CASES / f"{name}.arff").replace(comments=[" <credit> -- here"], class_index=0)
    write_xrff(table, tmp_path / "t.xrff.gz")
    ours, theirs = read_xrff(tmp_path / "t.xrff.gz"), weka_read(tmp_path / "t.xrff.gz")
    assert plain(ours) == plain(theirs) == plain(table)
    assert (ours.class_index, theirs.class_index, ours.comments) == (0, 0, table.comments)


@pytest.mark.parametrize("name", KINDS)
def test_we_read_what_weka_writes(name, tmp_path):
    weka_write(read_arff(CASES / f"{name}.arff"), tmp_path / "t.xrff")
    assert plain(read_xrff(tmp_path / "t.xrff")) == plain(weka_read(tmp_path / "t.xrff"))


@settings(max_examples=40)
@given(table=tables())
def test_any_table_reads_back_unless_xml_cannot_hold_it(table, tmp_path):
    try:
        write_xrff(table, tmp_path / "t.xrff")
    except DataError as error:
        refusal = error.message
    else:
        assert plain(read_xrff(tmp_path / "t.xrff")) == plain(table)
        return
    assert "XML cannot hold" in refusal


def test_blanks_at_the_ends_of_texts_are_kept_with_a_note_about_weka(tmp_path):
    table = Table([Attribute("s", "string", (" a\n",))], [[0]])
    assert "Weka drops the blanks" in with_notes(write_xrff, table, tmp_path / "t.xrff")[1]
    assert rows_of(read_xrff(tmp_path / "t.xrff")) == [[" a\n"]]


@pytest.mark.parametrize(
    ("prologue", "values", "cause"),
    [
        ("", "<value>one</value>", ":3: 'one' is not a number"),
        ("", "<value>1</value><value>2</value>", ":3: the row has 2 values"),
        ("", "", ":3: the instance has no values"),
        ("", "<value>1", ":3:21: this is not well-formed XML"),
        ("", "<value>" * 5000, "nested deeper than the limit"),
        ('<!DOCTYPE dataset [<!ENTITY a "1"><!ENTITY b "&a;&a;">]>', "<value>&b;</value>", "entity 'a'"),
        ('<!DOCTYPE dataset [<!ENTITY a SYSTEM "other.txt">]>', "<value>&a;</value>", "entity 'a'"),
        ('<!DOCTYPE dataset SYSTEM "other.dtd">', "<value>1&a;</value>", "entity 'a'"),
        ('<?xml version="1.0" encoding="none"?>', "<value>1</value>", "unknown encoding"),
    ],
)
def test_bad_or_unsafe_xml_is_refused(prologue, values, cause, tmp_path):
    (tmp_path / "t.xrff").write_text(DOCUMENT.format(prologue, values))
    with pytest.raises(DataError, match=cause):
        read_xrff(tmp_path / "t.xrff")
