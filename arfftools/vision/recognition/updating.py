"""Changing a saved user base, one process at a time, so that nobody's changes are lost."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock

from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError, note


@contextmanager
def lock_user_base(path: PathLike) -> Iterator[None]:
    """Keep other processes and threads from changing a saved user base between loading and saving it.

    `faces enroll` and `faces threshold -d` take the same lock. It ends with its process, so a crash leaves
    nobody waiting.

    Parameters
    ----------
    path
        The user base's file, which need not exist yet.

    Returns
    -------
    context manager
        The lock is held inside its `with` block.

    Examples
    --------
    >>> with arfftools.lock_user_base("users.model"):
    ...     arfftools.load_user_base("users.model").add("carol.jpg", name="carol").save("users.model")
    """
    target = Path(path).resolve()
    lock = FileLock(target.parent / f".{target.name[:40]}.lock")
    with ExitStack() as held:
        try:
            try:
                held.enter_context(lock.acquire(timeout=2))
            except TimeoutError:
                note(f"waiting for another run to finish with {path}")
                held.enter_context(lock.acquire())
        except OSError as error:
            hint = "nothing was changed; choose another path"
            raise DataError(f"cannot write: {error.strerror or error}", where=path, hint=hint) from error
        yield
