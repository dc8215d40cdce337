"""Skin model files."""

import functools
from collections.abc import Mapping
from dataclasses import asdict
from importlib import resources
from typing import Any

from numpy.typing import NDArray

from arfftools.core.archive import Archive, open_archive, write_archive
from arfftools.core.atomic import PathLike
from arfftools.core.errors import UsageError
from arfftools.learners.saved import embedded, restored
from arfftools.vision.centroid_features import Clustering
from arfftools.vision.pixel_features import SKIN_CLASS
from arfftools.vision.skin.boosted.features import plane_count
from arfftools.vision.skin.boosted.model import STAGE_AREAS, BoostedModel, Cascade
from arfftools.vision.skin.classic import ClusterModel, PixelModel
from arfftools.vision.skin.model import SkinModel
from arfftools_native.image.pixel_features import FEATURES
from arfftools_native.trees.boosted_sum import Forest, checked_forest

KIND, VERSION = "skin model", 1


def save_skin_model(model: SkinModel, path: PathLike) -> None:
    fields: dict[str, Any]
    arrays: Mapping[str, NDArray[Any]]
    if isinstance(model, BoostedModel):
        fields = {"method": "boosted", "faces": bool(model.with_faces)}
        arrays = _cascade_arrays(model.plain, faces=False) | _cascade_arrays(model.with_faces, faces=True)
    elif isinstance(model, PixelModel):
        classifier, arrays = embedded(model.classifier)
        fields = {"method": "pixels", "classifier": classifier, "edge_threshold": model.edge_threshold}
    elif isinstance(model, ClusterModel):
        classifier, arrays = embedded(model.classifier)
        fields = {"method": "clusters", "classifier": classifier, "clustering": asdict(model.clustering)}
    else:
        raise UsageError(f"there is no file format for a {type(model).__name__}")
    write_archive(Archive(KIND, VERSION, fields, arrays), path)


def load_skin_model(path: PathLike | None = None) -> SkinModel:
    """A saved model or, without a path, the one that ships."""
    if path is None:
        return _shipped_model()
    with open_archive(path, KIND, newest_version=VERSION) as archive:
        fields = archive.fields
        if fields["method"] == "boosted":
            with_faces = _cascade(archive, faces=True) if fields["faces"] else ()
            return BoostedModel(_cascade(archive, faces=False), with_faces)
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


def _cascade_arrays(cascade: Cascade, *, faces: bool) -> dict[str, NDArray[Any]]:
    return {
        _array_name(faces, stage, field): array
        for stage, forest in enumerate(cascade)
        for field, array in forest._asdict().items()
    }


def _cascade(archive: Archive, *, faces: bool) -> Cascade:
    return [
        checked_forest(
            {field: archive.arrays[_array_name(faces, stage, field)] for field in Forest._fields},
            features=plane_count(faces=faces, guess=stage > 0),
        )
        for stage in range(len(STAGE_AREAS))
    ]


def _array_name(faces: bool, stage: int, field: str) -> str:
    return f"{'faces' if faces else 'plain'}.{stage}.{field}"
