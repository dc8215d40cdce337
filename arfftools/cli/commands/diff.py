import shlex
from pathlib import Path
from typing import Annotated

import typer

from arfftools.cli.options import AsJson
from arfftools.cli.output import print_json
from arfftools.cli.reading import with_read_options
from arfftools.core.printable import printable
from arfftools.formats.options import ReadOptions

_MOST_LINES = 50


@with_read_options
def command(
    first: Path,
    second: Path,
    *,
    tolerance: Annotated[float, typer.Option(min=0, help="How far apart two numbers may be.")] = 0.0,
    check: Annotated[bool, typer.Option("--check", help="Exit with 1 if they differ.")] = False,
    as_json: AsJson = False,
    reading: ReadOptions,
) -> None:
    """Explain why two headers or data sets differ, in any formats.

    Example: arfftools diff train.arff test.arff
    """
    from arfftools.formats.files import read
    from arfftools.prepare.diff import diff

    found = diff(read(first, **reading), read(second, **reading), tolerance=tolerance)
    if as_json:
        print_json({"same": found.same, "compatible": found.compatible, **vars(found)})
    else:
        _section("Weka would find the headers not compatible:", found.header, "The headers are compatible.")
        same = (
            "The values are the same."
            if found.compatible
            else "The values that can be compared are the same."
        )
        _section("The data differs:", found.data, same)
        if found.remarks:
            _section("Of no account to Weka:", found.remarks, "")
        if not found.compatible:
            command = shlex.join(["arfftools", "convert", str(second), "OUT.arff", "--like", str(first)])
            typer.echo(printable(f"To make the second fit: {command}"))
    if check and not found.same:
        raise typer.Exit(1)


def _section(title: str, lines: tuple[str, ...], otherwise: str) -> None:
    more = [f"and {len(lines) - _MOST_LINES:,} more; --json lists them"] * (len(lines) > _MOST_LINES)
    typer.echo(printable("\n  ".join([title, *lines[:_MOST_LINES], *more])) if lines else otherwise)
