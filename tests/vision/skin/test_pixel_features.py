import colorsys

import numpy as np
import pytest
from PIL import Image

from arfftools.core.errors import Note, UsageError
from arfftools.formats.files import read
from arfftools.vision.pixel_features import feature_names, pixel_features
from arfftools.vision.pixel_samples import extract_pixels
from arfftools_native.image.pixel_features import FEATURES, without_repeats


def test_colour_features_match_their_definitions(both_jit_modes):
    rng = np.random.default_rng(0)
    colours = np.vstack([rng.integers(0, 256, (400, 3)), rng.choice([0, 1, 254, 255], (200, 3))])
    expected = [
        [
            *colour,
            *(colour / colour.sum() if colour.any() else [1 / 3] * 3),
            *colorsys.rgb_to_hsv(*colour / 255),
        ]
        for colour in colours
    ]
    found = pixel_features(colours[None].astype(np.uint8))[0]
    np.testing.assert_allclose(found[:, :9], expected, rtol=0, atol=5.01e-7)


@pytest.mark.parametrize("shape", [(20, 31), (1, 1), (2, 9)])
@pytest.mark.parametrize("threshold", [0, 100, 120.5])
def test_texture_counts_sobel_edges_with_reflected_borders(shape, threshold):
    grey = np.random.default_rng(1).choice([0, 25, 50, 75], shape)  # These often give exactly 100.
    windows = np.lib.stride_tricks.sliding_window_view
    around, sobel = windows(np.pad(grey, 1, "symmetric"), (3, 3)), np.outer([1, 2, 1], [-1, 0, 1])
    edges = np.hypot((around * sobel).sum(axis=(2, 3)), (around * sobel.T).sum(axis=(2, 3))) > threshold
    expected = windows(np.pad(edges, 2, "symmetric"), (5, 5)).sum(axis=(2, 3))

    found = pixel_features(grey.astype(np.uint8), features="T", edge_threshold=threshold)
    np.testing.assert_array_equal(found[..., 0], expected)


def test_codes_without_repeats_rebuild_the_codes(both_jit_modes):
    codes = np.random.default_rng(2).integers(0, 26 << 24, 3000, dtype=np.int32).repeat(3)
    np.random.default_rng(3).shuffle(codes)
    kept, positions = without_repeats(codes)
    assert len(kept) < 3300
    np.testing.assert_array_equal(kept[positions], codes)


def test_feature_names_keep_order_and_letter_case():
    assert feature_names("g, R,r") == ("g", "R", "r")
    assert feature_names("all") == FEATURES
    with pytest.raises(UsageError, match="no pixel feature 'h'"):
        feature_names("h,s")


@pytest.fixture
def numbered(tmp_path):
    """Photos of 1,000 and 3,000 pixels. R and G give a pixel's place, B its photo. The top fifth is skin."""
    for folder in ("photos", "masks"):
        (tmp_path / folder).mkdir()
    for number, width in enumerate([20, 60]):
        y, x = np.mgrid[:50, :width].astype(np.uint8)
        Image.fromarray(np.dstack([y, x, np.full_like(x, number)])).save(tmp_path / f"photos/{number}.png")
        Image.fromarray(y < 10).save(tmp_path / f"masks/{number}.png")
    return tmp_path / "photos", tmp_path / "masks"


def test_pixels_are_drawn_once_each_from_all_photos_with_their_own_class(numbered):
    table = extract_pixels(*numbered, skin=600, other=2000)
    assert len(np.unique(table.to_numpy(), axis=0)) == 2600
    np.testing.assert_array_equal(table.class_values(), table.column("R") < 10)
    assert table.class_values().sum() == 600
    assert table.column("B").mean() == pytest.approx(0.75, abs=0.03)


def test_the_seed_alone_decides_the_draw(numbered, monkeypatch):
    def draw(seed):
        return extract_pixels(*numbered, skin=50, other=50, seed=seed).to_numpy()

    first = draw(1)
    monkeypatch.setenv("ARFFTOOLS_THREADS", "1")
    np.testing.assert_array_equal(draw(1), first)
    assert not np.array_equal(draw(2), first)


def test_too_few_pixels_are_all_taken_with_a_note(numbered):
    with pytest.warns(Note, match="only 800 skin pixels"):
        assert len(extract_pixels(*numbered, other=10)) == 810


def test_the_command_writes_the_chosen_features(cli, numbered, tmp_path):
    photos, masks = numbered
    target = tmp_path / "out.arff"
    assert cli("extract", "pixels", photos, "--masks", masks, "-o", target, "--features", "r,g").code == 0
    table = read(target)
    assert (table.names, table.class_attribute.labels) == (["r", "g", "C"], ("0", "1"))
    np.testing.assert_array_equal(table.to_numpy(), extract_pixels(*numbered, features="r,g").to_numpy())
