from pathlib import Path
from typing import Annotated, Any, cast

import typer

from arfftools.cli import options
from arfftools.cli.evaluation_options import Ignore
from arfftools.cli.output import say
from arfftools.cli.reading import with_read_options
from arfftools.core.errors import UsageError, note
from arfftools.core.overwriting import check_outputs
from arfftools.formats.options import ReadOptions


@with_read_options
def command(
    filters: Annotated[
        list[str], typer.Argument(metavar="FILTER...", help="Weka's name and options. Several run in turn.")
    ],
    source: Annotated[Path, typer.Option("-i", "--input", help="The data on which the filter is fitted.")],
    output: options.OutputFile,
    test: options.Test = None,
    test_out: Annotated[
        Path | None,
        typer.Option("--test-out", callback=options.file_to_write, help="Where the filtered test data goes."),
    ] = None,
    class_attribute: Annotated[
        str | None,
        typer.Option("-c", "--class", help="The class: first, last, a position from 1, a name, or none."),
    ] = None,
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
    from arfftools.formats.flattening import keeping_class
    from arfftools.formats.rewriting import in_place

    if (test is None) != (test_out is None):
        raise UsageError("--test and --test-out go together")
    chain = [make_filter(text, engine=engine) for text in filters]
    sources = [source, test] if test else [source]
    may_have_none = class_attribute == "none"
    train, *tests = load_together(sources, None if may_have_none else class_attribute, ignore or (), reading)
    if may_have_none:
        train = train.with_class("none" if "none" in train.names else None)
    class_was_last = train.class_index == len(train.attributes) - 1
    for step in chain:
        fitted = step.fit(train)
        train, tests = fitted.output, [fitted.apply(table) for table in tests]
        say(f"Ran {step.scheme} on the {step.engine} engine")
    if class_was_last and train.class_index is not None and train.class_index < len(train.attributes) - 1:
        note(f"the class is no longer last: give later commands -c {train.class_index + 1}")
    targets = [(source, output), (test, test_out)] if test and test_out else [(source, output)]
    with in_place(targets, cast(ReadOptions, reading)):
        check_outputs(path for _, path in targets)
        for table, (_, path) in zip([train, *tests], targets, strict=True):
            write(table if class_attribute or class_was_last else keeping_class(table, path), path)
            say(f"Wrote {len(table):,} rows of {len(table.attributes):,} attributes to {path}")
