"""Tables into Weka and back."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arfftools import learner
from arfftools.bridge.errors import WekaError
from arfftools.bridge.instances import to_instances, to_table
from arfftools.bridge.worker import in_worker, stopwatch
from arfftools.core.table import Attribute, Table
from tests.filters.tables import assert_same, awkward_table
from tests.oracles.weka_files import weka_read, weka_row_count, weka_write

RELATIONAL = """@relation bags
@attribute id {a,b}
@attribute bag relational
@attribute x numeric
@attribute note string
@end bag
@attribute when date "dd-MMM-yyyy HH:mm"
@data
b,"1,p\\n2,q",'14-Mar-2021 02:30',{2.5}
a,?,?
a,"3,r",'01-Oct-1970 00:00'
"""


@in_worker
def there_and_back(table):
    return to_table(to_instances(table))


@in_worker
def rows_in_wekas_words(table):
    return [row.toString() for row in to_instances(table)]


@pytest.mark.parametrize("rows", [0, 1, 90])
@pytest.mark.parametrize("seed", range(4))
def test_every_cell_weight_and_attribute_survives(seed, rows):
    table = awkward_table(seed, rows)
    assert_same(back := there_and_back(table), table)
    assert back.is_sparse == (table.is_sparse and rows > 0)


def test_rows_keep_their_order_across_blocks():
    values = np.arange(3 * 400_000.0).reshape(-1, 3)
    table = Table(map(Attribute, "abc"), values, weights=values[:, 0])
    assert_same(there_and_back(table), table)


@settings(max_examples=40)
@given(st.lists(st.text(), min_size=1, max_size=4, unique=True), st.floats())
def test_any_text_and_number_survives(texts, number):
    long_texts = tuple(text * 90 for text in texts)  # Weka compresses those over 200 characters.
    attributes = [
        Attribute(f"n{texts[0]}"),
        Attribute.nominal("c", texts),
        Attribute("s", "string", long_texts),
    ]
    table = Table(attributes, [[number, code, code] for code in range(len(texts))], relation=texts[-1])
    assert_same(back := there_and_back(table), table)
    assert back.relation == table.relation


def test_weka_sees_bags_dates_and_weights_as_they_were_written(tmp_path):
    (path := tmp_path / "bags.arff").write_text(RELATIONAL)
    table = weka_read(path)
    assert table.column("when")[0] == 1_615_689_000_000  # An hour that New York's clocks skipped.
    assert table.attributes[1].bags[0].column("x").tolist() == [1, 2]
    assert rows_in_wekas_words(table) == RELATIONAL.replace('"', "'").splitlines()[-3:]


def test_wekas_loader_and_saver_are_timed_inside_java(tmp_path):
    path = tmp_path / "données.arff"
    with stopwatch() as seconds:
        weka_write(Table([Attribute("é")], [[0.25], [1e-9]]), path)
        assert weka_row_count(path) == 2
    assert seconds.keys() == {"load", "save"}
    assert weka_read(path).column("é").tolist() == [0.25, 0]


def test_a_file_that_weka_refuses_gives_its_reason(tmp_path):
    (path := tmp_path / "bad.arff").write_text("@relation r\n@attribute c {a}\n@data\nb\n")
    with pytest.raises(WekaError, match="nominal value not declared"):
        weka_read(path)
    with pytest.raises(FileNotFoundError):
        weka_read(tmp_path / "absent.arff")


def test_a_large_table_is_predicted_in_blocks_with_the_same_answers():
    values = np.random.default_rng(1).random((750_000, 3))
    table = Table(map(Attribute, "abc"), values)
    few = table.take(np.arange(50))
    ours, theirs = (learner("REPTree -P", engine).fit(few) for engine in ("native", "weka"))
    np.testing.assert_array_equal(theirs.distribution(table), ours.distribution(table))
