"""Working through many images on all cores, where one bad file does not stop the rest."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from arfftools.core.errors import DataError
from arfftools.core.plurals import counted
from arfftools.core.progress import track
from arfftools_native.runtime.threads import parallel_map

R = TypeVar("R")


@dataclass(frozen=True)
class Batch(Generic[R]):
    """The result for each image that could be done, in the order given, and the error for each other one."""

    results: Mapping[Path, R]
    failures: Mapping[Path, DataError]

    def raise_failures(self) -> None:
        """Raise one error that names every image that failed, if any did."""
        errors = list(self.failures.values())
        if errors and not self.results and len(errors) == 1:
            raise errors[0]
        if errors:
            hints = {error.hint for error in errors}
            lines = "".join(
                f"\n  {error.where}: {error.message}"
                + (f" ({error.hint})" if error.hint and len(hints) > 1 else "")
                for error in errors
            )
            total = counted(len(errors) + len(self.results), "image")
            shared_hint = hints.pop() if len(hints) == 1 else None
            raise DataError(f"{len(errors)} of {total} could not be used:{lines}", hint=shared_hint)


def process_images(paths: Sequence[Path], work: Callable[[Path], R], description: str) -> Batch[R]:
    """Call `work` on each path, with progress. A `DataError` counts as that image's failure."""

    def attempt(path: Path) -> R | DataError:
        try:
            return work(path)
        except DataError as error:
            error.where = error.where or str(path)
            return error.with_traceback(None)  # The frames would keep the image's pixels alive.

    outcomes = dict(zip(paths, track(parallel_map(attempt, paths), description, len(paths)), strict=True))
    return Batch(
        {path: outcome for path, outcome in outcomes.items() if not isinstance(outcome, DataError)},
        {path: outcome for path, outcome in outcomes.items() if isinstance(outcome, DataError)},
    )
