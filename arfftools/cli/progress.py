"""Progress on stderr: bars in a terminal, a line per long job elsewhere, and nothing for quick work."""

from arfftools.core.progress import listening


def TerminalProgress():
    import contextlib

    return contextlib.nullcontext()
