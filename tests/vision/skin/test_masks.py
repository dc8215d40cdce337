import numpy as np
import pytest
from PIL import Image

from arfftools.core.errors import DataError, Note
from arfftools.vision.masks import load_mask
from arfftools.vision.pairing import pair_masks

SKIN = np.zeros((32, 48), dtype=bool)
SKIN[5:21, 11:30] = True
WHITE = SKIN * np.uint8(255)
BLANK = np.zeros_like(WHITE)


def palette_mask():
    image = Image.fromarray(SKIN.astype(np.uint8))
    image.putpalette([0, 0, 0, 128, 0, 0])
    return image


MASKS = {
    "0-255.png": Image.fromarray(WHITE),
    "0-1.png": Image.fromarray(SKIN.astype(np.uint8)),
    "one-bit.bmp": Image.fromarray(SKIN),
    "lossy.jpg": Image.fromarray(WHITE).convert("RGB"),
    "deep.png": Image.fromarray(SKIN * np.uint16(65535)),
    "deep-0-1.tif": Image.fromarray(SKIN.astype(np.uint16)),
    "float.tif": Image.fromarray(SKIN.astype(np.float32)),
    "palette.png": palette_mask(),
    "opaque.png": Image.fromarray(WHITE).convert("RGBA"),
    "white-on-clear.png": Image.fromarray(np.dstack([~BLANK] * 3 + [WHITE])),
    "black-on-clear.png": Image.fromarray(np.dstack([BLANK] * 3 + [WHITE])),
    "faint-on-clear.png": Image.fromarray(np.dstack([WHITE, BLANK, BLANK, WHITE // 3])),
    "unused-alpha.tga": Image.fromarray(np.dstack([WHITE] * 3 + [BLANK])),
}


@pytest.mark.parametrize("name", MASKS)
def test_masks_read_alike_however_they_were_saved(tmp_path, name):
    MASKS[name].save(tmp_path / name)
    np.testing.assert_array_equal(load_mask(tmp_path / name), SKIN)


@pytest.mark.parametrize("level", [0, 255])
def test_a_mask_may_be_all_one_class(tmp_path, level):
    Image.fromarray(BLANK + level).save(tmp_path / "mask.jpg")
    assert load_mask(tmp_path / "mask.jpg").mean() == level / 255


@pytest.mark.parametrize(
    ("levels", "complaint"),
    [
        (np.random.default_rng(0).integers(0, 256, SKIN.shape, dtype=np.uint8), "not a two-tone mask"),
        (np.where(np.eye(*SKIN.shape), 255, SKIN).astype(np.uint8), "three levels"),
        (np.where(np.eye(*SKIN.shape), 2, SKIN).astype(np.uint8), "three levels"),
    ],
)
def test_what_is_not_plainly_a_mask_is_refused(tmp_path, levels, complaint):
    Image.fromarray(levels).save(tmp_path / "mask.png")
    with pytest.raises(DataError, match=complaint):
        load_mask(tmp_path / "mask.png")


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(WHITE).save(folder / name)


def pairs(folder, photos="p", masks="m"):
    found = pair_masks(folder / photos, folder / masks)
    return {p.photo.relative_to(folder).as_posix(): p.mask.relative_to(folder).as_posix() for p in found}


@pytest.mark.parametrize(
    "expected",
    [
        {
            "p/Ann.JPG": "m/ann.png",
            "p/b.jpg": "m/B_Mask.bmp",
            "p/c.png": "m/gt-c.png",
            "p/d.jpg": "m/d.jpg.png",
        },
        {"p/1.jpg": "m/1_gt.png", "p/11.jpg": "m/11_gt.png", "p/v1.2.jpg": "m/v1.2.mask.png"},
        {"p/ski.jpg": "m/ski.png", "p/ski_mask.jpg": "m/ski_mask.png"},
        {"p/a/1.jpg": "m/a/1.png", "p/b/1.jpg": "m/b/1.png"},
        {"p/caf\u00e9.jpg": "m/cafe\u0301.png"},
    ],
)
def test_photos_pair_with_masks_by_name(tmp_path, expected):
    make(tmp_path, *expected, *expected.values())
    assert pairs(tmp_path) == expected


def test_masks_may_lie_among_the_photos_or_in_a_folder_below(tmp_path):
    make(tmp_path, "p/a.jpg", "p/a_mask.png", "q/a.jpg", "q/masks/a.png")
    assert pairs(tmp_path, "p", "p") == {"p/a.jpg": "p/a_mask.png"}
    assert pairs(tmp_path, "q", "q/masks") == {"q/a.jpg": "q/masks/a.png"}


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        (["p/a.jpg", "p/b.jpg", "p/c.jpg", "m/a.png"], r"no mask for .*p.b\.jpg, .*p.c\.jpg"),
        (["p/a.jpg", "m/a_gt.png", "m/a_mask.png"], r"any of .*m.a_gt\.png, .*m.a_mask\.png"),
        (["p/a.jpg", "p/a.png", "m/a.png"], "fits the names of both"),
    ],
)
def test_a_missing_or_doubtful_mask_is_named(tmp_path, files, complaint):
    make(tmp_path, *files)
    with pytest.raises(DataError, match=complaint):
        pairs(tmp_path)


def test_a_photo_is_never_its_own_mask(tmp_path):
    make(tmp_path, "p/a.png")
    with pytest.raises(DataError, match="no mask for"):
        pairs(tmp_path, "p", "p")


def test_a_mask_without_a_photo_is_named(tmp_path):
    make(tmp_path, "p/a.jpg", "m/a.png", "m/b.png")
    with pytest.warns(Note, match=r"b\.png"):
        pairs(tmp_path)


def test_a_size_mismatch_names_both_files_and_sizes(tmp_path):
    make(tmp_path, "p/a.jpg", "m/a.png")
    Image.fromarray(WHITE.T).save(tmp_path / "m/a.png")
    with pytest.raises(DataError, match=r"a\.jpg.*48 x 32.*a\.png is 32 x 48"):
        pair_masks(tmp_path / "p", tmp_path / "m")[0].load()
