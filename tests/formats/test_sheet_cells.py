import numpy as np
import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from arfftools.core.table import Attribute, Table
from arfftools.formats.files import write
from arfftools.formats.sheets import missing, numbers
from arfftools.formats.sheets.cells import Cells, Spellings, _doubtful
from arfftools.formats.sheets.rows import Rows
from arfftools.formats.sheets.times import Calendar

NUMBER = r" ?[+-]?0{0,2}[0-9]{1,18}(\.[0-9]{0,4})?(e-?[0-9])? ?|-?[0-9]{1,3}\.[0-9]{3}"


@given(st.lists(st.from_regex(NUMBER, fullmatch=True), min_size=1, max_size=20))
def test_no_doubtful_number_is_spared_the_pattern(texts):
    cells, dotted = pl.Series(texts), np.array(["." in text for text in texts])
    expected = cells.str.contains(f"{numbers.DOUBTFUL_POINT}|{numbers.CODE}").to_list()

    assert _doubtful(cells, np.array(texts, dtype=float), dotted).tolist() == expected


@given(st.lists(st.lists(st.sampled_from(["a", "b", "c", None]), min_size=5, max_size=5), min_size=1))
def test_each_column_has_its_own_words_in_order_of_appearance(columns):
    frame = pl.DataFrame([pl.Series(str(at), cells, dtype=pl.String) for at, cells in enumerate(columns)])
    spellings = Spellings(missing.ANYWHERE, missing.AMONG_NUMBERS, Calendar())
    cells = Cells(Rows(frame, np.arange(5), np.full(5, len(columns))), spellings)

    for at, column in enumerate(columns):
        texts = list(dict.fromkeys(filter(None, column)))
        assert cells.words(at).texts.to_list() == texts
        assert cells.words(at).codes.tolist() == [texts.index(cell) if cell else -1 for cell in column]


def test_whole_columns_are_spelled_like_any_other(tmp_path):
    values = [[-3, -0.0, 1], [np.nan, 2, 0.5], [2**53 - 1, 0, 2**53 - 1]]
    write(Table(map(Attribute, "abc"), values), tmp_path / "t.csv")

    assert (tmp_path / "t.csv").read_text() == "a,b,c\n-3,-0,1\n,2,0.5\n9007199254740991,0,9007199254740991\n"
