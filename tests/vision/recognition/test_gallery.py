import numpy as np
import pytest

from arfftools.core.errors import DataError, Note
from arfftools.vision.images import save_image
from arfftools.vision.recognition.gallery import load_gallery, load_probes, load_split
from tests.vision.recognition.drawn_faces import face, gallery


def write(root, *names):
    for number, name in enumerate(names):
        save_image(face(number)[number:], root / name)


@pytest.mark.parametrize(
    ("files", "sources", "enrolled", "expected"),
    [
        (["g/ann/1.png", "g/ann/2.pgm", "g/bo/1.tga"], ["g"], [], ["ann", "ann", "bo"]),
        (["g/ann.png", "g/bo.jpg"], ["g"], [], ["ann", "bo"]),
        (["g/ann/1.png", "g/ann/2.png"], ["g"], [], ["ann", "ann"]),
        (["g/ann/1.png", "g/bo.png"], ["g"], [], ["ann", "bo"]),
        (["g/ann/1.png", "g/bo/1.png"], ["g/ann", "g/bo"], [], ["ann", "bo"]),
        (["g/Zoe\u0308.png"], ["g"], [], ["Zo\u00eb"]),
        (["ann/beach.png"], ["ann"], ["ann"], ["ann"]),
        (["cy/1.png", "cy/2.png"], ["cy"], ["ann", "ann"], ["cy", "cy"]),
        (["more/03.png", "more/04.png"], ["more"], ["01", "01", "02"], ["03", "04"]),
        (["more/03.png", "more/04.png"], ["more"], ["01", "01"], ["03", "04"]),
        (["dave/beach.png", "dave/party.png"], ["dave"], ["ann", "ann"], ["dave", "dave"]),
        (["new/cy.png", "new/di.png"], ["new"], ["ann", "bo"], ["cy", "di"]),
        (["new/cy.png"], ["new/cy.png"], ["ann", "ann"], ["cy"]),
        (["erin/IMG_2041.jpg", "erin/IMG_2042.jpg"], ["erin"], [], ["erin", "erin"]),
        (["g/person1.jpg", "g/s1.pgm"], ["g"], [], ["person1", "s1"]),
    ],
)
def test_the_layout_gives_the_names(tmp_path, files, sources, enrolled, expected):
    write(tmp_path, *files)

    assert load_gallery([tmp_path / source for source in sources], enrolled=enrolled).names == expected


def test_a_list_with_backslashes_is_read_from_its_parent_folder(tmp_path):
    write(tmp_path, "crops/01.tga", "crops/02.tga")
    (tmp_path / "crops/list.txt").write_bytes(b"crops\\01.tga\r\ncrops/02.tga\r\n")

    loaded = load_gallery(tmp_path / "crops/list.txt")

    assert loaded.names == ["01", "02"]
    np.testing.assert_array_equal(loaded.faces[1], face(1)[1:])


def test_probes_take_enrolled_names_and_need_at_least_one(tmp_path):
    write(tmp_path, "t/ann/1.png", "t/day2/bo.png", "t/stranger/1.png")

    assert load_probes(tmp_path / "t", ["ann", "bo"]).names == ["ann", "bo", "stranger"]
    with pytest.raises(DataError, match="none of the test faces"):
        load_probes(tmp_path / "t", ["cy"])


def test_a_split_takes_each_persons_first_photos():
    train, test = load_split(gallery(range(2), range(3)))

    assert (train.names, test.names) == (["p0", "p0", "p1", "p1"], ["p0", "p1"])
    with pytest.raises(DataError, match="left over"):
        load_split(gallery(range(2), [0]))


def test_enrolled_photos_are_never_tested():
    with pytest.warns(Note, match="2 test face"):
        _, test = load_split(gallery(range(2), [0]), gallery(range(2), [0, 1]))

    assert len(test) == 2


def test_several_people_from_one_folder_get_a_note(tmp_path):
    write(tmp_path, "beach.png", "party.png")

    with pytest.warns(Note, match="--name NAME"):
        load_gallery(tmp_path)
