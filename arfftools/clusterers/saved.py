"""Saving and loading clusterings as archives of plain data."""

from arfftools.core.archive import Archive, open_archive, write_archive
from arfftools.core.atomic import PathLike
from arfftools.core.clustering import Clustering
from arfftools.schemes.storage import packed, restore, unpacked

KIND, VERSION = "clusterer", 1


def save_clustering(clustering: Clustering, path: PathLike) -> None:
    write_archive(Archive(KIND, VERSION, *packed(clustering.state())), path)


def load_clustering(path: PathLike) -> Clustering:
    with open_archive(path, KIND, newest_version=VERSION) as archive:
        return restore(unpacked(archive.fields, archive.arrays), Clustering)  # type: ignore[type-abstract]
