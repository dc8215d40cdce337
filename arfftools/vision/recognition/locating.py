"""The faces in a picture, whether it is a tight crop, a portrait or a group photo."""

from dataclasses import dataclass

import numpy as np

from arfftools.evaluation.boxes import Box
from arfftools.vision.detection.detector import default_detector
from arfftools.vision.recognition.faces import shrunk
from arfftools.vision.recognition.landmarks import Square, crop_landmarks, find_landmarks
from arfftools_native.arrays import Bytes, Floats

SMALLEST_PHOTO = 128  # An image with a shorter side than this is first tried as one cropped face.
_LOOK_AROUND = 1.5  # In sides of the detector's box.
_CROP = 1.3  # In sides of the face.
_FILLING = 0.5  # Of an image's area.


@dataclass(frozen=True)
class Sighting:
    """One face. `box` outlines it, and `frame` is the part of the image to keep as its cropped picture."""

    box: Box
    frame: Box

    def crop(self, image: Bytes) -> Bytes:
        """Shrunk if it is more than any method can use."""
        return shrunk(_inside(image, self.frame)).copy()

    def fills(self, image: Bytes) -> bool:
        """Whether the image is a cropped face already."""
        return self.frame == whole_box(image)


def locate_faces(grey: Bytes, *, smallest: float | None = None, detect: bool = False) -> list[Sighting]:
    """The faces, the most prominent first: the largest, unless one nearly as large is more central.

    The detector proposes places, and the landmark networks must agree. They also look at the whole image,
    since the detector needs the outline of a head, which a tight crop lacks. With `detect`, even a small
    image goes to the detector first. `smallest` is the width of the smallest face looked for.
    """
    whole = whole_box(grey)
    is_small = min(grey.shape) < SMALLEST_PHOTO and max(grey.shape) < 2 * min(grey.shape)
    if is_small and not detect and crop_landmarks(grey) is not None:
        return [Sighting(whole, whole)]
    proposed = [found.box for found in default_detector().detect(grey, smallest=smallest)]
    faces = [face for box in proposed if (face := _confirmed(grey, box))]
    # A face that is too tightly cut for the detector may have smaller ones behind it.
    has_large_face = any(_area(face.frame) > _FILLING / 4 * grey.size for face in faces)
    if not has_large_face and (landmarks := find_landmarks(grey)) is not None:
        square = Square.around(landmarks)
        if not any(_holds(face.box, square.centre) for face in faces):
            faces.append(Sighting(_box(square, 1.0, grey), _box(square, _CROP, grey)))
    if len(faces) == 1 and _area(faces[0].frame) >= _FILLING * grey.size:
        return [Sighting(faces[0].box, whole)]
    return sorted(faces, key=lambda face: -_prominence(face.frame, grey))


def main_face(grey: Bytes) -> Sighting | None:
    """The face that a picture of one person is about. Specks in the background are not looked for."""
    return next(iter(locate_faces(grey, smallest=max(32, min(grey.shape) / 20))), None)


def whole_box(image: Bytes) -> Box:
    return 0, 0, image.shape[1] - 1, image.shape[0] - 1


def _confirmed(grey: Bytes, box: Box) -> Sighting | None:
    x0, y0, x1, y1 = box
    around = _box(Square(np.array([x0 + x1, y0 + y1]) / 2, max(x1 - x0, y1 - y0) + 1), _LOOK_AROUND, grey)
    if (landmarks := find_landmarks(_inside(grey, around))) is None:
        return None
    square = Square.around(np.add(landmarks, (*around[:2], 0)))
    return Sighting(box, _box(square, _CROP, grey)) if _holds(box, square.centre) else None


def _box(square: Square, zoom: float, image: Bytes) -> Box:
    corners = np.rint(square.centre + np.array([[-0.5], [0.5]]) * zoom * square.side)
    x0, y0, x1, y1 = corners.clip(0, whole_box(image)[2:]).astype(int).ravel().tolist()
    return x0, y0, x1, y1


def _inside(image: Bytes, box: Box) -> Bytes:
    x0, y0, x1, y1 = box
    return image[y0 : y1 + 1, x0 : x1 + 1]


def _holds(box: Box, point: Floats) -> bool:
    return bool(((point >= box[:2]) & (point <= box[2:])).all())


def _area(box: Box) -> int:
    x0, y0, x1, y1 = box
    return (x1 - x0 + 1) * (y1 - y0 + 1)


def _prominence(box: Box, image: Bytes) -> float:
    offset = np.reshape(box, (2, 2)).mean(axis=0) / image.shape[::-1] - 0.5
    return float(_area(box) ** 0.5 * (1 - np.linalg.norm(offset)))
