"""The way in: find the class, and let its twin or else Java answer."""

import importlib
import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from arfftools.core.errors import ArffToolsError, UsageError, suggestion
from arfftools.core.scheme import (
    ASSOCIATOR,
    CLASSIFIER,
    CLUSTERER,
    EVALUATOR,
    FILTER,
    KINDS,
    NotNativeError,
    best_match,
    with_hyphen,
)
from arfftools.schemes.registry import NATIVE
from arfftools.weka_command.advice import for_wekas_command_line
from arfftools.weka_command.arguments import Arguments

# The module that has the `main` for the twins of each kind. Each loads only when needed.
_MAINS = {
    CLASSIFIER: "classifiers",
    FILTER: "filters",
    CLUSTERER: "clusterers",
    ASSOCIATOR: "associators",
    EVALUATOR: "evaluators",
}
_LAUNCHER = ("java", "weka.Run", "-no-scan", "-no-load")
_CLASS_PATH = ("-cp", "-classpath", "--class-path")


def run_weka(arguments: str | Sequence[str]) -> str:
    """Run one of Weka's command lines, and return what Weka would print.

    Twins run natively. Any other class, option or file format runs in Java.

    Parameters
    ----------
    arguments
        What follows `java -cp weka.jar`: a class's full or short name, and its options. Give a list of words,
        or one text that is quoted as for a Unix shell.

    Returns
    -------
    str
        Weka's text. Only the times in it differ from Weka's.

    Examples
    --------
    >>> text = arfftools.run_weka("weka.classifiers.trees.J48 -t iris.arff -C 0.25")
    >>> "Number of Leaves" in text
    True
    """
    return "".join(weka_output([arguments] if isinstance(arguments, str) else arguments))


def weka_output(arguments: Sequence[str]) -> Iterator[str]:
    """`run_weka`, a part at a time, for output that may be larger than memory."""
    if len(arguments) == 1:  # The whole line, in one pair of quotes.
        try:
            arguments = shlex.split(arguments[0])
        except ValueError as error:
            raise UsageError(f"this command line cannot be split into words: {error}") from None
    heap, name, words = _without_launcher(arguments)
    modules = {twin: module for kind, module in _MAINS.items() for twin in NATIVE[kind]}
    if (twin := best_match(name, modules)) is not None:
        main = importlib.import_module(f"{__package__}.{modules[twin]}").main
        try:
            parts: Iterable[str] = main(Arguments(twin, words))
            return iter(parts)
        except NotNativeError:
            pass
        except ArffToolsError as error:
            error.hint = error.hint and for_wekas_command_line(error.hint)
            raise

    from arfftools.bridge.settings import Settings
    from arfftools.weka_command.in_java import run_in_java

    settings = Settings.from_environment()
    return run_in_java(
        Arguments(_in_java(twin or name), words), replace(settings, heap=heap or settings.heap)
    )


def _without_launcher(arguments: Sequence[str]) -> tuple[str, str, list[str]]:
    """The heap's size, the class and its words. A copied line may still have Java's own words in front."""
    heap, words = "", map(with_hyphen, map(str, arguments))
    for word in words:
        if word in _CLASS_PATH:
            next(words, None)
        elif size := re.fullmatch(r"-Xmx(\d+[kKmMgG]?)", word):
            heap = size[1]
        elif word not in _LAUNCHER and not word.startswith(("-Xms", "-Xss")):
            if not word.startswith("-"):
                return heap, word, list(words)
            break
    raise UsageError(
        "the class's name must come first", hint="write, say: weka.classifiers.trees.J48 -t iris.arff"
    )


def _in_java(name: str) -> str:
    from arfftools.bridge.catalogue import add_on_hint, class_names

    known = [each for each in class_names("weka") if not each.startswith("weka.gui.")]
    if name in known:
        return name
    packages = tuple(kind.package for kind in KINDS)
    if found := best_match(name, [each for each in known if each.startswith(packages)]) or best_match(
        name, known
    ):
        return found
    if name.startswith("weka.gui."):
        raise UsageError(f"{name} opens a window, and arfftools runs Weka without any")
    close = suggestion(name.rpartition(".")[2], (each.rpartition(".")[2] for each in known))
    raise UsageError(
        f"Weka has no class named {name!r}",
        hint=add_on_hint(name) or close or "`arfftools doctor --schemes` lists them",
    )
