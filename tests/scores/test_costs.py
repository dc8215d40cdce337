"""Cost matrices are read as Weka reads them, and a wrong one is explained."""

import numpy as np
import pytest

from arfftools import ArffToolsError, Attribute
from arfftools.scores.costs import inline_costs, read_costs
from tests.oracles.weka_costs import weka_costs

THREE = Attribute.nominal("kind", "abc")
MATRIX = [[0, 1, 2.5], [3, 0, 1], [1e-4, -1, 7]]


def written(tmp_path, text):
    (tmp_path / "x.cost").write_bytes(text.encode())
    return tmp_path / "x.cost"


@pytest.mark.parametrize(
    "text",
    [
        "% Rows\tColumns\n3\t3\n% Matrix elements\n0.0\t1.0\t2.5\t\n3.0\t0.0\t1.0\t\n1.0E-4\t-1.0\t7.0\t\n",
        "\r\n3 3 % its size\r\n\r\n 0 1 2\r\n3 0 .5 % b\r\n1 1 0",
        "% The older form\n0 1 5\n2 0 0.25 % why\n",
        "0 1 5\n1 0 2\n2 1 3\n",
    ],
)
def test_files_are_read_as_weka_reads_them(tmp_path, text):
    path = written(tmp_path, text)
    assert read_costs(path, THREE).tolist() == weka_costs(str(path), 3)[0]


def test_the_inline_form_is_read_and_written_as_by_weka():
    text = "[0 1 2.5; 3 0  1;1e-4 -1 7]"
    matrix = read_costs(text, THREE)
    assert (matrix.tolist(), inline_costs(matrix)) == weka_costs(text, 3)


def test_other_clear_spellings_give_the_same_matrix(tmp_path):
    with_commas = written(tmp_path, "\ufeff3,3\n0,1,2.5\n3,0,1\n1e-4,-1,7\n")
    for costs in [MATRIX, np.array(MATRIX), " [0, 1, 2.5; 3,0,1; 1e-4 -1 7;] ", with_commas]:
        assert read_costs(costs, THREE).tolist() == MATRIX


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("% nothing\n", "is empty"),
        ("0 1 1\n1 0 1\n1 1 0\n", "make the first line '3 3'"),
        ("3 3\n0 1 1\n1 0 1\n", "x.cost:1: this line announces 3 rows, but 2 follow"),
        ("3 3\n0 1 1\n1 0 1 4\n1 1 0\n", "x.cost:3: .* needs 3 here, not 4"),
        ("3 3\n0 1,5 1\n1 0 1\n1 1 0\n", "x.cost:2: the cost '1,5' is not a number"),
        ("3 3\n0 NaN 1\n1 0 1\n1 1 0\n", "'NaN' is not a number"),
        ("3 3\n0 a1*2 1\n1 0 1\n1 1 0\n", "only Weka computes"),
        ("2 2\n0 1\n1 0\n", "(?s)is 2 by 2, but 'kind' needs 3 by 3.*a, b, c"),
        ("0 3 5\n", "from 0 to 2"),
        ("[0 1 1; 1 0 1", "square brackets"),
    ],
)
def test_a_wrong_file_is_explained(tmp_path, text, message):
    with pytest.raises(ArffToolsError, match=message):
        read_costs(written(tmp_path, text), THREE)


def test_costs_need_a_square_array_and_a_nominal_class():
    with pytest.raises(ArffToolsError, match="square array"):
        read_costs([[0, 1], [1]], THREE)
    with pytest.raises(ArffToolsError, match="nominal class"):
        read_costs(MATRIX, Attribute("price"))
