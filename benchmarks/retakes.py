"""Made-up changes of camera, light and dress, each of which makes strangers look alike."""

import cv2
import numpy as np

from arfftools.vision.recognition.changes import relit
from arfftools.vision.recognition.landmarks import Square, fit_mesh
from arfftools_native.arrays import Bytes, Floats

CAMERAS = ("relit", "dim and soft", "noisy", "sharpened", "overexposed", "flash", "compressed", "tiny")
OBSTACLES = ("hard shadow", "lit from above", "out of focus", "glasses", "sunglasses", "mask", "headscarf")

_BROWS_CHEEKS_AND_LIP = [105, 334, 116, 345, 17]
_EYES = ([33, 133], [362, 263])
_HOLLOWS = (159, 386, 164, 200)  # Under the brows, the nose and the lip.
_MASK_OUTLINE = [234, 195, 454, 397, 152, 172]


def retaken(face: Bytes, landmarks: Floats, change: str, random: np.random.Generator) -> tuple[Bytes, Floats]:
    """The photo under one of `CAMERAS` or `OBSTACLES`, and the landmarks that are found in that."""
    square = Square.around(landmarks)
    if change in OBSTACLES:
        levels, side = _obscured(face / 255, landmarks, change, random), square.side
    else:
        levels, side = _photographed(face, square, change, random)
    zoom = min(1, side / square.side)
    copy = (255 * levels).clip(0, 255).astype(np.uint8)
    copy, moved = cv2.resize(copy, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA), landmarks * zoom
    if change == "compressed":
        copy = cv2.imdecode(cv2.imencode(".jpg", copy, [cv2.IMWRITE_JPEG_QUALITY, 25])[1], 0)
    if change == "dim and soft" or random.random() < 0.15:  # A tight crop.
        inner, slack = moved[_BROWS_CHEEKS_AND_LIP, :2], random.uniform(0, 0.09, (2, 2)) * square.side * zoom
        left, top = np.maximum(inner.min(axis=0) - slack[0], 0).astype(int)
        right, bottom = np.ceil(inner.max(axis=0) + slack[1]).astype(int)
        copy, moved = copy[top:bottom, left:right].copy(), moved - (left, top, 0)
    return copy, fit_mesh(copy, Square.around(moved))[0]


def _photographed(
    face: Bytes, square: Square, camera: str, random: np.random.Generator
) -> tuple[Floats, float]:
    """Levels from 0 to 1, and the side in pixels to shrink the face to."""
    x, y = _offsets(face, square.centre, square.side)
    levels, side = face / 255, square.side
    match camera:
        case "relit":
            levels, side = relit(face, random) / 255, random.uniform(32, 70)
        case "dim and soft":
            side = random.uniform(45, 70)
            levels = 0.35 * cv2.GaussianBlur(levels, (0, 0), random.uniform(0.6, 1.2) * square.side / side)
        case "noisy":
            levels += random.normal(0, 0.03, face.shape)
        case "sharpened":
            levels += 1.5 * (levels - cv2.GaussianBlur(levels, (0, 0), side / 46))
        case "overexposed":
            levels /= np.percentile(levels[np.maximum(abs(x), abs(y)) < 0.35], 80)
        case "flash":
            levels = 1.4 * levels**1.8 * np.exp(-4 * (x * x + y * y))
        case "compressed":
            side = 58
        case "tiny":
            side = random.uniform(25, 37)
    return levels, side


def _obscured(levels: Floats, landmarks: Floats, obstacle: str, random: np.random.Generator) -> Floats:
    square, between = Square.around(landmarks), random.uniform
    side, (x, y) = square.side, _offsets(levels, square.centre, square.side)
    match obstacle:
        case "hard shadow":
            across = random.choice([-1, 1]) * x + between(-0.4, 0.4) * y + between(-0.12, 0.12)
            levels *= between(0.03, 0.25) + 0.9 / (1 + np.exp(-between(15, 60) * across))
        case "lit from above":
            levels *= np.clip(0.7 - between(0.3, 1.5) * y, 0.1, 1)
            for hollow in _HOLLOWS:
                across, down = _offsets(levels, landmarks[hollow, :2], between(0.06, 0.13) * side)
                levels *= 1 - between(0.3, 0.8) * np.exp(-(across**2) - down**2)
        case "out of focus":
            levels = cv2.GaussianBlur(levels, (0, 0), side / between(22, 45))
        case "glasses" | "sunglasses":
            width, height, corners = between(0.13, 0.18), between(0.08, 0.14), between(2, 4)
            inner = 0 if obstacle == "sunglasses" else between(0.75, 0.9)
            drop, shade = between(0, 0.04) * side, between(0, 0.2)
            for eye in _EYES:
                across, down = _offsets(levels, landmarks[eye, :2].mean(axis=0) + np.array([0, drop]), side)
                radius = (abs(across / width) ** corners + abs(down / height) ** corners) ** (1 / corners)
                levels[(inner <= radius) & (radius < 1)] = shade
        case "mask":
            outline = landmarks[_MASK_OUTLINE, :2] + random.normal(0, 0.025 * side, (len(_MASK_OUTLINE), 2))
            cv2.fillPoly(
                levels, [outline.astype(np.int32)], random.choice([between(0, 0.2), between(0.6, 1)])
            )
        case "headscarf":
            opening = np.hypot(x / between(0.3, 0.42), (y - between(0.02, 0.1)) / between(0.38, 0.48)) < 1
            levels[~opening] = random.choice([between(0, 0.2), between(0, 1)])
    return levels


def _offsets(picture: np.ndarray, centre: Floats, unit: float) -> Floats:
    """Each pixel's x and y from a centre."""
    return (np.indices(picture.shape)[::-1] - centre[:, None, None]) / unit
