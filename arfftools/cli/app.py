"""The program and its one error handler. Typer is imported late, so that Java can be started first."""

import atexit
import functools
import gc
import glob
import io
import os
import signal
import sys
import warnings

from arfftools.cli.head_start import start_java_if_needed
from arfftools.core.errors import ArffToolsError, Note
from arfftools.core.overwriting import one_task


def run(arguments: list[str] | None = None) -> int:
    """Run one command and return its exit code. Problems become messages, never tracebacks."""
    from arfftools.cli.output import say
    from arfftools.cli.progress import show_progress
    from arfftools.cli.root import app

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
        say("error: out of memory\n  hint: use fewer rows, attributes or pixels")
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
    # As NumPy loads, OpenBLAS's idle threads would keep every other core busy for 2^28 cycles.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    # Unwinding, unlike dying, removes half-written outputs and stops workers.
    for name in ("SIGTERM", "SIGHUP"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:  # nohup
            signal.signal(number, lambda number, _: sys.exit(128 + number))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A Windows pipe cannot hold every script.
    start_java_if_needed(sys.argv[1:])
    import logging

    logging.basicConfig(format="%(message)s")
    code = run(expand_wildcards(sys.argv[1:]) if os.name == "nt" else sys.argv[1:])
    if code == 128 + signal.SIGINT:
        sys.stderr.write("Interrupted.\n")
    sys.exit(code)
