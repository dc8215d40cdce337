from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from arfftools import DataError
from arfftools.vision import images
from arfftools.vision.images import as_rgb, is_colour, load_grey, load_image, to_grey
from arfftools.vision.listing import find_images, output_stems

RGB = np.random.default_rng(0).integers(0, 256, (6, 9, 3), dtype=np.uint8)


@pytest.mark.parametrize("kind", ["PNG", "PPM", "TGA", "BMP", "GIF", "TIFF"])
def test_the_content_decides_the_format_whatever_the_name(tmp_path, kind):
    Image.fromarray(RGB).save(path := tmp_path / "фото 顔.jpg", kind)
    np.testing.assert_array_equal(load_image(path), RGB)
    np.testing.assert_array_equal(load_grey(path), to_grey(RGB))


@pytest.mark.parametrize("ending", ["png", "pgm", "tif"])
def test_sixteen_bits_are_scaled_not_clipped(tmp_path, ending):
    Image.fromarray(RGB[..., 0].astype(np.uint16) * 257).save(path := tmp_path / f"deep.{ending}")
    np.testing.assert_array_equal(load_image(path), RGB[..., [0, 0, 0]])


@pytest.mark.parametrize("ending", ["png", "tif"])
def test_exif_rotation_is_applied_once(tmp_path, ending):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(RGB)).save(path := tmp_path / f"turned.{ending}", exif=exif)
    np.testing.assert_array_equal(load_image(path), RGB)


def test_hidden_pixels_are_background_unless_the_alpha_is_unused(tmp_path):
    rgba = np.dstack([RGB, np.zeros((6, 9), np.uint8)])
    Image.fromarray(rgba).save(path := tmp_path / "alpha.tga")
    np.testing.assert_array_equal(load_image(path), RGB)
    rgba[1:, :, 3] = 200
    Image.fromarray(rgba).save(path)
    np.testing.assert_array_equal(load_image(path), np.vstack([np.full((1, 9, 3), 255), RGB[1:]]))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "PPM", "TGA", "BMP", "GIF", "TIFF"])
def test_a_truncated_image_is_an_error_that_names_it(tmp_path, kind):
    Image.fromarray(np.tile(RGB, (20, 20, 1))).save(path := tmp_path / "cut.img", kind)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(DataError, match=r"cut\.img"):
        load_image(path)


@pytest.mark.parametrize("side", [11_000, 60_000])
def test_too_many_pixels_are_refused_from_the_header(tmp_path, side):
    assert side * side > images.MAX_PIXELS
    (path := tmp_path / "huge.pgm").write_bytes(b"P5 %d %d 255\n" % (side, side))
    with pytest.raises(DataError, match="megapixels"):
        load_image(path)


def test_arrays_of_any_usual_type_become_the_same_rgb():
    for array in (RGB / 255, RGB.astype(float), RGB.astype(np.int64), np.dstack([RGB, RGB[..., 0]])):
        np.testing.assert_array_equal(as_rgb(array), RGB)
    assert is_colour(RGB)
    assert not is_colour(as_rgb(RGB[..., 0]))
    with pytest.raises(DataError, match="shape"):
        as_rgb(np.zeros(5))


def test_folders_and_list_files_name_the_same_images(tmp_path):
    (folder := tmp_path / "faces").mkdir()
    for name in ("10.PNG", "2.tga", "._2.tga", "notes.md"):
        (folder / name).touch()
    (folder / "list.txt").write_text('faces\\2.tga\r\n\r\n"10.PNG"\r\n', encoding="utf-8-sig")
    assert find_images(folder) == find_images(folder / "list.txt") == [folder / "2.tga", folder / "10.PNG"]
    (folder / "list.txt").write_text("2.tga\n3.tga")
    with pytest.raises(DataError, match=r"list\.txt:2"):
        find_images(folder / "list.txt")


def test_outputs_never_share_a_name():
    paths = map(Path, ["a/x.jpg", "a/x.png", "s1/1.pgm", "s2/1.pgm", "a/y.jpg", "p/q/z.jpg", "r/q/Z.jpg"])
    stems = output_stems(list(paths))
    assert stems[:5] == ["x_jpg", "x_png", "s1_1", "s2_1", "y"]
    assert len({stem.casefold() for stem in stems}) == 7


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"restart_marker_rows": 1}])
def test_a_jpeg_may_lack_its_last_bytes_but_not_part_of_its_picture(tmp_path, options):
    noise = np.random.default_rng(0).integers(0, 256, (96, 64, 3), dtype=np.uint8)
    Image.fromarray(noise).save(path := tmp_path / "photo.jpg", **options)
    content, whole = path.read_bytes(), load_image(path)

    for lost in (1, 2, 3, 10):
        path.write_bytes(content[:-lost])
        np.testing.assert_array_equal(load_image(path)[:79], whole[:79])
    for kept in range(0, len(content) // 2, 7):
        path.write_bytes(content[:kept])
        with pytest.raises(DataError):
            load_image(path)
