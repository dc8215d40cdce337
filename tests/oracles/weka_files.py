"""Weka's own loaders and savers, to check ours against. A `stopwatch` counts them as "load" and "save"."""

from pathlib import Path

from arfftools.bridge.errors import WekaError
from arfftools.bridge.instances import to_instances, to_table
from arfftools.bridge.java import JavaObject, java, timed
from arfftools.bridge.worker import in_worker
from arfftools.core.atomic import PathLike
from arfftools.core.errors import UsageError
from arfftools.core.table import Table

_CONVERTERS = {".arff": "Arff", ".xrff": "XRFF", ".csv": "CSV", ".libsvm": "LibSVM", ".json": "JSON"}
_CONVERTERS |= {".names": "C45", ".data": "C45", ".bsi": "SerializedInstances"}


@in_worker
def weka_read(path: PathLike) -> Table:
    """A file as Weka reads it, misreadings included. The class is the last attribute unless the file says."""
    table = to_table(_load(Path(path)))
    return table.replace(class_index=-1) if table.class_index is None else table


@in_worker
def weka_row_count(path: PathLike) -> int:
    """Have Weka load a file without sending the data back: for timing, or to learn whether it can."""
    return int(_load(Path(path)).numInstances())


@in_worker
def weka_write(table: Table, path: PathLike) -> None:
    """Save as Weka does by default, which rounds to six decimals."""
    saver = _converter(Path(path), "Saver")
    saver.setInstances(to_instances(table))
    with timed("save"):
        saver.setFile(java("java.io.File")(str(Path(path).absolute())))
        saver.writeBatch()


def _load(path: Path) -> JavaObject:
    if path.is_dir():
        loader = java("weka.core.converters.TextDirectoryLoader")()
        loader.setDirectory(java("java.io.File")(str(path.absolute())))
        return loader.getDataSet()
    path.open("rb").close()  # Weka would look for an absent file among its own resources.
    loader = _converter(path, "Loader")
    with timed("load"):
        loader.setSource(java("java.io.File")(str(path.absolute())))
        instances = loader.getDataSet()
    if instances is None:
        raise WekaError("Weka found no data", where=path)
    return instances


def _converter(path: Path, role: str) -> JavaObject:
    ending = Path(path.name.lower().removesuffix(".gz")).suffix
    if ending not in _CONVERTERS:
        raise UsageError(f"the name must end in one of {', '.join(_CONVERTERS)}", where=path)
    return java(f"weka.core.converters.{_CONVERTERS[ending]}{role}")()
