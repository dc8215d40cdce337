"""The bulk of a large file goes through polars, and must come out as a small file does."""

import warnings

import pytest

from arfftools.core.errors import ArffToolsError
from arfftools.core.joining import concatenate
from arfftools.formats import text
from arfftools.formats.csv import read as csv_read
from arfftools.formats.csv.typed_blocks import TypedBlocks
from arfftools.formats.files import read, read_batches
from tests.formats.sheet_samples import columns, saved

# Each stands amid 600 ordinary rows.
ROWS = [
    "7,1.5,a,2024-01-02,x",
    "007,1.5,a,2024-01-02,x",
    "+4915112345678,1.5,a,2024-01-02,x",
    "9007199254740993,1e300,a,2024-01-02,x",
    "2.000,-,a,2024-01-02 03:04,x",
    '"1,234",1.5,a,45322,x',
    '7,"1,5",a,soon,x',
    "NA,?,NA,NA,NA",
    "NaN,,,,",
    "7,1.5,a,1500-01-02,x",
    "7,1.5,a,2024-02-30,x",
    "7,1.5,a,24-01-02,x",
    " 7 , 1.5 , a ,2024-01-02, x",
    '7,1.5," a ",2024-01-02,"NA"',
    '7,1.5,"",2024-01-02,"?"',
    '7,1.5,"a,""b""\nc",2024-01-02,',
    '7,1.5,"\'=1",2024-01-02,e\u0301',
    '7,1.5,5" pipe,2024-01-02,x',
    '7,1.5,"open,2024-01-02,x',
    '7,1.5,a,2024-01-02,"x\n8,1.5,a,2024-01-02,x"',
    "7,1.5,a,2024-01-02,x\r8,1.5,a,2024-01-02,x",
    "7,1.5,a",
    "7,1.5,a,2024-01-02,x,y",
    "7,1.5,a,2024-01-02,x,,",
    "",
    ",,,,",
    "# aside",
    "n,size,kind,day,class",
    "1050,675,Subtotal,,",
]


def outcome(reading):
    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always")
        try:
            table = reading()
        except ArffToolsError as error:
            return str(error)
    labels = [each.labels if each.is_nominal else each.type for each in table.attributes]
    return columns(table), labels, sorted(str(each.message) for each in notes)


@pytest.fixture
def in_pieces(monkeypatch):
    """A function that makes small files count as large, and returns the list of blocks that polars made."""
    made, block = [], TypedBlocks.block

    def start():
        monkeypatch.setattr(csv_read, "_FEW_BYTES", 400)
        monkeypatch.setattr(csv_read, "_BYTES_PER_COLUMN", 1)
        monkeypatch.setattr(text, "BLOCK_BYTES", 3000)
        monkeypatch.setattr(TypedBlocks, "block", lambda *given: made.append(block(*given)) or made[-1])
        return made

    return start


@pytest.mark.parametrize("style", ["comma", "german"])
@pytest.mark.parametrize("row", ROWS)
def test_a_row_means_the_same_in_the_bulk_of_a_large_file(tmp_path, in_pieces, row, style):
    usual = [f"{n % 6 + 1},{n % 4}.75,{'ab'[n % 2]},2024-01-{n % 28 + 1:02},x" for n in range(300)]
    content = "\n".join(["n,size,kind,day,class", *usual, row, *usual, "", "Source: the lab"])
    if style == "german":
        content = content.replace("\n", "\r\n").translate(str.maketrans(",.", ";,"))
    path = saved(tmp_path, content)
    expected, made = outcome(lambda: read(path)), in_pieces()
    assert outcome(lambda: read(path)) == expected
    assert outcome(lambda: concatenate(read_batches(path))) == expected
    assert any(made)


def test_clean_numbers_in_the_bulk_take_the_training_datas_decimal_comma(tmp_path, in_pieces):
    header, _ = read(saved(tmp_path, "x;y\n1.234,5;a\n")), in_pieces()
    path = saved(tmp_path, "x,y\n" + "5,a\n" * 900 + "2.250,a\n" + "5,a\n" * 900)
    assert read(path, like=header).column("x").max() == 2250


@pytest.mark.parametrize("is_large", [False, True])
def test_wekas_first_quote_may_come_far_down(tmp_path, in_pieces, is_large):
    path = saved(tmp_path, "x,y\n" + "5,a\n" * 2000 + "6,'b, c'\n" + "5,a\n" * 2000)
    if is_large:
        in_pieces()
    assert read(path).class_attribute.labels == ("a", "b, c")
