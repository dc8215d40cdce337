"""From texts to words and to a model, beside live Weka."""

import numpy as np
import pytest

import arfftools
from arfftools import Attribute, DataError, Table, UsageError, learner, make_filter
from arfftools.filters.text.stop_words import Rainbow
from tests.filters.tables import assert_same

WORDS = [
    "the",
    "The",
    "a",
    "good",
    "GOOD",
    "bad",
    "it's",
    "naïve",
    "ΟΔΟΣ",
    "😀",
    "\uff21",
    "\x03",
    "x-1",
    "2.5",
    "\xa0",
]
OPTIONS = [
    "",
    "-C -W 4",
    "-L -T -I -W 5 -M 2",
    "-C -I -N 1 -O -W 6",
    "-C -N 2 -R 1 -P p",
    "-L -stopwords-handler Rainbow -V -R 1",
    "-C -tokenizer AlphabeticTokenizer",
    "-C -L -I -W 20 -tokenizer NGramTokenizer",
    r'-C -tokenizer "NGramTokenizer -min 2 -max 2 -delimiters \\W"',
    r'-C -tokenizer "WordTokenizer -delimiters \"a\\n\""',
]


def texts_table(seed, rows=30):
    rng = np.random.default_rng(seed)

    def texts():
        sizes = rng.integers(9, size=rows)
        return tuple(
            "".join(rng.choice(WORDS) + rng.choice([" ", " ", ". ", "\n"]) for _ in range(n)) for n in sizes
        )

    attributes = [
        Attribute("title", "string", texts()),
        Attribute("size"),
        Attribute("body", "string", texts()),
    ]
    values = np.column_stack(
        [np.arange(rows), rng.integers(3, size=rows), np.arange(rows), rng.integers(3, size=rows)]
    )
    values = np.where(rng.random(values.shape) < 0.1 * (seed % 2), np.nan, values)
    target = Attribute("class") if seed == 3 else Attribute.nominal("class", "pqrs")
    weights = rng.choice([0.5, 2], rows) if seed == 2 else None
    return Table([*attributes, target], values, class_index=None if seed == 4 else -1, weights=weights)


def assert_twins(options, train, test):
    ours, theirs = (
        make_filter(f"StringToWordVector {options}", engine=e).fit(train) for e in ("native", "weka")
    )
    assert_same(ours.output, theirs.output)
    assert_same(ours.apply(test), theirs.apply(test))


@pytest.mark.parametrize("options", OPTIONS)
def test_words_and_values_equal_wekas_to_the_bit(options):
    for seed in range(6):
        train = texts_table(seed)
        assert_twins(
            options,
            train,
            train.replace(attributes=texts_table(seed + 6).attributes[:3] + train.attributes[3:]),
        )


def test_uncompiled_kernels_agree_too(monkeypatch):
    monkeypatch.setenv("ARFFTOOLS_JIT", "never")
    assert_twins("-L -C -tokenizer NGramTokenizer", texts_table(0), texts_table(1))


def test_the_stop_list_is_wekas_and_a_file_can_be_one(tmp_path):
    listed = Table(
        [Attribute("text", "string", (" ".join([*Rainbow().listed(), "weka"]),))], [[0]], class_index=None
    )
    assert make_filter("StringToWordVector -stopwords-handler Rainbow", engine="weka").fit(
        listed
    ).output.names == ["weka"]
    assert len(Rainbow().listed()) == 525
    (tmp_path / "stop.txt").write_text("# bad\n good \nthe a\nnaïve\n", encoding="utf-8")
    handler = f'-stopwords-handler "WordsFromFile -stopwords {(tmp_path / "stop.txt").as_posix()}"'
    assert_twins(f"{handler} -tokenizer NGramTokenizer", texts_table(0), texts_table(1))


@pytest.mark.parametrize("engine", ["native", "weka"])
def test_a_stop_word_file_that_does_not_exist_is_an_error(engine):
    with pytest.raises(DataError, match="no such stop-word file"):
        make_filter(
            'StringToWordVector -stopwords-handler "WordsFromFile -stopwords nowhere"', engine=engine
        ).fit(texts_table(0))


def test_snowball_stems_natively_and_is_refused_where_it_would_do_nothing():
    table = Table([Attribute("text", "string", ("Running runs easily",))], [[0]], class_index=None)
    fitted = make_filter("StringToWordVector -L -C -stemmer SnowballStemmer").fit(table)

    assert (fitted.output.names, fitted.output.to_numpy().tolist()) == (["easili", "run"], [[1, 2]])
    with pytest.raises(UsageError, match="changes no word"):
        make_filter("StringToWordVector -stemmer SnowballStemmer", engine="weka").fit(table)
    with pytest.raises(UsageError, match="german"):
        make_filter('StringToWordVector -stemmer "SnowballStemmer -S German"')


def test_a_word_that_is_also_an_attributes_name_is_kept():
    table = Table([Attribute("text", "string", ("top class",)), Attribute.nominal("class", "p")], [[0, 0]])

    assert make_filter("StringToWordVector").fit(table).output.names == ["class", "class_", "top"]


@pytest.mark.parametrize("name", ["Corn", "Grain"])
def test_reuters_agrees_from_raw_text(name, public_data):
    train, test = (
        arfftools.read(public_data / f"arff/real/weka/Reuters{name}-{part}.arff")
        for part in ("train", "test")
    )
    options = (
        "-C" if name == "Corn" else "-C -T -I -N 1 -L -stopwords-handler Rainbow -tokenizer NGramTokenizer"
    )
    assert_twins(options, train, test)
    words = make_filter(f"StringToWordVector {options}").fit(train)
    ours, theirs = (learner("NaiveBayesMultinomial", e).fit(words.output) for e in ("native", "weka"))

    assert ours.describe() == theirs.describe()
    np.testing.assert_array_equal(
        ours.distribution(words.apply(test)), theirs.distribution(words.apply(test))
    )
