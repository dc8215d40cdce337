from typing import Annotated

import typer

from arfftools.cli import options
from arfftools.cli.output import say


def command(
    model: options.LoadModel,
    output: options.OutputFile,
    table: Annotated[str, typer.Option(metavar="NAME", help="The table that the SQL query reads.")] = "data",
) -> None:
    """Draw a whole tree, or write a tree or rules as SQL or Python.

    The output's ending chooses the form: .svg, .dot, .sql or .py.

    \b
    Examples:
      arfftools export -l iris.model -o tree.svg
      arfftools export -l iris.model -o iris.sql --table flowers
    """
    from arfftools.exports.files import export

    export(model, output, table=table)
    say(f"Wrote {output}")
