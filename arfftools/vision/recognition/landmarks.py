"""Whether a picture is a face, and where its features lie, by two small networks from Google's MediaPipe.

BlazeFace (Bazarevsky and others, 2019) gives a face's place and tilt. The face mesh (Kartynnik and others,
2019) then puts 468 points on it, and says how sure it is that a face is there.
"""

from __future__ import annotations

import functools
import math
import threading
from dataclasses import dataclass
from importlib import resources

import cv2
import numpy as np

from arfftools.vision.recognition.faces import shrunk
from arfftools_native.arrays import Bytes, Floats, Singles

RIGHT_EYE, LEFT_EYE = 33, 263  # The outer corners. The person's right is on the picture's left.
FOREHEAD, CHIN = 10, 152

_FINDER, _FINDER_SIDE = "face_detection_short_range.tflite", 128
_MESH, _MESH_SIDE = "face_landmark.tflite", 192
_FINDER_VIEW, _MESH_VIEW = 1.4, 1.5  # What each network sees, in sides of the picture and of the face.
# In log-odds. The mesh gives the worst tuning face about 3, and the likeliest scene without a face about 0.5.
_LEAST_FINDER_ODDS, _LEAST_MESH_ODDS = -0.5, 2.0
_MOST_BRIGHTENING = 4
_LONGEST_SIDE = 400
_REMEMBERED = 1024  # Faces.
_ANCHORS = np.vstack(
    [
        np.repeat((np.indices((cells, cells))[::-1].reshape(2, -1).T + 0.5) * _FINDER_SIDE / cells, each, 0)
        for cells, each in ((16, 2), (8, 6))
    ]
)
_networks = threading.local()  # OpenCV keeps a network's input and outputs inside it.


@dataclass(frozen=True, eq=False)
class Square:
    """A square around a face: its centre (x, y), its side in pixels, and its tilt in radians."""

    centre: Floats
    side: float
    tilt: float = 0.0

    @classmethod
    def around(cls, landmarks: Floats, zoom: float = 1.0) -> Square:
        low, high = landmarks[:, :2].min(axis=0), landmarks[:, :2].max(axis=0)
        across, down, _ = landmarks[LEFT_EYE] - landmarks[RIGHT_EYE]
        return cls((low + high) / 2, max(float((high - low).max()) * zoom, 1.0), math.atan2(down, across))


def find_landmarks(grey: Bytes) -> Floats | None:
    """The (468, 3) x, y and depth of the face that fills much of a picture, or None if it shows no face."""
    small = shrunk(grey, _LONGEST_SIDE)
    square, odds = _likeliest_face(small)
    if odds < _LEAST_FINDER_ODDS:
        return None
    landmarks, odds = fit_mesh(small, Square.around(fit_mesh(small, square)[0]))
    return (landmarks + 0.5) * max(grey.shape) / max(small.shape) - 0.5 if odds >= _LEAST_MESH_ODDS else None


def crop_landmarks(face: Bytes) -> Floats | None:
    """`find_landmarks` of a cropped face. Enrolling asks twice: to check the picture, and to measure it."""
    return _remembered_landmarks(face.shape, face.tobytes())


@functools.lru_cache(_REMEMBERED)
def _remembered_landmarks(shape: tuple[int, ...], pixels: bytes) -> Floats | None:
    return find_landmarks(np.frombuffer(pixels, np.uint8).reshape(shape))


def steadied(grey: Bytes, landmarks: Floats) -> Floats:
    """Landmarks averaged with those from a closer and a wider look, which evens out the network's jitter."""
    looks = [fit_mesh(grey, Square.around(landmarks, zoom))[0] for zoom in (0.93, 1.07)]
    return np.asarray(np.mean([landmarks, *looks], axis=0))


def fit_mesh(grey: Bytes, square: Square) -> tuple[Floats, float]:
    """The landmarks of the face in a square, and the log-odds that there is one."""
    side = square.side * _MESH_VIEW
    view, to_picture = _view(grey, Square(square.centre, side, square.tilt), _MESH_SIDE, cv2.BORDER_REPLICATE)
    middle = slice(_MESH_SIDE // 4, -_MESH_SIDE // 4, 2)
    points, odds = _run(_MESH, _brightened(view, view[middle, middle]))
    x, y, depth = points.reshape(-1, 3).T
    places = to_picture @ [x, y, np.ones(len(x))]
    return np.column_stack([*places, depth * side / _MESH_SIDE]), float(odds.item())


def _likeliest_face(grey: Bytes) -> tuple[Square, float]:
    """The most central face that BlazeFace sees, or else its best guess, and the log-odds of it."""
    whole = Square((np.array(grey.shape[::-1]) - 1) / 2, max(grey.shape) * _FINDER_VIEW)
    view, to_picture = _view(grey, whole, _FINDER_SIDE, cv2.BORDER_CONSTANT)
    boxes, odds = _run(_FINDER, 2 * _brightened(view, grey) - 1)
    boxes, odds = boxes.reshape(len(_ANCHORS), -1), odds.ravel()
    centres = _ANCHORS + boxes[:, :2]
    centrality = _FINDER_SIDE - np.linalg.norm(centres - _FINDER_SIDE / 2, axis=1)
    best = np.argmax(odds + (odds > 0) * centrality / 8)
    across, down = boxes[best, 6:8] - boxes[best, 4:6]  # From eye to eye.
    side = max(float(boxes[best, 2] * to_picture[0, 0]), 1.0)
    return Square(to_picture @ [*centres[best], 1], side, math.atan2(down, across)), float(odds[best])


def _view(grey: Bytes, square: Square, side: int, border: int) -> tuple[Bytes, Floats]:
    """The square as an upright picture of `side` pixels, and the map from that picture back to `grey`."""
    step, cos, sin = square.side / side, math.cos(square.tilt), math.sin(square.tilt)
    turn = step * np.array([[cos, -sin], [sin, cos]])
    to_picture = np.column_stack([turn, square.centre - turn @ np.full(2, (side - 1) / 2)])
    source = cv2.GaussianBlur(grey, (0, 0), 0.4 * step) if step > 1.3 else grey
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    view = cv2.warpAffine(source, to_picture, (side, side), flags=flags, borderMode=border)
    return np.asarray(view, np.uint8), to_picture


def _brightened(view: Bytes, sample: Bytes) -> Singles:
    """From 0 to 1, exposed so that the highlights of `sample` are nearly white."""
    gain = min(225 / max(float(np.percentile(sample, 99)), 1), _MOST_BRIGHTENING)
    return np.asarray(np.minimum(view * np.float32(gain / 255), 1), np.float32)


def _run(name: str, grey: Singles) -> list[Singles]:
    """A network's two outputs, the longer first."""
    if (network := getattr(_networks, name, None)) is None:
        content = (resources.files("arfftools_datasets") / "mediapipe" / name).read_bytes()
        network = cv2.dnn.readNetFromTFLite(np.frombuffer(content, np.uint8))
        setattr(_networks, name, network)
    network.setInput(np.repeat(grey[None, None], 3, axis=1))
    outputs = network.forward(network.getUnconnectedOutLayersNames())
    return sorted((np.array(output, np.float32) for output in outputs), key=np.size, reverse=True)
