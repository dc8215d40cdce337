"""A drawn object, a disc with a bar, shows that nothing in training is particular to faces."""

from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from arfftools.vision.images import save_image


def clutter(random, height, width):
    image = np.full((height, width), 120, np.uint8)
    for _ in range(height * width // 400):
        x0, x1 = random.integers(0, width, 2).tolist()
        y0, y1 = random.integers(0, height, 2).tolist()
        cv2.line(image, (x0, y0), (x1, y1), int(random.integers(60, 180)), 2)
    return image


def with_sign(image, box):
    x0, y0, x1, y1 = box
    centre, radius = ((x0 + x1) // 2, (y0 + y1) // 2), (x1 - x0) * 2 // 5
    cv2.ellipse(image, centre, (radius, radius), 0, 0, 360, 240, -1, cv2.LINE_AA)
    cv2.line(
        image, (centre[0] - radius // 2, centre[1]), (centre[0] + radius // 2, centre[1]), 10, radius // 3
    )
    return image


@pytest.fixture(scope="session")
def signs(tmp_path_factory):
    """Folders of crops, of scenes and of labelled photos."""
    folder, random = tmp_path_factory.mktemp("signs"), np.random.default_rng(0)
    for index in range(40):
        save_image(with_sign(clutter(random, 48, 48), (0, 0, 47, 47)), folder / f"crops/{index}.png")
    for index in range(4):
        save_image(clutter(random, 100, 120), folder / f"scenes/{index}.png")
    boxes = {"near.png": (50, 10, 139, 99), "far.png": (10, 60, 39, 89)}
    for name, box in boxes.items():
        save_image(with_sign(clutter(random, 110, 150), box), folder / "photos" / name)
    lines = [" ".join([name, *(str(edge + 1) for edge in box)]) for name, box in boxes.items()]
    (folder / "photos/ground_truth_bboxes.txt").write_text("\n".join(lines))
    return SimpleNamespace(
        crops=folder / "crops", scenes=folder / "scenes", photos=folder / "photos", boxes=boxes
    )
