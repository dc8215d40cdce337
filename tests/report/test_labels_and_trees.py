import re
from html.parser import HTMLParser
from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from arfftools.report.blocks import Chart, Series, TreeDrawing
from arfftools.report.charts import chart_svg, tree_svg
from arfftools.report.folded_tree import folded_tree
from arfftools.report.short_labels import all_shortened


def drawn_texts(svg):
    return [text.text for text in ElementTree.fromstring(svg).findall(".//{*}text")]


@given(st.lists(st.text("ab .", max_size=25), unique=True, max_size=8), st.integers(3, 15))
def test_a_shortened_label_fits_no_other(labels, letters):
    for label, short in zip(labels, all_shortened(labels, letters), strict=True):
        pattern = ".*".join(map(re.escape, short.split("…")))
        assert [each for each in labels if re.fullmatch(pattern, each)] == [label]
        assert short == label or len(short) <= letters + 1


def test_bars_keep_the_part_of_a_name_that_differs():
    names = [f"{'the same start ' * 3}{word}{' the same end' * 3}" for word in ("north", "south")]
    texts = drawn_texts(chart_svg(Chart([Series("", names, [1, 2], "bars")]), wide=True))
    assert [word for word in ("north", "south") for text in texts if word in text] == ["north", "south"]


def test_a_crowded_tree_wraps_its_labels():
    leaves = ["build wind float (70.0/1.0)", "build wind non-float (76.0)"] * 6
    texts = drawn_texts(tree_svg(TreeDrawing([-1, *[0] * 12], ["Mg", *leaves], ["", *["<= 1.51707"] * 12])))
    assert all(" ".join(texts).count(leaf) == 6 for leaf in leaves)


class Nesting(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.depth, self.deepest, self.texts, self.attributes = 0, 0, [], set()
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.depth += 1
        self.deepest = max(self.deepest, self.depth)
        self.attributes.update(attrs)

    def handle_endtag(self, tag):
        self.depth -= 1

    def handle_data(self, data):
        self.texts.append(data)


def test_a_folded_tree_of_5000_levels_has_every_leaf_and_nests_little():
    parents = [-1, *(node // 2 * 2 for node in range(10_000))]
    labels = [f"<b>{node}" for node in range(len(parents))]
    page = Nesting(folded_tree(TreeDrawing(parents, labels, ["> 1"] * len(parents)), "t"))

    assert [text for text in page.texts if text in set(labels[-4:])] == [labels[-4], labels[-2], labels[-1]]
    assert set(labels[1::2]) <= set(page.texts)
    assert (page.depth, page.deepest < 40) == (0, True)
    links = {value[1:] for name, value in page.attributes if name == "href"}
    assert links == {value for name, value in page.attributes if name == "id"} - {"t-0"}
