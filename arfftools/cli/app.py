"""The typer app and its one error handler."""

import atexit
import functools
import gc
import glob
import io
import logging
import os
import signal
import sys
import warnings
from typing import Annotated

import typer

from arfftools.cli.command_folder import CommandFolder
from arfftools.cli.output import say
from arfftools.cli.progress import show_progress
from arfftools.core.errors import ArffToolsError, Note
from arfftools.core.overwriting import one_task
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


def run(arguments: list[str] | None = None) -> int:
    """Run one command and return its exit code. Problems become messages, never tracebacks."""
    say_once = functools.cache(lambda text: say(f"note: {text}"))
    try:
        with warnings.catch_warnings(), show_progress(), one_task():
            warnings.simplefilter("default", Note)
            warnings.showwarning = lambda message, *_, **__: say_once(str(message))
            app(arguments, prog_name="arfftools")
    except SystemExit as finished:
        return int(finished.code or 0)
    except ArffToolsError as error:
        say(f"error: {error}")
        return error.exit_code
    except OSError as error:
        where = f"{os.fsdecode(error.filename)}: " if isinstance(error.filename, str | bytes) else ""
        say(f"error: {where}{error.strerror or error}")
        return 1
    except RuntimeError as error:
        if not str(error).startswith("Symlink loop"):  # Before Python 3.13, this is no OSError.
            raise
        say(f"error: {error}")
        return 1
    except MemoryError:
        typer.echo("error: out of memory\n  hint: use fewer rows, attributes or pixels", err=True)
        return 1
    return 0


def expand_wildcards(arguments: list[str]) -> list[str]:
    """What a Windows shell leaves undone. Quotes are gone by now, so a bare * or ? is taken to be quoted."""
    expanded = []
    for argument in arguments:
        is_pattern = set(argument) & set("*?") and set(argument) & set("./\\")
        matches = glob.glob(argument.replace("[", "[[]")) if is_pattern else []  # noqa: PTH207
        expanded += sorted(matches) or [argument]
    return expanded


def main() -> None:
    """The `arfftools` program."""
    # Start-up makes many objects and no garbage. Collecting, then and at exit, is a third of a small job.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    logging.basicConfig(format="%(message)s")
    # Unwinding, unlike dying, removes half-written outputs and stops workers.
    for name in ("SIGTERM", "SIGHUP"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:  # nohup
            signal.signal(number, lambda number, _: sys.exit(128 + number))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A Windows pipe cannot hold every script.
    code = run(expand_wildcards(sys.argv[1:]) if os.name == "nt" else sys.argv[1:])
    if code == 128 + signal.SIGINT:
        typer.echo("Interrupted.", err=True)
    sys.exit(code)
