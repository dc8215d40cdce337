"""Lists of words that are too common to be worth counting."""

from importlib.resources import files
from pathlib import Path

from arfftools.core.atomic import refuse_folder
from arfftools.core.errors import DataError
from arfftools.formats.text import read_text
from arfftools.schemes.declaration import NativeScheme
from arfftools.schemes.options import switch, value


class Null(NativeScheme):
    """Drops no word."""

    debug: bool = switch("-D", "Weka's debugging output, which is not shown", inert=True)

    def listed(self) -> frozenset[str]:
        return frozenset()


class Rainbow(Null):
    """Drops 525 common English words."""

    def listed(self) -> frozenset[str]:
        return frozenset(
            files("arfftools_datasets").joinpath("stop_words/rainbow.txt").read_text("utf-8").split()
        )


class WordsFromFile(Null):
    """Drops the words in a file, which has one on each line. A line that starts with # is a comment."""

    path: str = value("-stopwords", "", "The file", quiet=True)

    def listed(self) -> frozenset[str]:
        refuse_folder(self.path, "cannot read stop words")
        if not Path(self.path).is_file():
            raise DataError(
                "there is no such stop-word file", where=self.path or None, hint="name it with -stopwords"
            )
        return frozenset(
            line.strip() for line in read_text(self.path).splitlines() if line.lstrip()[:1] != "#"
        )
