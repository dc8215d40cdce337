"""Every small case and every real file, each under one of the three rules."""

import csv
import json

import numpy as np
import pytest

from arfftools.bridge.errors import WekaError
from arfftools.core.errors import DataError
from arfftools.formats.arff.write import write_arff
from arfftools.formats.files import read
from arfftools.formats.validation import validate
from tests.formats.arff.samples import CASES, plain, rows_of, with_notes
from tests.oracles.weka_files import weka_read

WEKA = json.loads(CASES.with_name("cases.weka.json").read_text(encoding="utf-8"))
DAY, MOMENT = 1577923200000, 1577934245000  # 2 January 2020; at 03:04:05.
JULY_2 = 1593648000000
NO_ROWS = {"rows": [], "weights": []}

# Weka refuses these, but their meaning is clear.
REFUSED = {
    "date_default_day_only": [[1, DAY]],
    "date_microseconds": [[1, 1123]],
    "date_strftime_pattern": [[1, JULY_2]],
    "date_value_unquoted_space": [[1, MOMENT]],
    "encoding_utf16": [[1, 2]],
    "encoding_utf8_bom": [[1, 2]],
    "encoding_utf8_bom_then_comment": [[1, 2]],
    "header_hash_comment": [[1, 2]],
    "header_keel_inputs_outputs": [[1, "red"]],
    "header_keel_range_tight": [[1, 2]],
    "header_no_relation": [[1]],
    "header_relation_empty": [[1, 2]],
    "header_relation_unquoted_spaces": [[1, 2]],
    "header_repeated_after_data": [[1, 2], [3, 4]],
    "header_text_before_relation": [[1, 2]],
    "label_duplicate": [[1, "a"]],
    "label_list_multiline": [[1, "blue"]],
    "label_list_on_next_line": [[1, "blue"]],
    "label_list_unclosed": [[1, "blue"]],
    "label_list_without_braces": [[1, "1"]],
    "label_unquoted_spaces_shared_word": [[1, "very good"]],
    "label_with_percent_unquoted": [[1, "10%"]],
    "missing_empty_field": [[1, None, 3]],
    "missing_na_word": [[1, None]],
    "missing_quoted_question_numeric": [[1, None]],
    "name_unquoted_second_word_is_date": [[1, 2]],
    "name_unquoted_second_word_is_type": [["1", 2]],
    "name_unquoted_spaces": [[1, 2]],
    "number_lowercase_nan": [[1, None]],
    "number_r_style_inf": [[1, np.inf]],
    "number_short_inf": [[1, np.inf]],
    "quote_nominal_apostrophe_bare": [[1, "Lee"]],
    "sparse_unordered": [[1, 2, "red"]],
    "type_unknown_word": [[1, 2]],
}
# Weka misreads these, and only one reading fits.
MISREAD = {
    "date_default_trailing_zone": [[1, MOMENT - 9 * 3_600_000], [2, MOMENT + 789]],
    "date_fraction_is_milliseconds": [[1, 1500], [2, 1500]],
    "date_lowercase_mm": [[1, JULY_2]],
    "date_week_year": [[1, JULY_2]],
    "encoding_latin1_value": [[1, "café"], [2, "cafè"]],
    "escape_unicode_u": [[1, "café"], [2, "\x1e"]],
    "escape_unknown_letter": [[1, r"a\qb"], [2, r"C:\data\new"]],
    "escape_writer_form_of_record_separator": [[1, "a\x1eb"]],
    "label_unquoted_spaces": [[1, "light red"]],
    "label_unquoted_spaces_unused": [[1, "blue"]],
    "name_unquoted_second_word_is_string": [[1, 2]],
    "quote_apostrophe_in_bare_word": [[1, "it's"]],
    "quote_doubled_csv_style": [[1, "it's"]],
    "relational_sparse_omitted_bag": [["p", {"rows": [[1, "b"]], "weights": [1]}, 5], ["q", NO_ROWS, 0]],
    "sparse_omitted_string": [[1, "first"], [2, ""], [3, "second one"]],
    "sparse_omitted_string_never_set": [[1, ""]],
}
# These have no one meaning: the line, and the cause that the error names.
ERRORS = {
    "comment_percent_in_bare_value": (6, "two ways"),
    "date_invalid_day": (5, "'2021-02-30' is not a date"),
    "date_pattern_unquoted": (7, "'2020-01-02junk' is not a date"),
    "file_empty": (None, "empty"),
    "header_no_attributes": (2, "no attributes"),
    "header_no_data_keyword": (None, "no @data"),
    "label_case_mismatch": (5, "did you mean 'red'"),
    "label_numeric_spelling": (5, "'1.0' is not a declared label"),
    "label_undeclared": (5, "'green' is not a declared label of attribute 'c'"),
    "name_duplicate": (3, "second attribute is named 'x'"),
    "number_decimal_comma": (5, "decimals with a point"),
    "number_hex_integer": (5, "not a number"),
    "number_non_ascii_digits": (5, "not a number"),
    "number_underscore": (5, "not a number"),
    "quote_literal_newline_inside": (6, "1 value"),
    "quote_unclosed_mid_row": (5, "1 value"),
    "relational_end_name_mismatch": (6, "does not name 'bag'"),
    "row_spans_lines": (6, "1 value"),
    "row_too_few": (5, "'y' has none"),
    "row_too_many": (5, "3 values"),
    "row_too_many_single_column": (4, "3 values"),
    "row_too_many_then_weight": (5, "3 values"),
    "row_truncated_at_end": (6, "1 value"),
    "row_two_rows_on_one_line": (5, "5 values"),
    "row_two_too_many": (5, "4 values"),
    "separator_empty_field_shifts_columns": (6, "two ways"),
    "separator_semicolon": (5, "separate values with commas"),
    "sparse_colon_pairs": (6, "not an attribute's index"),
    "sparse_duplicate_index": (6, "two values for one attribute"),
    "sparse_index_out_of_range": (6, "not an attribute's index"),
    "sparse_spans_lines": (6, "braces"),
    "sparse_two_rows_one_line": (6, "braces"),
    "weight_empty_braces": (5, "weight"),
    "weight_not_a_number": (5, "weight"),
    "weight_question_mark": (5, "weight"),
    "weight_then_extra": (5, "5 values"),
    "weight_unclosed": (5, "3 values"),
}
NOTED = {"date_two_digit_year.arff": "1950 to 2049", "quote_unclosed_at_line_end.arff": "never closed"}
WELL_FORMED = sorted(path.name for path in CASES.iterdir() if path.stem not in REFUSED | MISREAD | ERRORS)

