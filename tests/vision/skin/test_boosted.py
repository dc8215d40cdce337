import itertools
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from arfftools.core.errors import UsageError
from arfftools.studies.skin.evaluation import evaluate_skin
from arfftools.vision.images import load_image
from arfftools.vision.masks import load_mask
from arfftools.vision.pairing import pair_masks
from arfftools.vision.skin.boosted.backbone import Description
from arfftools.vision.skin.boosted.features import plane_count
from arfftools.vision.skin.boosted.model import Stage
from arfftools.vision.skin.boosted.training import train_boosted
from arfftools.vision.skin.saved import load_skin_model
from arfftools.vision.skin.scoring import SkinScore
from arfftools_datasets.demo_photos import demo_photos
from arfftools_native.image.edge_aware import path_costs, region_sums
from arfftools_native.image.upsample import upsampled
from arfftools_native.trees.boosted_sum import forest_of, summed
from arfftools_native.trees.boosting import boosted_trees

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
    np.testing.assert_array_equal(upsampled(small[..., 0] / 200, small, large) > 0.5, bright)


def test_boosted_trees_approach_the_true_chances():
    random = np.random.default_rng(0)
    rows = random.integers(-3, 3, (20_000, 4)).astype(np.float32)
    chances = np.where((rows[:, 0] > 0) == (rows[:, 1] >= 0), 0.9, 0.2)
    trees = boosted_trees(rows, random.random(len(rows)) < chances, random, depth=3, rate=0.3, share=0.5)
    odds = summed(forest_of(list(itertools.islice(trees, 40))), rows)
    assert np.abs(1 / (1 + np.exp(-odds)) - chances).mean() < 0.02


@pytest.mark.parametrize("in_mirror", [False, True])
def test_the_backbone_describes_a_spot_where_it_lies(in_mirror):
    blank = np.full((96, 128, 3), 128, np.uint8)
    spotted = blank.copy()
    spotted[24:32, 96:104] = 255
    before, after = (Description(rgb, in_mirror=in_mirror).columns(12, 16)[0] for rgb in (blank, spotted))
    assert divmod(np.square(after - before).sum(axis=2).argmax(), 16) == (3, 12)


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
        ("grace_hopper", np.s_[::-1], 0.75),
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
    assert evaluate_skin(test / "images", test / "masks").results["f1"] >= 0.91


def test_training_learns_its_photos_and_survives_saving(tmp_path):
    model = train_boosted(
        pair_masks(DEMO.portraits, DEMO.portrait_masks), [DEMO.train / "cat_left.jpg"], copies=4
    )
    model.save(tmp_path / "skin.model")
    rgb, truth = portrait()
    assert SkinScore.of(model.mask(rgb), truth).f1 > 0.8
    np.testing.assert_array_equal(load_skin_model(tmp_path / "skin.model").mask(rgb), model.mask(rgb))


@pytest.mark.parametrize("photo", ["coffee_left.jpg", "cat_left.jpg"])
def test_little_wood_or_fur_is_taken_for_skin(photo):
    assert load_skin_model().mask(DEMO.train / photo).mean() < 0.05


@pytest.mark.parametrize(("version", "skin_pixels"), [(1, 7736), (2, 8644)])
def test_a_file_of_each_version_gives_the_mask_that_it_always_gave(tmp_path, version, skin_pixels):
    """That of version 2 was trained on the demo's photos, with a narrow network and few trees."""
    model = load_skin_model(Path(__file__).with_name(f"boosted-v{version}.model"))
    model.save(tmp_path / "again.model")
    for loaded in (model, load_skin_model(tmp_path / "again.model")):
        assert loaded.mask(DEMO.portrait).sum() == pytest.approx(skin_pixels, abs=20)


def test_the_probability_map_and_the_threshold_give_the_mask(cli, tmp_path):
    assert cli("skin", "detect", DEMO.portrait, "-o", tmp_path, "--probability", "--threshold", 0.9).code == 0
    chances = load_skin_model().probabilities(DEMO.portrait)
    shades, mask = (np.asarray(Image.open(tmp_path / f"astronaut.{n}.png")) for n in ("probability", "mask"))
    np.testing.assert_allclose(shades / 255, chances, atol=0.002)
    np.testing.assert_array_equal(mask > 0, chances > 0.9)
    assert 0 < np.count_nonzero(mask) < load_skin_model().mask(DEMO.portrait).sum()


@pytest.mark.parametrize("threshold", [-0.1, 50, np.nan])
def test_a_threshold_that_is_no_probability_is_refused(threshold):
    with pytest.raises(UsageError, match="from 0 to 1"):
        load_skin_model().mask(DEMO.portrait, threshold=threshold)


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
