"""What can go wrong on Weka's side."""

from arfftools.core.errors import ArffToolsError, DataError


class WekaError(DataError):
    """Weka refused the data, or failed on it."""


class WorkerError(ArffToolsError):
    """The process that runs Weka ended in mid-work. The next call starts another."""
