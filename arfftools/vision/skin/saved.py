"""Reading skin model files. Each kind of model writes its own."""

import functools
from importlib import resources

from arfftools.core.archive import Archive, open_archive
from arfftools.core.atomic import PathLike
from arfftools.learners.saved import restored
from arfftools.vision.centroid_features import Clustering
from arfftools.vision.pixel_features import SKIN_CLASS
from arfftools.vision.skin.boosted.features import plane_count
from arfftools.vision.skin.boosted.model import BoostedModel, Cascade, forest_array_name
from arfftools.vision.skin.boosted.network import checked_network
from arfftools.vision.skin.classic import ClusterModel, PixelModel
from arfftools.vision.skin.model import KIND, VERSION, SkinModel
from arfftools_native.image.pixel_features import FEATURES
from arfftools_native.trees.boosted_sum import Forest, checked_forest

_BOOSTED_VERSION_1 = {"layers": 0, "threshold": 0.45}


def load_skin_model(path: PathLike | None = None) -> SkinModel:
    """Load a skin model.

    Parameters
    ----------
    path
        A file from `skin train` or `SkinModel.save`. Without one, the model that ships is loaded.

    Returns
    -------
    SkinModel
        Its `mask` and `probabilities` find the skin in an image.
    """
    if path is None:
        return _shipped_model()
    with open_archive(path, KIND, newest_version=VERSION) as archive:
        fields = archive.fields
        if fields["method"] == "boosted":
            return _boosted(archive)
        classifier = restored(fields["classifier"], archive.arrays)
        header = classifier.header
        if header.class_attribute != SKIN_CLASS or not set(header.names[:-1]) <= set(FEATURES):
            raise ValueError("its classifier is not one of skin")
        if fields["method"] == "pixels":
            return PixelModel(classifier, float(fields["edge_threshold"]))
        return ClusterModel(classifier, Clustering(**fields["clustering"]))


@functools.cache
def _shipped_model() -> SkinModel:
    with resources.as_file(resources.files("arfftools_datasets") / "skin.model") as path:
        return load_skin_model(path)


def _boosted(archive: Archive) -> BoostedModel:
    fields, arrays = {**_BOOSTED_VERSION_1, **archive.fields}, archive.arrays
    layers = [
        (arrays[f"network.{n}.weights"], arrays[f"network.{n}.biases"]) for n in range(int(fields["layers"]))
    ]

    def cascade(*, faces: bool) -> Cascade:
        return [
            checked_forest(
                {field: arrays[forest_array_name(faces, index, field)] for field in Forest._fields},
                features=plane_count(faces=faces, guess=sees_guess),
            )
            for index, sees_guess in enumerate([True] if layers else [False, True])
        ]

    network, with_faces = (
        checked_network(layers) if layers else None,
        cascade(faces=True) if fields["faces"] else (),
    )
    return BoostedModel(network, cascade(faces=False), with_faces, float(fields["threshold"]))
