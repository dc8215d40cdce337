"""Weka's ways to cut a text into words."""

import re
from abc import ABC, abstractmethod
from contextlib import suppress

from arfftools.core.errors import UsageError
from arfftools.core.scheme import NotNativeError, unescaped
from arfftools.schemes.declaration import NativeScheme
from arfftools.schemes.options import value
from arfftools_native.text.word_spans import Spans, n_grams, split

_DELIMITERS = " \r\n\t.,;:'\"()?!"
# What Java's character classes have, and Python's lack or read otherwise.
_JAVA_ONLY = re.compile(r"\[|(?<!\\)\]|&&|--|\|\||~~|\\[^\WdDsSwWtnrf]")


class Tokenizer(NativeScheme, ABC):
    @abstractmethod
    def words(self, texts: Spans) -> Spans: ...

    def tokens(self, words: Spans) -> Spans:
        """What is counted, once `words` have been lowercased and stemmed."""
        return words


class WordTokenizer(Tokenizer):
    """Words are the runs of characters between delimiters."""

    delimiters: str = value("-delimiters", _DELIMITERS, "The characters that part words")

    def words(self, texts: Spans) -> Spans:
        return split(texts, unescaped(self.delimiters).__contains__)


class AlphabeticTokenizer(Tokenizer):
    """Words are runs of the letters a to z, in either case."""

    def words(self, texts: Spans) -> Spans:
        return split(texts, re.compile("[^a-zA-Z]").match)


class NGramTokenizer(Tokenizer):
    """Counts runs of words, such as "not good", as well as single ones."""

    examples = ("-min 2 -max 2",)

    longest: int = value("-max", 3, "The most words in a run", at_least=1, at_most=100)
    shortest: int = value("-min", 1, "The fewest words in a run", at_least=1)
    delimiters: str = value(
        "-delimiters", _DELIMITERS, r"The characters that part words, or a class such as \W"
    )

    def check(self) -> None:
        if self.shortest > self.longest:
            raise UsageError(f"NGramTokenizer -min {self.shortest} is more than its -max {self.longest}")
        self._delimiter()

    def words(self, texts: Spans) -> Spans:
        return split(texts, self._delimiter().match)

    def tokens(self, words: Spans) -> Spans:
        return n_grams(words, self.shortest, self.longest)

    def _delimiter(self) -> re.Pattern[str]:
        if not _JAVA_ONLY.search(listed := unescaped(self.delimiters)):
            with suppress(re.error):
                return re.compile(f"[{listed}]", re.ASCII)
        raise NotNativeError(f"the native NGramTokenizer cannot read the delimiters {listed!r}")
