"""The native twin of Weka's StringToWordVector."""

import json
from dataclasses import replace

import numpy as np

from arfftools.core.added_columns import distinct_names
from arfftools.core.errors import UsageError, note
from arfftools.core.joining import side_by_side
from arfftools.core.matching import label_codes
from arfftools.core.scheme import PART
from arfftools.core.sparse import SparseRows, as_sparse, without_zeros
from arfftools.core.table import Attribute, Table
from arfftools.filters.base import Learned, NativeFilter, learned_floats
from arfftools.filters.ranges import ColumnRange, columns_option, inverted_option
from arfftools.filters.text.stemmers import NullStemmer
from arfftools.filters.text.stop_words import Null
from arfftools.filters.text.tokenizers import Tokenizer
from arfftools.schemes.options import choice, nested, switch, value
from arfftools_native.arrays import Flags, Floats, Indices
from arfftools_native.text.word_spans import Spans, numbered
from arfftools_native.weka.java_math import java_logs
from arfftools_native.weka.sums import in_order

_JAVA_BLANKS = "".join(map(chr, range(33)))


class StringToWordVector(NativeFilter):
    """Replaces texts by an attribute for each of their commonest words. The rows come out sparse."""

    examples = (
        "-C -T -I -L -W 3",
        "-O -M 2 -P w_ -stopwords-handler Rainbow -tokenizer NGramTokenizer",
    )

    columns: str = columns_option("first-last")
    inverted: bool = inverted_option()
    prefix: str = value("-P", "", "Put this before each word to name its attribute", quiet=True)
    words_to_keep: int = value("-W", 1000, "The words to keep for each class, and any that tie", at_least=1)
    prune_rate: float = value("-prune-rate", -1.0, "Forget rare words on the way", only=[-1.0], inert=True)
    counts: bool = switch("-C", "Give each word's count, not 1 for any count")
    logs_counts: bool = switch("-T", "Give ln(1 + count)")
    weighs_by_rarity: bool = switch("-I", "Multiply by ln(documents / documents that have the word)")
    normalised: str = choice(
        "-N",
        {"0": "none", "1": "all", "2": "test"},
        "none",
        "1 or 2 scales each row to the mean length of the training rows",
    )
    lowercases: bool = switch("-L", "Turn words into lower case")
    stemmer: NullStemmer = nested("-stemmer", PART, "NullStemmer", "The stemmer, such as SnowballStemmer")
    stop_words: Null = nested("-stopwords-handler", PART, "Null", "The words to drop, such as Rainbow")
    least_count: int = value("-M", 1, "The least count of a word in a class")
    by_class: bool = switch("-O", "Apply -W and -M to all rows together, not to each class", means=False)
    tokenizer: Tokenizer = nested("-tokenizer", PART, "WordTokenizer", "How texts are cut into words")

    def check(self) -> None:
        parts = ("stemmer", self.stemmer, NullStemmer), ("tokenizer", self.tokenizer, Tokenizer)
        for noun, given, wanted in (*parts, ("stopwords-handler", self.stop_words, Null)):
            if not isinstance(given, wanted):
                raise UsageError(f"StringToWordVector -{noun} cannot be {given.name()}")

    def learned_and_output(self, train: Table) -> tuple[Learned, Table]:
        if not self._text_columns(train):
            note("StringToWordVector found no string attribute; --string NAME reads a column as one")
        tokens, groups = self._tokens(train), self._groups(train)
        numbers, firsts = numbered(tokens)
        words, kept, kept_by = self._dictionary(
            tokens.take(firsts), numbers, groups[tokens.owners], groups.max(initial=0) + 1
        )
        columns = np.full(len(firsts), len(kept))
        columns[kept] = np.arange(len(kept))
        counts = _counted(tokens.owners, columns[numbers], len(train), len(kept))
        # A word's documents are counted only in the classes that kept it.
        of_entry = groups[counts.entry_rows()]
        documents = np.bincount(
            counts.indices[(of_entry >= 0) & kept_by[of_entry, counts.indices]], minlength=len(kept)
        )
        rarity = (
            java_logs(np.count_nonzero(groups >= 0) / documents)
            if self.weighs_by_rarity
            else np.ones(len(kept))
        )
        mean_length = in_order(_lengths(self._weighed(counts, rarity))) / max(1, len(train))
        encoded = np.frombuffer(json.dumps(words).encode(), np.uint8)
        learned: Learned = {"words": encoded, "rarity": rarity, "mean_length": np.array([mean_length])}
        return learned, self._output(train, words, counts, learned)

    def transform(self, table: Table, learned: Learned) -> Table:
        words, tokens = list(map(str, json.loads(learned["words"].tobytes()))), self._tokens(table)
        counts = _counted(tokens.owners, numbered(tokens, words)[0], len(table), len(words))
        return self._output(table, words, counts, learned)

    def as_run(self, header: Table, learned: Learned) -> tuple[NativeFilter, str]:
        texts = set(self._text_columns(header))  # Weka narrows -R to these.
        listed = (at + 1 for at in range(len(header.attributes)) if (at in texts) != self.inverted)
        return NativeFilter.as_run(replace(self, columns=",".join(map(str, listed))), header, learned)

    def _text_columns(self, table: Table) -> list[int]:
        chosen = ColumnRange(self.columns, self.inverted).chosen(len(table.attributes))
        return [at for at in chosen if table.attributes[at].type == "string" and at != table.class_index]

    def _tokens(self, table: Table) -> Spans:
        """What is counted. Each token's owner is its row."""
        texts, rows = [], [np.empty(0, np.intp)]
        for index in self._text_columns(table):
            codes, labels = table.column(index), table.attributes[index].labels
            rows.append(np.flatnonzero(~np.isnan(codes)))
            texts += [labels[code] for code in codes[rows[-1]].astype(np.intp).tolist()]
        words = self.tokenizer.words(Spans.of(texts))
        if self.lowercases or type(self.stemmer) is not NullStemmer:
            numbers, firsts = numbered(words)
            distinct = words.take(firsts).texts()
            stems = self.stemmer.stems([word.lower() for word in distinct] if self.lowercases else distinct)
            words = Spans.of(stems).take(numbers)._replace(owners=words.owners)
        tokens = self.tokenizer.tokens(words)
        return tokens._replace(owners=np.concatenate(rows)[tokens.owners])

    def _groups(self, train: Table) -> Indices:
        """The dictionary that each row counts towards, or -1 for a row that lacks the class."""
        if train.class_index is None or not (self.by_class and train.class_attribute.is_nominal):
            return np.zeros(len(train), np.intp)
        return label_codes(train.class_values())

    def _dictionary(
        self, distinct: Spans, numbers: Indices, groups: Indices, size: int
    ) -> tuple[list[str], Indices, Flags]:
        """The kept words in the order of their columns, their numbers, and which group kept which."""
        is_stop = np.zeros(len(distinct.starts), np.bool_)
        if listed := self.stop_words.listed():
            is_stop[:] = [text.strip(_JAVA_BLANKS).lower() in listed for text in distinct.texts()]
        words: dict[int, str] = {}
        kept_by_each = []
        for group in range(size):
            counts = np.bincount(numbers[groups == group], minlength=len(is_stop)) * ~is_stop
            seen = counts[counts > 0]
            least = (
                np.partition(seen, -self.words_to_keep)[-self.words_to_keep]
                if len(seen) >= self.words_to_keep
                else 1
            )
            kept_by_each.append(own := np.flatnonzero(counts >= max(least, self.least_count)))
            pairs = zip(own.tolist(), distinct.take(own).texts(), strict=True)
            # Java orders texts by their UTF-16 units.
            words |= sorted(pairs, key=lambda pair: pair[1].encode("utf-16-be", "surrogatepass"))
        kept = np.array(list(words), np.intp)
        return list(words.values()), kept, np.array([np.isin(kept, own) for own in kept_by_each])

    def _weighed(self, counts: SparseRows, rarity: Floats) -> SparseRows:
        values = counts.data if self.counts else np.ones(len(counts.data))
        values = java_logs(values + 1) if self.logs_counts else values
        return replace(counts, data=values * rarity[counts.indices])

    def _output(self, table: Table, words: list[str], counts: SparseRows, learned: Learned) -> Table:
        values = self._weighed(counts, learned_floats(learned, "rarity", (len(words),)))
        if self.normalised != "none":
            lengths = _lengths(values)[values.entry_rows()]
            scaled = (
                values.data * learned_floats(learned, "mean_length", (1,)) / np.where(lengths > 0, lengths, 1)
            )
            values = replace(values, data=scaled)
        others = table.select(sorted(set(range(len(table.attributes))).difference(self._text_columns(table))))
        added = Table(
            distinct_names(others, [Attribute(self.prefix + word) for word in words]),
            values,
            class_index=None,
        )
        joined = side_by_side([others, added])
        return joined.replace(values=without_zeros(as_sparse(joined.values)), class_index=others.class_index)


def _counted(rows: Indices, columns: Indices, height: int, width: int) -> SparseRows:
    """How often each row has each column. Columns from `width` on are not counted."""
    shift = width.bit_length()
    places = np.sort(((rows << shift) | columns)[columns < width])
    firsts = np.flatnonzero(np.diff(places, prepend=-1))
    counts, places = np.diff(firsts, append=len(places)).astype(np.float64), places[firsts]
    indptr = np.searchsorted(places, np.arange(height + 1) << shift)
    return SparseRows(counts, (places & ((1 << shift) - 1)).astype(np.int32), indptr, width)


def _lengths(values: SparseRows) -> Floats:
    return np.sqrt(np.bincount(values.entry_rows(), values.data * values.data, values.shape[0]))
