"""Finished tasks on disk, a file each, so that a killed experiment goes on where it stopped."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np

from arfftools.core.atomic import PathLike, write_bytes
from arfftools.core.errors import DataError, note
from arfftools.core.overwriting import rewriting
from arfftools.evaluation.experiment.measures import COLUMNS
from arfftools.evaluation.experiment.tasks import Task
from arfftools_native.arrays import Floats

DEFAULT_FOLDER = ".arfftools-experiment"


class Checkpoint:
    """A file is named by a hash of the data, the options and the versions, so a stale one is never found.

    A folder that the caller names is kept. The default one lasts only until the experiment is complete.
    """

    def __init__(self, folder: PathLike | None) -> None:
        self.folder = Path(DEFAULT_FOLDER if folder is None else folder).absolute()
        self._is_temporary = folder is None
        self._is_writable = True

    def load(self, task: Task) -> Floats | None:
        """A finished task's scores. A damaged file counts as none, and the task is done again."""
        with suppress(OSError, ValueError, TypeError):
            scores = np.array(json.loads(self._path(task).read_bytes()), dtype=np.float64)
            if scores.shape == (task.folds, len(COLUMNS)):
                return scores
        return None

    def save(self, task: Task, scores: Floats) -> None:
        """A disk that cannot be written is no reason to give up results that are in memory."""
        if not self._is_writable:
            return
        try:
            with rewriting(self._path(task)):  # The same data may be given twice.
                write_bytes(self._path(task), json.dumps(scores.tolist()).encode())
        except (DataError, OSError):
            self._is_writable = False
            note(f"{self.folder} cannot be written, so this run cannot be resumed; see --checkpoint")

    def release(self, tasks: Iterable[Task]) -> None:
        """Remove these tasks from the default folder. Those of other experiments stay."""
        if self._is_temporary:
            with suppress(OSError):
                for task in tasks:
                    self._path(task).unlink(missing_ok=True)
                self.folder.rmdir()

    def _path(self, task: Task) -> Path:
        return self.folder / f"{task.key}.json"
