from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from arfftools.core.errors import DataError, UsageError
from arfftools.formats.files import read
from arfftools.vision.centroid_features import extract_centroids
from arfftools.vision.images import load_image
from arfftools.vision.pixel_features import pixel_features
from arfftools.vision.skin.saved import load_skin_model
from arfftools.vision.skin.scoring import SkinScore, mean_percentages
from arfftools.vision.skin.training import train_skin
from arfftools_datasets.demo_photos import demo_photos

DEMO = demo_photos()
FEW = {"skin": 1000, "other": 1000}
TAN, BLUE = (200, 140, 110), (20, 60, 200)


@pytest.fixture
def two_colours(tmp_path):
    """Two photos, tan on the left and blue on the right. Masks mark three quarters of the tan."""
    rgb = np.array([[TAN] * 8 + [BLUE] * 8] * 4, dtype=np.uint8)
    for name in ("a", "b"):
        Image.fromarray(rgb).save(tmp_path / f"{name}.png")
        Image.fromarray(np.tile(np.arange(16) < 6, (4, 1))).save(tmp_path / f"{name}_mask.png")
    return tmp_path


def test_centroids_hold_mean_shares_and_the_majority_class(two_colours):
    found = extract_centroids(two_colours, two_colours)
    rows = sorted(zip(found.table.to_numpy().tolist(), found.skin_pixels, found.other_pixels, strict=True))
    assert rows[0] == (pytest.approx([20 / 280, 60 / 280, 0], abs=1e-6), 0, 32)
    assert rows[-1] == (pytest.approx([200 / 450, 140 / 450, 1], abs=1e-6), 24, 8)
    assert [photo.name for photo in found.photos] == ["a.png", "a.png", "b.png", "b.png"]


def test_centroid_files_trace_rows_to_photos_without_a_feature(cli, two_colours):
    target = two_colours / "out.arff"
    assert cli("extract", "centroids", two_colours, "--masks", two_colours, "-o", target).code == 0
    assert read(target).names == ["r", "g", "C"]
    assert f"rows 3-4: {(two_colours / 'b.png').as_posix()}" in target.read_text(encoding="utf-8")


@pytest.mark.parametrize("features", ["all", "T,r"])
def test_a_pixel_model_gives_each_pixel_its_classifiers_answer(features):
    model = train_skin(DEMO.train, DEMO.train_masks, features=features, edge_threshold=60, **FEW)
    values = pixel_features(DEMO.portrait, features=features, edge_threshold=60).reshape(512 * 512, -1)
    table = model.classifier.header.replace(values=np.pad(values, ((0, 0), (0, 1))), weights=None)
    np.testing.assert_array_equal(model.mask(DEMO.portrait).ravel(), model.classifier.predict(table) == 1)


@pytest.mark.parametrize(
    "settings",
    [
        {"method": "pixels", "edge_threshold": 30, **FEW},
        {"scheme": "J48", "engine": "weka", "features": "H,S", **FEW},
        {"k": 6, "space": "lab", "seed": 3},
        {"method": "clusters", "scheme": "RandomTree"},
    ],
)
def test_a_saved_model_finds_the_same_skin(tmp_path, settings):
    model = train_skin(DEMO.train, DEMO.train_masks, **settings)
    model.save(tmp_path / "skin.model")
    photo = load_image(DEMO.train / "grace_hopper_left.jpg")
    assert 0.05 < model.mask(photo).mean() < 0.4
    np.testing.assert_array_equal(load_skin_model(tmp_path / "skin.model").mask(photo), model.mask(photo))


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("method", ["pixels", "clusters"])
def test_files_of_each_version_still_load(method, version):
    model = load_skin_model(Path(__file__).with_name(f"{method}-v{version}.model"))
    assert model.mask(np.array([[TAN, BLUE]], dtype=np.uint8)).tolist() == [[True, False]]


@pytest.mark.parametrize("settings", [{"method": "boosted", "scheme": "J48"}, {"k": 4, "features": "r,g"}])
def test_a_setting_that_the_method_lacks_is_refused(settings):
    with pytest.raises(UsageError, match="has no setting"):
        train_skin(DEMO.train, DEMO.train_masks, **settings)


@pytest.mark.parametrize("method", ["pixels", "clusters"])
def test_photos_without_skin_teach_nothing(method):
    with pytest.raises(DataError, match="nothing to learn"):
        train_skin(DEMO.train / "rocket_left.jpg", DEMO.train_masks, method=method)


def test_scores_count_pixels_and_average_over_the_photos_that_have_the_class():
    score = SkinScore.of(np.array([1, 1, 1, 0, 1, 0], dtype=bool), np.array([1, 1, 1, 1, 0, 0], dtype=bool))
    assert (score, score.f1, score.percentages) == (SkinScore(3, 1, 1, 1), 0.75, [75, 25, 50, 50])
    assert mean_percentages([score, SkinScore(0, 0, 10, 90)]) == [75, 25, 30, 70]
    assert SkinScore.pooled([score, score]) == SkinScore(6, 2, 2, 2)
