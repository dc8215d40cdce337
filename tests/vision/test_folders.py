from pathlib import Path

import numpy as np
import pytest

from arfftools.core.errors import DataError, Note
from arfftools.vision.batch import Batch
from arfftools.vision.images import save_image
from arfftools.vision.listing import find_images
from arfftools.vision.pairing import pair_masks

PHOTO = np.random.default_rng(1).integers(256, size=(40, 40, 3), dtype=np.uint8)
MASK = np.tri(40, dtype=np.uint8) * 255


@pytest.fixture(autouse=True)
def _photo(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_image(PHOTO, "in/p.png")


@pytest.mark.parametrize("command", ["skin detect", "segment", "faces detect"])
def test_a_second_run_into_the_photos_folder_writes_the_same_files(cli, command):
    save_image(MASK, "in/masks/q.png")
    first = cli(*command.split(), "in", "-o", "in")
    written = set(Path("in").iterdir())

    second = cli(*command.split(), "in", "-o", "in")

    assert (second.code, second.stdout, set(Path("in").iterdir())) == (0, first.stdout, written)
    assert "q.png" not in first.stdout
    assert "folder of masks" in first.stderr
    assert second.stderr.count("like arfftools' outputs") == 1


def test_outputs_are_listed_where_they_are_plainly_meant():
    for name in ("in/p.face1.png", "in/party.face1.png", "out/p.mean.png"):
        save_image(PHOTO, name)

    assert [path.name for path in find_images(["in", "out"])] == ["p.png", "party.face1.png", "p.mean.png"]


def test_detected_masks_pair_unless_there_is_a_mask_of_ones_own():
    for name in ("mask", "overlay", "labels"):
        save_image(MASK, f"in/out/p.{name}.png")
    assert [pair.mask.name for pair in pair_masks("in", "in")] == ["p.mask.png"]

    save_image(MASK, "in/P_mask.png")
    assert [pair.mask.name for pair in pair_masks("in", "in")] == ["P_mask.png"]

    save_image(MASK, "in/more/P_mask.png")
    with pytest.raises(DataError, match=r"more.P_mask"):
        pair_masks("in", "in")


def test_a_mask_of_ones_own_is_not_overwritten(cli):
    save_image(MASK, "in/p.mask.png")

    assert "replace your own mask" in cli("skin", "detect", "in", "-o", "in").stderr


@pytest.mark.parametrize(
    "command",
    ["segment", "skin detect", "faces detect", "faces eigen", "study skin-pixels --masks in -T in"],
)
def test_a_file_is_refused_as_the_output_folder(cli, command):
    Path("data.arff").touch()

    outcome = cli(*command.split(), "in", "-o", "data.arff")

    assert (outcome.code, "a folder is needed" in outcome.stderr) == (2, True)


def test_each_failure_keeps_its_own_hint():
    errors = {Path(name): DataError("bad", where=name, hint=f"mend {name}") for name in "ab"}

    with pytest.raises(DataError, match=r"a: bad \(mend a\)\n  b: bad \(mend b\)$"):
        Batch({}, errors).raise_failures()


def test_a_grey_example_is_noted_and_no_pixels_are_refused(cli):
    save_image(PHOTO[..., 0], "in/p.png")
    save_image(MASK, "gt/p.png")

    with pytest.warns(Note, match="no colour"):
        pair_masks("in", "gt")[0].load_example()
    assert (
        cli("extract", "pixels", "in", "--masks", "gt", "-o", "a.arff", "--skin", 0, "--other", 0).code == 2
    )
