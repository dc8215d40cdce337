"""The features for photos, on ten times the pixels and on ten times the faces.

The photo is one of `faces/large`, shrunk to 0.4 and to 4 megapixels. The faces are 40 and 400 of ORL's, and
five are probed after enrolling. Exact principal components compare the faces in pairs, so the jobs that
need them are quadratic by nature, and have no target. Times are taken as in `growth`.
"""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cv2

import arfftools
from arfftools.vision.listing import find_images
from arfftools_native.arrays import Bytes
from benchmarks.harness import Bench, Figure
from benchmarks.suites.growth import LIMIT, Jobs, growth


def run(bench: Bench) -> Iterator[Figure]:
    os.environ.update(ARFFTOOLS_THREADS="1", ARFFTOOLS_JIT="always")
    photo = arfftools.load_image(find_images(bench.data / "faces/large")[0])
    faces = arfftools.load_gallery(bench.data / "faces/orl")
    zoom = (400_000 / (photo.shape[0] * photo.shape[1])) ** 0.5
    sizes = [
        cv2.resize(photo, None, fx=at, fy=at, interpolation=cv2.INTER_AREA) for at in (zoom, zoom * 10**0.5)
    ]
    space = arfftools.fit_eigenfaces(bench.data / "faces/orl", size=25)
    for name, ratio in growth(partial(_photo_jobs, space=space, folder=bench.scratch), *sizes).items():
        yield Figure(f"Ten times the pixels: {name}", ratio, "times as long", at_most=LIMIT)
    for name, ratio in growth(_gallery_jobs, faces.take(range(40)), faces).items():
        limit = None if "eigen" in name or "fisher" in name else LIMIT
        yield Figure(f"Ten times the faces: {name}", ratio, "times as long", at_most=limit)


def _photo_jobs(photo: Bytes, space: arfftools.Eigenfaces, folder: Path) -> Jobs:
    yield "save_image", partial(arfftools.save_image, photo, path := folder / "photo.png")
    yield "load_image", partial(arfftools.load_image, path)
    yield "pixel_features", partial(arfftools.pixel_features, photo)
    yield "segment", partial(arfftools.segment, photo, 8)
    yield "segment, automatic k", partial(arfftools.segment, photo, "auto")
    yield "detect_skin", partial(arfftools.detect_skin, path, folder / "skin")
    yield "detect_in_files", partial(arfftools.detect_in_files, path)
    yield "find_faces", partial(arfftools.find_faces, space, photo)


def _gallery_jobs(faces: arfftools.FaceGallery) -> Jobs:
    yield "eigenface_tables", partial(arfftools.eigenface_tables, faces, count=20)
    for method in ("aligned", "elastic", "eigen", "fisher"):

        def enrol_and_probe(method: str = method) -> object:
            return arfftools.enroll(faces, method=method).distances(faces.faces[:5])

        yield f"enroll, {method}", enrol_and_probe
