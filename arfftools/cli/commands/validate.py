from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from arfftools.cli.options import AsJson, Encoding
from arfftools.cli.output import print_json
from arfftools.core.printable import printable


def command(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files in any format; - for stdin.")],
    everything: Annotated[bool, typer.Option("--all", help="List every problem, not ten of a kind.")] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Fail also if Weka would refuse or misread.")
    ] = False,
    encoding: Encoding = None,
    century: Annotated[int, typer.Option(help="The first of the 100 years for two-digit years.")] = 1950,
    zone: Annotated[str, typer.Option(help="The time zone of times that name none.")] = "UTC",
    as_json: AsJson = False,
) -> None:
    """List every problem in a file, and say if Weka and liac-arff read it alike.

    The exit code is 1 if any file has an error.

    Example: arfftools validate train.arff test.arff
    """
    from arfftools.formats.validation import SHOWN_OF_EACH_KIND, validate

    each_kind = None if everything else SHOWN_OF_EACH_KIND
    results = []
    for file in files:
        results.append(validate(file, encoding=encoding, century=century, zone=zone, each_kind=each_kind))
        if not as_json:
            typer.echo(printable(results[-1]))
    if as_json:
        print_json([{**asdict(result), "valid": result.valid} for result in results])
    unlike_weka = any(r.readers["Weka"].outcome != "same" for r in results if "Weka" in r.readers)
    if not all(result.valid for result in results) or (strict and unlike_weka):
        raise typer.Exit(1)
