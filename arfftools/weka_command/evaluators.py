"""The command line of an attribute evaluator, whose -s names a search."""

from collections.abc import Iterable

from arfftools.core.scheme import Scheme
from arfftools.selection.selecting import select_attributes
from arfftools.weka_command.arguments import Arguments, read_arff


def main(arguments: Arguments) -> Iterable[str]:
    path, position = arguments.needed("-i"), arguments.text("-c") or "last"
    folds, seed = arguments.number("-x", int, 0), arguments.number("-n", int, 1)
    search = arguments.text("-s") or None
    evaluator, table = str(Scheme(arguments.class_name, tuple(arguments.words))), read_arff(path, position)
    return [
        select_attributes(table, evaluator, search, folds=folds or None, seed=seed, engine="native").text,
        "\n",
    ]