REAL_ERRORS = {
    "scipy/test2.arff": 15,
    "scipy/test3.arff": 3,
    "statlib/chscase_elusage.arff": 59,
    "statlib/chscase_foot.arff": 64,
    "statlib/chscase_nba.arff": 65,
    "statlib/chscase_prdq.arff": 62,
    "wild-misc/homemade_converter_output.arff": 10,
    "wild-opensmile/opensmile_output.arff": 993,
}
REAL_REFUSED = {
    "wild-keel/ecoli-0-1-3-7_vs_2-6-5-1tra.dat": (224, 8),
    "xrff/iris.xrff": (150, 5),
    "xrff/src_problem.xrff": (3, 4),
}
REAL_MISREAD = {
    "statlib/djdc0093.arff": "two-digit year",
    "weka-extra/InstancesTest.arff": "sparse rows omit",
    "wild-r/string_special_chars.arff": "backslashes",
}


def without_patterns(described):
    attributes = [
        {key: value for key, value in each.items() if key != "format"} for each in described["attributes"]
    ]
    return {**described, "attributes": attributes}


def assert_same(ours, theirs):
    if all(attribute.is_numeric or attribute.is_nominal for attribute in ours.attributes):
        assert plain(ours.header()) == plain(theirs.header())
        np.testing.assert_array_equal(ours.to_numpy(), theirs.to_numpy())
        np.testing.assert_array_equal(ours.weights, theirs.weights)
    else:
        assert plain(ours) == plain(theirs)


@pytest.mark.usefixtures("both_jit_modes")
class TestRules:
    @pytest.mark.parametrize("name", WELL_FORMED)
    def test_a_well_formed_file_gives_wekas_values(self, name):
        table, notes = with_notes(read, CASES / name)
        assert plain(table) == without_patterns(
            WEKA[name] if name in WEKA else plain(weka_read(CASES / name))
        )
        assert NOTED[name] in notes if name in NOTED else not notes

    @pytest.mark.parametrize("name", [*REFUSED, *MISREAD])
    def test_a_file_with_one_meaning_is_read_as_meant_with_a_note(self, name):
        table, notes = with_notes(read, CASES / f"{name}.arff")
        assert rows_of(table) == (REFUSED | MISREAD)[name]
        assert ("Weka would refuse" if name in REFUSED else "Weka would misread") in notes

    @pytest.mark.parametrize("name", ERRORS)
    def test_any_other_file_is_an_error_that_names_line_and_cause(self, name):
        with pytest.raises(DataError, match=ERRORS[name][1]) as caught:
            read(CASES / f"{name}.arff")
        assert caught.value.line == ERRORS[name][0]
        assert caught.value.hint


@pytest.mark.parametrize("name", [*WELL_FORMED, *(f"{name}.arff" for name in REFUSED | MISREAD)])
def test_what_is_read_survives_writing_and_weka(name, tmp_path):
    table = read(CASES / name)
    write_arff(table, tmp_path / "copy.arff")
    assert plain(weka_read(tmp_path / "copy.arff")) == plain(table)


def test_validate_predicts_what_weka_and_liac_arff_do():
    with CASES.with_name("cases.tsv").open(encoding="utf-8") as stream:
        recorded = {
            row["case"]: row for row in csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE)
        }
    for path in sorted(CASES.glob("*.arff")):
        result = validate(path)
        assert result.valid == (path.stem not in ERRORS), path.name
        if result.valid:
            weka = "refuses" if "error" in WEKA[path.name] else "differs" if path.stem in MISREAD else "same"
            assert result.readers["Weka"].outcome == weka, path.name
            if weka == "same":
                liac = {"same": "same", "reject": "refuses"}.get(recorded[path.name]["liac"], "differs")
                assert result.readers["liac-arff"].outcome == liac, path.name


def test_every_real_file_has_its_outcome_and_survives_weka(public_data, tmp_path):
    folder = public_data / "arff" / "real"
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    assert len(paths) > 160
    for path in paths:
        name = path.relative_to(folder).as_posix()
        if name in REAL_ERRORS:
            with pytest.raises(DataError, match=f":{REAL_ERRORS[name]}:"):
                read(path)
        table, notes = with_notes(read, path, repair=name in REAL_ERRORS)
        if name in REAL_REFUSED:
            assert (table.values.shape, "Weka would refuse" in notes) == (REAL_REFUSED[name], True)
            with pytest.raises((WekaError, ValueError)):
                weka_read(path)
        elif name in REAL_MISREAD or name in REAL_ERRORS:
            assert REAL_MISREAD.get(name, "repair: ") in notes
        else:
            assert_same(table, weka_read(path))
        write_arff(table, tmp_path / "copy.arff")
        assert_same(table, weka_read(tmp_path / "copy.arff"))
