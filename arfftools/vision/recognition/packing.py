"""A user base's faces and signatures as the fields and arrays of an archive."""

import hashlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from arfftools.core.archive import Archive
from arfftools.vision.recognition.faces import LONGEST_SIDE
from arfftools.vision.recognition.gallery import FaceGallery
from arfftools.vision.recognition.signatures import face_statistics
from arfftools_native.arrays import Bytes, Singles

FaceKey = tuple[tuple[int, ...], bytes]


def packed(gallery: FaceGallery, signatures: Singles | None) -> tuple[dict[str, Any], dict[str, Any]]:
    """The fields and the arrays."""
    fields: dict[str, Any] = {"names": list(gallery.names)}
    arrays: dict[str, Any] = {
        "shapes": np.array([face.shape for face in gallery.faces], np.int32),
        "pixels": np.concatenate([face.ravel() for face in gallery.faces]),
    }
    if signatures is not None:
        fields["statistics"] = face_statistics().fingerprint
        arrays["signatures"] = signatures.astype(np.float16)
    return fields, arrays


def unpacked_gallery(archive: Archive) -> FaceGallery:
    shapes, pixels = archive.arrays["shapes"].astype(int), archive.arrays["pixels"]
    names = list(map(str, archive.fields["names"]))
    if shapes.shape != (len(names), 2) or pixels.dtype != np.uint8:
        raise ValueError("its faces and names do not pair up")
    if not 1 <= shapes.min() <= shapes.max() <= LONGEST_SIDE:
        raise ValueError("a face has an impossible size")
    rows = np.split(pixels, shapes.prod(axis=1).cumsum()[:-1])
    return FaceGallery([row.reshape(shape) for row, shape in zip(rows, shapes, strict=True)], names)


def unpacked_signatures(archive: Archive, faces: Sequence[Bytes]) -> dict[FaceKey, Singles]:
    """None at all if other statistics made them: they are then worked out again from the faces."""
    if "signatures" not in archive.arrays or archive.fields["statistics"] != face_statistics().fingerprint:
        return {}
    rows = archive.arrays["signatures"].astype(np.float32)
    if rows.shape != (len(faces), face_statistics().length) or not np.isfinite(rows).all():
        raise ValueError("its signatures do not fit its faces")
    return dict(zip(map(face_key, faces), rows, strict=True))


def face_key(face: Bytes) -> FaceKey:
    return face.shape, hashlib.sha256(face.tobytes()).digest()
