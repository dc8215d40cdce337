from pathlib import Path
from typing import Annotated

import typer

from arfftools.cli.options import OutputFile
from arfftools.cli.output import say
from arfftools.cli.reading import with_read_options
from arfftools.formats.options import ReadOptions


@with_read_options
def command(
    files: Annotated[list[Path], typer.Argument(help="Data files in any formats.")],
    *,
    output: OutputFile,
    columns: Annotated[bool, typer.Option("--columns", help="Set the files side by side instead.")] = False,
    reading: ReadOptions,
) -> None:
    """Put the rows of several files into one, matching attributes and labels by name.

    Example: arfftools merge january.arff february.csv -o both.arff
    """
    from arfftools.formats.files import read, write
    from arfftools.formats.flattening import keeping_class, note_losses
    from arfftools.formats.inputs import read_separately
    from arfftools.formats.rewriting import in_place
    from arfftools.prepare.merge import merge, merge_columns

    if columns:
        table = merge_columns(read(file, **reading) for file in files)
    else:
        table = merge(read_separately(files, reading), repair=reading["repair"])
    with in_place([(file, output) for file in files], reading):
        write(table if columns else keeping_class(table, output), output)
    note_losses(table, output)
    say(f"Wrote {len(table):,} rows to {output}")
