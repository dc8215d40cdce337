from pathlib import Path
from typing import Annotated, Any

import typer

from arfftools.cli import options
from arfftools.cli.evaluation_options import Ignore
from arfftools.cli.output import say
from arfftools.cli.reading import with_read_options
from arfftools.core.errors import UsageError, note


@with_read_options
def command(
    filters: Annotated[
        list[str], typer.Argument(metavar="FILTER...", help="Weka's name and options. Several run in turn.")
    ],
    source: Annotated[Path, typer.Option("-i", "--input", help="The data on which the filter is fitted.")],
    output: options.OutputFile,
    test: options.Test = None,
    test_out: Annotated[
        Path | None, typer.Option("--test-out", help="Where the filtered test data goes.")
    ] = None,
    class_attribute: Annotated[
        str, typer.Option("-c", "--class", help="The class: first, last, a position from 1, a name, or none.")
    ] = "last",
    engine: options.EngineChoice = None,
    ignore: Ignore = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Fit a Weka filter on training data, and apply it to that and to test data.

    Example: arfftools filter "Discretize -B 5" -i train.arff -o a.arff --test test.arff --test-out b.arff
    """
    from arfftools.evaluation.sources import load_together
    from arfftools.filters.factory import make_filter
    from arfftools.formats.files import write

    _check_paths(source, output, test, test_out)
    chain = [make_filter(text, engine=engine) for text in filters]
    train, *tests = load_together([source, test] if test else [source], None, ignore or (), reading)
    has_no_class = class_attribute == "none" and "none" not in train.names
    train = train.with_class(None if has_no_class else class_attribute)
    class_was_last = train.class_index == len(train.attributes) - 1
    for step in chain:
        fitted = step.fit(train)
        train, tests = fitted.output, [fitted.apply(table) for table in tests]
        say(f"Ran {step.scheme} on the {step.engine} engine")
    if class_was_last and train.class_index is not None and train.class_index < len(train.attributes) - 1:
        note(f"the class is no longer last: give later commands -c {train.class_index + 1}")
    for table, path in zip([train, *tests], filter(None, [output, test_out]), strict=True):
        write(table, path)
        say(f"Wrote {len(table):,} rows of {len(table.attributes):,} attributes to {path}")


def _check_paths(source: Path, output: Path, test: Path | None, test_out: Path | None) -> None:
    if (test is None) != (test_out is None):
        raise UsageError("--test and --test-out go together")
    if test is None or test_out is None:
        return
    if output.resolve() == test_out.resolve():
        raise UsageError("-o and --test-out name the same file", where=output)
    for written, other in ((output, test), (test_out, source)):
        if written.resolve() == other.resolve() and str(written) != "-":
            raise UsageError("this output would overwrite the other input", where=written)
