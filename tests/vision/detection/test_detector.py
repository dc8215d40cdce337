from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from arfftools.core.errors import DataError, UsageError
from arfftools.evaluation.boxes import evaluate_boxes
from arfftools.studies.detection.evaluate import evaluate_detector
from arfftools.vision.detection import template
from arfftools.vision.detection.detector import Detector, default_detector, load_detector
from arfftools.vision.detection.recipe import Recipe
from arfftools.vision.detection.training import train_detector
from arfftools.vision.detection.window import Window
from arfftools.vision.images import load_grey, load_image
from arfftools_datasets.demo_photos import demo_photos

SMALL = Recipe(window=Window(width=24, height=24), random_negatives=400, epochs=20)


@pytest.fixture(scope="module")
def trained(signs):
    return train_detector(signs.crops, signs.scenes, SMALL, photos=signs.photos)


def assert_finds_the_signs(detector, signs, threshold=0.0):
    found = [detector.detect(signs.photos / name, threshold=threshold) for name in signs.boxes]
    scored = evaluate_boxes(found, [[box] for box in signs.boxes.values()], overlap=0.6)
    assert scored.is_hit.tolist() == [True, True]


def test_a_trained_detector_finds_another_object_at_any_size_and_nothing_else(trained, signs):
    assert_finds_the_signs(trained, signs)


def test_a_plain_template_with_an_oblong_window_does_too(signs):
    recipe = replace(SMALL, window=Window(width=24, height=30, cell_size=3, orientations=6), epochs=0)

    assert_finds_the_signs(train_detector(signs.crops, signs.scenes, recipe), signs)


def test_training_gives_the_same_file_at_any_thread_count(signs, tmp_path, monkeypatch):
    for threads in "13":
        monkeypatch.setenv("ARFFTOOLS_THREADS", threads)
        train_detector(signs.crops, signs.scenes, replace(SMALL, epochs=1)).save(tmp_path / threads)

    assert (tmp_path / "1").read_bytes() == (tmp_path / "3").read_bytes()


def test_saving_changes_no_detection(trained, signs, tmp_path):
    trained.save(tmp_path / "signs.model")
    photo = signs.photos / "near.png"

    assert load_detector(tmp_path / "signs.model").detect(photo, threshold=-2) == trained.detect(
        photo, threshold=-2
    )


def test_a_version_1_file_still_opens(signs):
    assert_finds_the_signs(load_detector(Path(__file__).with_name("signs-v1.model")), signs)


def test_a_version_2_file_still_opens_with_all_its_stages(signs):
    """It was trained on the drawn signs, with narrow networks."""
    detector = load_detector(Path(__file__).with_name("signs-v2.model"))
    assert (len(detector.tilted), detector.judge is None) == (2, False)
    assert_finds_the_signs(detector, signs)
    assert detector.detect(signs.photos / "near.png", threshold=0)[0].score == pytest.approx(0.849, abs=0.02)


def test_a_file_whose_arrays_do_not_fit_is_refused(trained, tmp_path):
    wrong_template = replace(trained.template, weights=trained.template.weights[1:])
    wrong_network = replace(trained.verifier, layers=trained.verifier.layers[1:])
    for broken in (Detector(wrong_template), replace(trained, verifier=wrong_network)):
        broken.save(tmp_path / "broken.model")
        with pytest.raises(DataError, match="damaged"):
            load_detector(tmp_path / "broken.model")


def test_bands_do_not_change_what_is_found(trained, signs, monkeypatch):
    plain, photo = Detector(trained.template), load_grey(signs.photos / "near.png")
    whole = plain.detect(photo, threshold=-9)
    monkeypatch.setattr(template, "_BAND_ROWS", 2)

    banded = plain.detect(photo, threshold=-9)

    assert [found.box for found in banded] == [found.box for found in whole]
    assert [found.score for found in banded] == pytest.approx([found.score for found in whole], abs=2e-4)


def test_smallest_and_largest_limit_the_search(trained, signs):
    near, far = signs.photos / "near.png", signs.photos / "far.png"

    assert [len(trained.detect(photo, smallest=70)) for photo in (near, far)] == [1, 0]
    assert [len(trained.detect(photo, largest=40)) for photo in (near, far)] == [0, 1]


@pytest.mark.parametrize(
    "options", [{"smallest": 1}, {"smallest": np.nan}, {"largest": 5}, {"threshold": np.nan}]
)
def test_senseless_limits_are_refused(options):
    with pytest.raises(UsageError):
        default_detector().detect(np.zeros((50, 50), np.uint8), **options)


@pytest.mark.parametrize("shape", [(1, 1), (35, 400), (400, 35, 3)])
def test_an_image_smaller_than_the_window_gives_nothing(shape):
    noise = np.random.default_rng(0).integers(0, 256, shape, np.uint8)

    assert default_detector().detect(noise, threshold=-np.inf) == []


@pytest.mark.parametrize("spread", [0, 255])
def test_blank_and_noisy_images_hold_no_face(spread):
    image = np.random.default_rng(0).integers(0, spread, (200, 300), np.uint8, endpoint=True)

    assert default_detector().detect(image) == []


def test_the_shipped_model_finds_the_portraits_face_in_colour_and_in_grey():
    path = demo_photos().portrait

    found = default_detector().detect(load_image(path))

    assert len(found) == 1
    assert default_detector().detect(load_grey(path)) == found


def centre(box):
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


@pytest.mark.parametrize("degrees", [-50, -45, -25, 25, 45, 50])
@pytest.mark.parametrize("name", ["astronaut", "grace_hopper"])
def test_a_tilted_head_is_found_once(name, degrees):
    grey = load_grey(demo_photos().portraits / f"{name}.jpg")
    middle = centre(default_detector().detect(grey)[0].box)
    tilted = np.asarray(Image.fromarray(grey).rotate(degrees, Image.Resampling.BILINEAR, center=middle))

    (found,) = default_detector().detect(tilted, smallest=48)

    assert centre(found.box) == pytest.approx(middle, abs=20)


@pytest.mark.parametrize("turns", range(4))
def test_sideways_finds_the_same_face_whichever_way_the_photo_lies(turns):
    grey = load_grey(demo_photos().portrait)[:300, :420]
    (upright,) = default_detector().detect(grey, smallest=48)
    inside = np.zeros(grey.shape, bool)
    inside[upright.box[1] : upright.box[3] + 1, upright.box[0] : upright.box[2] + 1] = True
    rows, columns = np.nonzero(np.rot90(inside, turns))

    (found,) = default_detector().detect(np.rot90(grey, turns), smallest=48, sideways=True)

    assert found.box == (columns.min(), rows.min(), columns.max(), rows.max())


def test_the_shipped_model_is_accurate_and_clean_on_news_photos(public_data):
    figures = evaluate_detector(public_data / "faces/fddb").results

    assert figures["average_precision"] >= 0.93
    assert figures["false_positives"] <= 5
