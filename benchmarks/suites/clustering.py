"""Photos: k = 8 in RGB, from the pixel array to a label for every pixel. Each peer makes one k-means++ or
random start and at most 30 passes over all pixels, stopping early where it can, on all cores; scikit-learn
and OpenCV get float32 pixels for free. Our mean squared error is set against the best peer's.

Automatic k: the 15 photos of `scenes`, which chose no setting, and drawn bars that darken by half.

SimpleKMeans: the 100,000 training pixels without their class, k = 8, with Weka's time taken inside Java.
"""

from collections.abc import Iterator
from pathlib import Path

import cv2
import faiss
import numpy as np
from PIL import Image
from sklearn.cluster import KMeans

import arfftools
from arfftools.bridge.worker import stopwatch
from arfftools.clusterers.factory import clusterer
from arfftools.vision.images import load_image
from arfftools.vision.pixel_samples import extract_pixels
from arfftools.vision.segmentation.clustering import LARGEST_SWEPT_K
from arfftools_native.arrays import Bytes, Singles
from benchmarks.harness import Bench, Figure, Race, best_time, cli_cost

K, PASSES = 8, 30


def run(bench: Bench) -> Iterator[Race | Figure]:
    scenes = sorted((bench.data / "scenes").glob("*.jpg"))
    largest = max((bench.data / "faces/large").iterdir(), key=lambda path: Image.open(path).width)
    huge = load_image(largest)
    medium = np.array(Image.fromarray(huge).resize((1732, 1155)))
    yield from _photos("five photos of 0.15 megapixels", [load_image(path) for path in scenes[-5:]], 5)
    yield from _photos("a photo of 2 megapixels", [medium], 20)
    yield Figure("segment, 16 megapixels", best_time(lambda: arfftools.segment(huge, K)), "s")
    for name, path in (("0.15", scenes[0]), ("16", largest)):
        cost = cli_cost("segment", path, "-o", bench.scratch, "-k", K)
        yield Figure(f"`segment` process, {name} megapixels, with three PNG files", cost.seconds, "s")
    yield Figure("`segment` process, 16 megapixels, peak memory", cost.peak_megabytes, "MB")
    yield from _automatic_k(scenes)
    yield _simple_k_means(bench)


def _automatic_k(scenes: list[Path]) -> Iterator[Figure]:
    chosen = [arfftools.segment(path, "auto").k for path in scenes]
    yield Figure("`-k auto`, scenes given the ceiling of 10", chosen.count(LARGEST_SWEPT_K), at_most=1)
    yield Figure("`-k auto`, least k for a scene", min(chosen), at_least=2)
    yield Figure("`-k auto`, greatest k for a scene", max(chosen))
    bars = (40 + 180 * np.eye(3)).repeat(40, axis=0) * np.linspace(0.5, 1, 90)[:, None, None]
    found = arfftools.segment(bars.astype(np.uint8), "auto")
    yield Figure("`-k auto`, k for three shaded bars", found.k, at_least=3, at_most=3)


def _photos(name: str, photos: list[Bytes], target: float) -> Iterator[Race | Figure]:
    pixels = [photo.reshape(-1, 3).astype(np.float32) for photo in photos]
    peers = {"scikit-learn": _sklearn, "OpenCV": _opencv, "faiss": _faiss}
    ours = best_time(lambda: [arfftools.segment(photo, K) for photo in photos])
    times = {peer: best_time(lambda fit=fit: list(map(fit, pixels)), runs=2) for peer, fit in peers.items()}
    yield Race(f"segment {name}", ours, times, dict.fromkeys(peers, target))
    ratios = [
        arfftools.segment(photo, K).error
        * len(points)
        / min(_error(points, fit(points)) for fit in peers.values())
        for photo, points in zip(photos, pixels, strict=True)
    ]
    yield Figure(f"Worst error over the best peer's, {name}", 100 * (max(ratios) - 1), "%", at_most=1)


def _sklearn(points: Singles) -> Singles:
    return KMeans(K, max_iter=PASSES, random_state=1).fit(points).cluster_centers_


def _opencv(points: Singles) -> Singles:
    cv2.setRNGSeed(1)
    stop = (cv2.TERM_CRITERIA_MAX_ITER + cv2.TERM_CRITERIA_EPS, PASSES, 0.1)
    return cv2.kmeans(points, K, None, stop, 1, cv2.KMEANS_PP_CENTERS)[2]


def _faiss(points: Singles) -> Singles:
    model = faiss.Kmeans(3, K, niter=PASSES, seed=1, max_points_per_centroid=len(points))
    model.train(points)
    model.assign(points)
    return model.centroids


def _error(points: Singles, centres: Singles) -> float:
    return float(
        np.min([((points - centre) ** 2).sum(axis=1) for centre in centres], axis=0).sum(dtype=float)
    )


def _simple_k_means(bench: Bench) -> Race:
    table = extract_pixels(bench.data / "skin/train/images", bench.data / "skin/train/masks")
    pixels, scheme = table.select(table.feature_indices), f"SimpleKMeans -N {K}"
    weka_times = []
    for _ in range(2):
        with stopwatch() as inside_weka:
            clusterer(scheme, engine="weka").fit(pixels)
        weka_times.append(inside_weka["fit"])
    ours = best_time(lambda: clusterer(scheme, engine="native").fit(pixels))
    return Race("SimpleKMeans, 100,000 x 10", ours, {"Weka": min(weka_times)}, {"Weka": 20})
