"""Saving and loading whatever was fitted: a classifier or a clusterer, on either engine."""

from pathlib import Path
from typing import Any

from arfftools.clusterers import saved as clusterings
from arfftools.clusterers.weka_engine import WekaClustering
from arfftools.core.archive import stored_kind
from arfftools.core.atomic import PathLike
from arfftools.core.clustering import Clustering
from arfftools.core.learning import Model
from arfftools.core.table import Table
from arfftools.learners import saved as classifiers
from arfftools.learners.weka_files import is_weka_clusterer, read_weka_file, write_weka_file


def save_model(model: Model | Clustering, path: PathLike) -> None:
    """Write a model that `load_model` reads.

    Parameters
    ----------
    model
        What the `fit` of a learner or a clusterer gave. One that Weka fitted is written as a .model file that
        the Explorer opens.
    path
        The file, which is written whole or not at all.
    """
    if isinstance(model, WekaClustering):
        write_weka_file(model.content, path)
    elif isinstance(model, Clustering):
        clusterings.save_clustering(model, path)
    else:
        classifiers.save_model(model, path)


def load_model(path: PathLike, *, like: Table | None = None) -> Model | Any:
    """Read a saved model. No file can run code of its own.

    Parameters
    ----------
    path
        A file from `save_model`, from `classify -d` or `cluster -d`, or from Weka itself.
    like
        The training data, or its header. Only a Weka classifier saved without its attributes needs it.

    Returns
    -------
    Model or Clustering
        It gives the answers that it gave when it was saved.
    """
    if stored_kind(path) == clusterings.KIND:
        return clusterings.load_clustering(path)
    if Path(path).is_file() and is_weka_clusterer(path):
        return read_weka_file(path, WekaClustering.admitted)
    return classifiers.load_model(path, like=like)
