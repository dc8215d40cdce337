from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from arfftools.core.errors import ArffToolsError, DataError
from arfftools.vision.images import load_image, save_image
from arfftools.vision.recognition.colour import colour_weights, face_colour, unit_colour
from arfftools.vision.recognition.eigenfaces import Eigenfaces, load_eigenfaces
from arfftools.vision.recognition.morph import morph, save_frames, steps
from arfftools.vision.recognition.search import DetailSpace, find_faces
from arfftools.vision.recognition.tables import eigenface_tables
from arfftools.vision.resizing import resized
from arfftools_datasets.demo_photos import demo_photos
from arfftools_native.image.boxes import overlaps
from tests.vision.recognition.drawn_faces import SKIN, coloured, face, gallery, scene
from tests.vision.recognition.plain_search import plain_errors

FACES = gallery(range(20), [0]).faces
WHOLE = Eigenfaces.of(FACES, size=(48, 56))
SMALL = Eigenfaces.of(FACES, count=10, size=(24, 28))


def test_all_the_eigenfaces_rebuild_a_training_face():
    np.testing.assert_array_equal(WHOLE.reconstruct(WHOLE.project(FACES[3])), FACES[3])


def test_the_first_format_still_opens():
    saved = load_eigenfaces(Path(__file__).with_name("space-v1.model"))

    np.testing.assert_allclose(saved.project(face(9)), Eigenfaces.of(FACES[:4], size=8).project(face(9)))


def test_test_faces_do_not_shape_the_training_table():
    train = gallery(range(5), [0, 1])

    [alone], (paired, test) = eigenface_tables(train), eigenface_tables(train, gallery([4, 9], [2]))

    np.testing.assert_array_equal(alone.values, paired.values)
    assert paired.attributes == test.attributes
    assert [test.class_attribute.labels[int(code)] for code in test.class_values()] == ["p4", "p9"]


def test_a_morph_runs_along_the_line_and_beyond():
    first, second = FACES[0].astype(float), FACES[1].astype(float)
    positions = [0, 0.25, 1, 1.5]

    for position, frame in zip(positions, morph(WHOLE, FACES[0], FACES[1], positions), strict=True):
        np.testing.assert_allclose(frame, (first + position * (second - first)).clip(0, 255), atol=0.501)


def test_steps_reach_their_end_in_either_direction():
    assert steps(0, 0.3, 0.1) == [0, 0.1, 0.2, 0.3]
    assert steps(1, 0, 0.4) == [1, 0.6, 0.2]
    for step in (0, 1e-9, np.nan):
        with pytest.raises(ArffToolsError, match="steps"):
            steps(0, 1, step)


def test_every_kind_of_output_holds_every_frame(tmp_path):
    for name in ("frames", "a.gif", "a.avi"):
        save_frames(FACES[:4], tmp_path / name)

    assert len(list((tmp_path / "frames").iterdir())) == 4
    with Image.open(tmp_path / "a.gif") as film:
        assert film.n_frames == 4
    assert cv2.VideoCapture(str(tmp_path / "a.avi")).get(cv2.CAP_PROP_FRAME_COUNT) == 4


def test_window_errors_equal_a_plain_loop():
    grey, details = scene({(20, 20): coloured(face(50))})[10:90, 10:80, 0], DetailSpace.of(SMALL)

    np.testing.assert_allclose(details.errors(grey), plain_errors(details, grey), rtol=1e-4)


def test_colour_weights_follow_their_definition():
    rgb = np.random.default_rng(0).integers(0, 16, (9, 8, 3), np.uint8)
    rgb[:3, :2] = 0
    skin = unit_colour(SKIN)

    weights = colour_weights(rgb, (2, 3), skin)

    for y, x in np.ndindex(7, 7):
        pixels = rgb[y : y + 3, x : x + 2].reshape(-1, 3).astype(float)
        total = sum((p / np.linalg.norm(p) for p in pixels if np.linalg.norm(p) >= 10), np.zeros(3))
        assert weights[y, x] == pytest.approx(1 - total @ skin / (np.linalg.norm(total) or 1) + 0.001)


def test_the_face_colour_is_the_tint_and_grey_faces_have_none(tmp_path):
    save_image(coloured(face(0)), tmp_path / "colour.png")
    save_image(face(1), tmp_path / "grey.png")

    assert face_colour(tmp_path) == pytest.approx(unit_colour(SKIN), abs=0.005)
    with pytest.raises(DataError, match="in colour"):
        face_colour(tmp_path / "grey.png")


@pytest.mark.parametrize("colour", [True, False])
def test_strangers_of_two_sizes_beat_the_wall_and_the_cloth(colour):
    photo = scene({(20, 30): coloured(face(50)), (150, 15): coloured(resized(face(51), (72, 84)))})

    found = find_faces(
        SMALL, photo, count=5, min_scale=0.25, max_scale=0.6, step=0.025, colour=colour, plain=True
    )

    edges = np.add([window.box for window in found], (0.0, 0, 1, 1))
    assert (overlaps(np.array([[20.0, 30, 68, 86], [150, 15, 222, 99]]), edges[:2]).max(axis=1) > 0.7).all()
    np.testing.assert_array_equal(overlaps(edges, edges), np.eye(5))


def test_colour_prefers_skin_to_a_blue_face():
    photo = scene({(20, 30): coloured(FACES[0], (0.5, 0.8, 1)), (150, 30): coloured(face(51))})

    assert find_faces(SMALL, photo)[0].box[0] > 130
    assert find_faces(SMALL, photo, colour=(0.5, 0.8, 1))[0].box[0] < 40


@pytest.mark.parametrize(("name", "nose"), [("astronaut", (0.44, 0.25)), ("grace_hopper", (0.52, 0.36))])
def test_the_face_of_an_ordinary_portrait_is_found(name, nose):
    photo = load_image(demo_photos().portrait.with_name(f"{name}.jpg"))
    x, y = np.multiply(nose, photo.shape[1::-1])

    x0, y0, x1, y1 = find_faces(SMALL, photo)[0].box

    assert x0 + 20 < x < x1 - 20
    assert y0 + 20 < y < y1 - 10


def test_a_blank_photo_has_only_terrible_windows():
    [found] = find_faces(SMALL, np.full((80, 80), 200, np.uint8))

    assert 100 < found.error < np.inf


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"max_scale": 0.05}, "cannot hold"),
        ({"min_scale": 2, "max_scale": 1}, "above the largest"),
        ({"step": 0}, "above 0"),
        ({"step": 1e-6}, "500 scales"),
        ({"max_scale": 1000}, "megapixels"),
        ({"colour": (0, 0, 0)}, "three numbers"),
    ],
)
def test_impossible_searches_are_explained(options, cause):
    with pytest.raises(ArffToolsError, match=cause):
        find_faces(SMALL, scene({}), **options)
