import json
import shutil
import sys

import numpy as np
import pytest
from PIL import Image

from arfftools.core.errors import SetupError
from arfftools.studies.skin.evaluation import evaluate_skin
from arfftools.vision.images import load_image
from arfftools.vision.masks import load_mask
from arfftools.vision.pairing import pair_masks
from arfftools.vision.skin.boosted.booster import fit_forest, new_booster
from arfftools.vision.skin.boosted.features import plane_count
from arfftools.vision.skin.boosted.model import Stage
from arfftools.vision.skin.boosted.training import train_boosted
from arfftools.vision.skin.saved import load_skin_model
from arfftools.vision.skin.scoring import SkinScore
from arfftools.vision.skin.training import train_skin
from arfftools_datasets.demo_photos import demo_photos
from arfftools_native.image.edge_aware import path_costs, region_sums
from arfftools_native.image.upsample import upsampled_signs
from arfftools_native.trees.boosted_sum import summed

DEMO = demo_photos()


def portrait(name="grace_hopper"):
    return load_image(DEMO.portraits / f"{name}.jpg"), load_mask(DEMO.portrait_masks / f"{name}.png")


def test_region_sums_weigh_each_pixel_by_the_links_on_the_way_to_it():
    plane, down, across = np.random.default_rng(0).random((3, 5, 6), dtype=np.float32)
    expected = np.zeros(plane.shape)
    for y, x, v, u in np.ndindex(*plane.shape, *plane.shape):
        rows, columns = slice(min(y, v) + 1, max(y, v) + 1), slice(min(x, u) + 1, max(x, u) + 1)
        ways = (
            down[rows, u].prod() * across[y, columns].prod()
            + across[v, columns].prod() * down[rows, x].prod()
        )
        expected[y, x] += plane[v, u] * ways / 2
    np.testing.assert_allclose(region_sums(plane, down, across), expected, rtol=1e-5)


def test_paths_go_round_a_wall():
    start, down, across = np.full((3, 3), 99), np.ones((3, 3), np.float32), np.ones((3, 3), np.float32)
    start[0, 0], across[:2, 1] = 0, 50
    assert path_costs(start, down, across).tolist() == [[0, 5, 6], [1, 4, 5], [2, 3, 4]]


def test_upsampled_outlines_follow_the_full_size_edge(both_jit_modes):
    bright = np.arange(40) < np.arange(40)[:, None] * 0.4 + 9
    large = np.dstack([bright * np.uint8(200)] * 3)
    small = np.asarray(Image.fromarray(large).reduce(4))
    np.testing.assert_array_equal(upsampled_signs(small[..., 0] / 200 - 0.5, small, large), bright)


def test_the_flat_forest_gives_scikit_learns_log_odds():
    rows = np.random.default_rng(0).normal(size=(2000, 5)).astype(np.float32)
    booster = new_booster(1).set_params(max_iter=20)
    forest = fit_forest(booster, rows, rows[:, 0] * rows[:, 1] > 0.3)
    np.testing.assert_allclose(summed(forest, rows), booster.decision_function(rows), atol=1e-5)


@pytest.mark.parametrize("faces", [0, 2])
@pytest.mark.parametrize("guess", [None, np.zeros((5, 5), np.float32)])
def test_features_are_finite_and_as_many_as_files_are_checked_against(faces, guess):
    planes = Stage(np.zeros((50, 50, 3), np.uint8), 900).planes(np.full((faces, 3), 0.001), guess)
    assert len(planes) == plane_count(faces=faces > 0, guess=guess is not None)
    assert np.isfinite(planes).all()


@pytest.mark.parametrize(
    ("name", "view", "least_f1"),
    [
        ("astronaut", np.s_[:], 0.9),
        ("grace_hopper", np.s_[:], 0.88),
        ("astronaut", np.s_[80:180, 180:270], 0.9),
        ("grace_hopper", np.s_[::-1], 0.6),
    ],
    ids=["astronaut", "hopper", "close-up", "no upright face"],
)
def test_the_shipped_model_finds_skin_in_photos_that_it_never_saw(name, view, least_f1):
    rgb, truth = portrait(name)
    assert SkinScore.of(load_skin_model().mask(rgb[view]), truth[view]).f1 > least_f1


@pytest.mark.parametrize("shape", [(1, 1), (1, 500), (3000, 2), (40, 40)])
def test_blue_of_any_shape_is_not_skin(shape):
    found = load_skin_model().mask(np.full((*shape, 3), (30, 60, 200), dtype=np.uint8))
    assert found.shape == shape
    assert not found.any()


def test_the_shipped_model_reaches_its_target_on_the_public_test_photos(public_data):
    test = public_data / "skin" / "test"
    assert evaluate_skin(test / "images", test / "masks").results["f1"] >= 0.87


def test_training_learns_its_photos_and_survives_saving(tmp_path):
    model = train_boosted(pair_masks(DEMO.portraits, DEMO.portrait_masks), copies=4)
    model.save(tmp_path / "skin.model")
    rgb, truth = portrait()
    assert SkinScore.of(model.mask(rgb), truth).f1 > 0.8
    np.testing.assert_array_equal(load_skin_model(tmp_path / "skin.model").mask(rgb), model.mask(rgb))


def test_only_training_needs_scikit_learn(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn.ensemble", None)
    assert load_skin_model().mask(DEMO.portrait).any()
    with pytest.raises(SetupError, match=r"\[sklearn\]"):
        train_skin(DEMO.portraits, DEMO.portrait_masks)


def test_detect_writes_a_mask_and_an_overlay_and_names_a_bad_photo(cli, tmp_path):
    (tmp_path / "broken.jpg").write_text("not a photo")
    outcome = cli("skin", "detect", tmp_path / "broken.jpg", DEMO.portrait, "-o", tmp_path / "out", "--json")
    assert outcome.code == 1
    assert "broken.jpg" in outcome.stderr
    mask = np.asarray(Image.open(tmp_path / "out/astronaut.mask.png"))
    changed = (load_image(tmp_path / "out/astronaut.overlay.png") != load_image(DEMO.portrait)).any(axis=2)
    np.testing.assert_array_equal(mask, changed * 255)
    assert json.loads(outcome.stdout)[0]["skin_share"] == changed.mean()


def test_detect_never_replaces_an_input(cli, tmp_path):
    photos = [shutil.copy(DEMO.portrait, tmp_path / name) for name in ("a.jpg", "a.mask.png")]
    assert cli("skin", "detect", *photos, "-o", tmp_path).code == 1
    assert photos[1].read_bytes() == DEMO.portrait.read_bytes()


def test_a_damaged_model_is_refused(cli, tmp_path):
    load_skin_model().save(tmp_path / "skin.model")
    (tmp_path / "skin.model").write_bytes((tmp_path / "skin.model").read_bytes()[:5000])
    outcome = cli("skin", "detect", DEMO.portrait, "-o", tmp_path, "-l", tmp_path / "skin.model")
    assert (outcome.code, "damaged" in outcome.stderr) == (1, True)
