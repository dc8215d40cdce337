"""The command line of an associator."""

from collections.abc import Iterable

from arfftools.core.numbers import java_double
from arfftools.core.scheme import ASSOCIATOR
from arfftools.weka_command.arguments import Arguments, read_arff, timed


def main(arguments: Arguments) -> Iterable[str]:
    path = arguments.needed("-t")
    found, seconds = timed(arguments.scheme(ASSOCIATOR).fit, read_arff(path, ""))
    return [found.text, f"\n=== Evaluation ===\n\nElapsed time: {java_double(round(seconds, 3))}s\n\n"]
