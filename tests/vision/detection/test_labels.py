import pytest

from arfftools.core.errors import DataError, Note, UsageError
from arfftools.vision.detection.labels import read_labelled


@pytest.fixture
def read(tmp_path):
    for name in ("my photo.jpg", "empty.jpg", "a/twin.png", "b/twin.png"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()

    def boxes_by_name(text):
        (tmp_path / "labels.csv").write_text(text, encoding="utf-8")
        boxes = read_labelled(tmp_path, tmp_path / "labels.csv").boxes
        return {path.relative_to(tmp_path).as_posix(): found for path, found in boxes.items() if found}

    return boxes_by_name


@pytest.mark.parametrize(
    "text",
    [
        "my photo.jpg 1 2 30 40",
        '\ufeffFaces 2026\nname,x0,y0,x1,y1\r\n\r\n"My Photo.JPG",1,2,30,40\r\n,,,,\r\n',
        "# boxes\nimages\\my photo.jpg;1.0;2.2;29.8;40",
        "my photo\t1\t2\t30\t40\n",
    ],
)
def test_labels_are_read_however_they_were_saved(read, text):
    assert read(text) == {"my photo.jpg": [(0, 1, 29, 39)]}


def test_a_folder_tells_namesakes_apart(read):
    assert list(read("b/twin.png 1 1 9 9")) == ["b/twin.png"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("twin.png 1 1 9 9", "could be"),
        ("empty.jpg 1 1 9 9\nempty.jpg 1 1 9", r"csv:2: this is not a name"),
        ("empty.jpg 1 1 9", "csv:1"),
        ("empty.jpg 20 20 9 9", "ends before"),
        ("other.jpg 1 1 9 9", "none of these"),
    ],
)
def test_bad_labels_are_named(read, text, message):
    with pytest.raises(DataError, match=message):
        read(text)


def test_labels_for_images_not_given_are_mentioned(read):
    with pytest.warns(Note, match="other.jpg"):
        read("empty.jpg 1 1 9 9\nother.jpg 1 1 9 9")


def test_missing_labels_point_to_the_option(tmp_path):
    (tmp_path / "photo.jpg").touch()
    with pytest.raises(UsageError, match="--labels"):
        read_labelled(tmp_path)
