"""Stemmers, which give "runs" and "running" one spelling."""

from arfftools.core.errors import UsageError, suggestion
from arfftools.schemes.declaration import NativeScheme
from arfftools.schemes.options import value


class NullStemmer(NativeScheme):
    """Leaves words as they are."""

    def stems(self, words: list[str]) -> list[str]:
        return words


class SnowballStemmer(NullStemmer):
    """Martin Porter's Snowball stemmers. Weka has the class, but without an add-on it changes no word."""

    is_in_weka = False

    language: str = value("-S", "porter", "porter, or a language such as english, french or german")

    def check(self) -> None:
        import Stemmer

        if self.language not in (known := Stemmer.algorithms()):
            hint = suggestion(self.language, known) or f"there are {', '.join(known)}"
            raise UsageError(f"there is no Snowball stemmer {self.language!r}", hint=hint)

    def stems(self, words: list[str]) -> list[str]:
        import Stemmer

        stems: list[str] = Stemmer.Stemmer(self.language, 0).stemWords(words)
        return stems
