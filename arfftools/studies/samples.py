"""The sample data that ships, by name."""

from collections.abc import Iterable
from pathlib import Path

from arfftools.core.arguments import as_texts
from arfftools.core.atomic import PathLike, write_bytes
from arfftools.core.errors import UsageError, suggestion
from arfftools.core.table import Table
from arfftools.formats.files import read
from arfftools_datasets.samples import SAMPLES, Sample


def sample(name: str) -> Table:
    """One of the small data sets that come with arfftools.

    Parameters
    ----------
    name
        weather, iris, wine, tumours, houses, baskets or reviews. `arfftools samples` describes them.

    Returns
    -------
    Table
        Its class is its last attribute.

    Examples
    --------
    >>> arfftools.sample("iris")
    <Table 'iris': 150 rows, 5 attributes>
    """
    return read(_named(name).path)


def write_samples(folder: PathLike = ".", names: Iterable[str] = ()) -> list[Path]:
    """Copy sample data sets into a folder, for commands and other programs to read.

    Parameters
    ----------
    folder
        It is made if need be. Another file under a sample's name is never replaced.
    names
        The samples to copy; by default all.

    Returns
    -------
    list of Path
        The files.
    """
    contents = {
        Path(folder, each.file_name): each.path.read_bytes()
        for each in map(_named, as_texts(names) or SAMPLES)
    }
    for path, content in contents.items():
        if path.is_file() and path.read_bytes() != content:
            raise UsageError("another file has this name", where=path, hint="choose another folder with -o")
    for path, content in contents.items():
        write_bytes(path, content)
    return list(contents)


def _named(name: str) -> Sample:
    if (found := SAMPLES.get(Path(name).stem)) is None:
        hint = suggestion(name, SAMPLES) or f"there are {', '.join(SAMPLES)}"
        raise UsageError(f"there is no sample named {name!r}", hint=hint)
    return found
