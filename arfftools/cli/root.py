"""The typer app, to which every command belongs."""

from typing import Annotated

import typer

from arfftools.cli.command_folder import CommandFolder
from arfftools.core.version import VERSION

app = typer.Typer(
    cls=CommandFolder,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"arfftools {VERSION}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """ARFF files, Weka's exact answers in native Python, and side-by-side reports.

    Start with: arfftools demo
    """
