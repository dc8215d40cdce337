"""Finished tasks on disk, so that a killed experiment goes on where it stopped."""

import base64
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np

from arfftools.core.atomic import PathLike
from arfftools.core.errors import note
from arfftools.evaluation.experiment.columns import COLUMNS
from arfftools.evaluation.experiment.tasks import Cell, Task
from arfftools_native.arrays import Floats

DEFAULT_FOLDER = ".arfftools-experiment"


class Checkpoint:
    """A file for each cell, named by a hash of the data, options and versions, so a stale one is never found.

    Each run appends a line, since making a file takes as long as a small cross-validation. A folder that the
    caller names is kept. The default one lasts only until the experiment is complete.
    """

    def __init__(self, folder: PathLike | None) -> None:
        self.folder = Path(DEFAULT_FOLDER if folder is None else folder).absolute()
        self._is_temporary = folder is None
        self._is_writable = True

    def load(self, cell: Cell) -> dict[Task, Floats]:
        """The scores of the cell's finished runs. A damaged line counts as none, so its run is repeated."""
        found, shape = {}, (cell.design.folds, len(COLUMNS))
        with suppress(OSError):
            for line in self._path(cell).read_bytes().splitlines() if cell.key else ():
                with suppress(ValueError):
                    run, encoded = line.split()
                    if int(run) in cell.design.seeds:
                        scores = np.frombuffer(base64.b64decode(encoded, validate=True), "<f8")
                        found[Task(cell, int(run))] = scores.reshape(shape)
        return found

    def save(self, task: Task, scores: Floats) -> None:
        """A disk that cannot be written is no reason to give up results that are in memory."""
        if not (self._is_writable and task.cell.key):
            return
        # The line end comes first, to close a line that a kill cut short.
        line = b"\n%d %s" % (task.run, base64.b64encode(scores.astype("<f8").tobytes()))
        try:
            if not self.folder.is_dir():
                self.folder.mkdir(parents=True, exist_ok=True)
            with self._path(task.cell).open("ab") as stream:
                stream.write(line)
        except OSError:
            self._is_writable = False
            note(f"{self.folder} cannot be written, so this run cannot be resumed; see --checkpoint")

    def release(self, cells: Iterable[Cell]) -> None:
        """Remove these cells from the default folder. Those of other experiments stay."""
        if self._is_temporary:
            with suppress(OSError):
                for cell in cells:
                    self._path(cell).unlink(missing_ok=True)
                self.folder.rmdir()

    def _path(self, cell: Cell) -> Path:
        return self.folder / f"{cell.key}.runs"
