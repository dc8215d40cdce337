"""The command line of a filter: -i and -o, and with -b a second pair of files that is filtered alike."""

from collections.abc import Iterable

from arfftools.core.atomic import atomic_output
from arfftools.core.errors import DataError
from arfftools.core.overwriting import check_outputs
from arfftools.core.scheme import FILTER, NotNativeError
from arfftools.filters.base import NativeFilter
from arfftools.formats.arff.weka_file import arff_text
from arfftools.weka_command.arguments import Arguments, read_arff


def main(arguments: Arguments) -> Iterable[str]:
    is_batch, position = arguments.switch("-b"), arguments.text("-c")
    decimals = arguments.number("-decimal", int, 6)
    sources, targets = [arguments.text("-i")], [arguments.text("-o")]
    if is_batch:
        sources, targets = [*sources, arguments.text("-r")], [*targets, arguments.text("-s")]
    twin: NativeFilter = arguments.scheme(FILTER)
    if not all(sources) or twin.differs_from_weka:
        raise NotNativeError("Weka reads its standard input, or prints other digits than the twin would")
    train, *test = (read_arff(source, position) for source in sources)
    check_outputs(filter(None, targets))
    try:
        fitted = twin.fit(train)
    except DataError as error:  # A twin refuses some data of which Weka makes something.
        raise NotNativeError(error.message) from error
    relation = twin.as_run(fitted.header, fitted.learned)[1]
    texts = [
        arff_text(table.replace(relation=relation), decimals)
        for table in (fitted.output, *map(fitted.apply, test))
    ]
    for text, target in zip(texts, targets, strict=True):
        if target:
            with atomic_output(target) as stream:
                stream.writelines(part.encode() for part in text)
    return (part for text in texts for part in text)
