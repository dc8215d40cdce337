from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from arfftools.core.archive import open_archive, write_archive
from arfftools.core.errors import ArffToolsError, DataError, Note
from arfftools.vision.images import load_grey, save_image
from arfftools.vision.recognition.changes import recropped, relit
from arfftools.vision.recognition.eigenfaces import Eigenfaces
from arfftools.vision.recognition.gallery import FaceGallery, load_gallery
from arfftools.vision.recognition.naming import recognize
from arfftools.vision.recognition.signatures import _signature, signatures_of
from arfftools.vision.recognition.users import METHODS, enroll, load_user_base
from tests.vision.recognition.drawn_faces import coloured, face, gallery, scene


def correct(users, faces, names):
    return int(users.truth(names)[np.arange(len(faces)), users.distances(faces).argmin(axis=1)].sum())


@pytest.mark.parametrize("method", METHODS)
def test_each_method_names_unseen_photos(method):
    probes = gallery(range(8), [7, 8])

    assert correct(enroll(gallery(range(8), range(4)), method=method), probes.faces, probes.names) == 16


@pytest.mark.parametrize("change", [relit, recropped])
def test_one_photo_each_is_enough_under_other_lighting_and_framing(change):
    probes, random = gallery(range(12), [1]), np.random.default_rng(0)
    changed = [change(pixels, random) for pixels in probes.faces]

    assert correct(enroll(gallery(range(12), [0])), changed, probes.names) == 12


@pytest.mark.parametrize("method", METHODS)
def test_adding_people_later_equals_enrolling_all_at_once(method, tmp_path):
    enroll(gallery([5, 3, 4], range(2)), method=method).save(tmp_path / "users")
    later = load_user_base(tmp_path / "users").add(gallery([0, 1, 2, 3], range(2)))
    at_once = enroll(gallery(range(6), range(2)), method=method)
    probes = gallery(range(6), [9]).faces

    assert later.people == at_once.people
    np.testing.assert_array_equal(later.distances(probes), at_once.distances(probes))


@pytest.mark.parametrize("method", ["aligned", "elastic"])
def test_distances_do_not_depend_on_threads(monkeypatch, method):
    results = []
    for threads in "13":
        monkeypatch.setenv("ARFFTOOLS_THREADS", threads)
        _signature.cache_clear()
        results.append(
            enroll(gallery(range(5), [0]), method=method).distances(gallery(range(5), [1, 2]).faces)
        )

    np.testing.assert_array_equal(*results)


def test_a_gallery_of_several_blocks_keeps_faces_and_names_together():
    users = enroll(gallery(range(270), [0]), method="elastic")

    assert [users.recognize(face(person, 1))[0].name for person in (0, 255, 269)] == ["p0", "p255", "p269"]


def test_the_eigen_distance_is_the_mean_squared_error_of_coefficients():
    enrolled = gallery(range(6), [0])
    space = Eigenfaces.of(enrolled.faces, count=4, size=20)
    expected = [np.mean((space.project(face(2, 1)) - space.project(known)) ** 2) for known in enrolled.faces]

    found = enroll(enrolled, method="eigen", count=4, size=20).distances([face(2, 1)])[0]

    np.testing.assert_allclose(found, expected)


@pytest.mark.parametrize(
    "recut", [lambda f: f[10:-10, 9:-9], lambda f: np.pad(f, 18, "edge")], ids=["tight", "loose"]
)
def test_a_far_tighter_or_looser_crop_is_reframed(recut):
    probes = gallery(range(12), [1])
    users = enroll(gallery(range(12), [0]), method="elastic")

    assert correct(users, [recut(f) for f in probes.faces], probes.names) == 12


def test_a_blank_image_is_like_nobody():
    [match] = enroll(gallery(range(5), [0])).recognize(np.zeros((3, 3), np.uint8))

    assert 0.9 < match.distance < np.inf


@pytest.mark.parametrize(
    ("faces", "options", "cause"),
    [
        (FaceGallery.of([], []), {}, "empty"),
        (gallery(range(4), [0]), {"method": "eigen", "count": 4}, "allow only 3"),
        (gallery([0], [0]), {"method": "eigen"}, "at least two faces"),
        (gallery([0], [0, 1]), {"method": "fisher"}, "at least two people"),
        (gallery(range(4), [0]), {"method": "eigen", "size": "0x9"}, "sides must be"),
        (gallery(range(4), [0]), {"count": 2}, "aligned method has no"),
        (gallery(range(4), [0]), {"method": "deep"}, "must be aligned"),
        (FaceGallery.of([face(0), np.zeros((40, 40), np.uint8)], "aa"), {}, "picture 2 of a: no face"),
    ],
)
def test_what_cannot_be_enrolled_is_explained(faces, options, cause):
    with pytest.raises(ArffToolsError, match=cause):
        enroll(faces, **options)


def test_the_first_format_still_opens():
    users = load_user_base(Path(__file__).with_name("users-v1.model"))

    assert (users.people, users.method, users.threshold) == (["p0", "p1", "p2"], "eigen", 5000)
    assert users.recognize(face(1))[0].name == "p1"


@pytest.mark.parametrize(("threshold", "method"), [(None, "aligned"), (0.5, "elastic")])
def test_the_old_default_method_is_replaced_unless_it_has_a_threshold(tmp_path, threshold, method):
    with open_archive(Path(__file__).with_name("users-v1.model"), "face user base", newest_version=1) as old:
        fields = {**old.fields, "method": "elastic", "count": None, "size": None, "threshold": threshold}
        write_archive(replace(old, fields=fields), tmp_path / "users")

    users = load_user_base(tmp_path / "users")

    assert (users.method, users.threshold) == (method, threshold)
    assert users.recognize(face(1, 5))[0].name == "p1"


def test_the_second_format_opens_and_its_signatures_are_still_those_of_its_faces():
    users = load_user_base(Path(__file__).with_name("users-v2.model"))

    assert (users.people, users.method, users.threshold) == (["p0", "p1"], "aligned", 0.5)
    np.testing.assert_allclose(users.signatures, signatures_of(users.gallery.faces), atol=0.03)


def test_signatures_from_other_statistics_are_made_again(tmp_path):
    users = enroll(gallery(range(2), [0]))
    users.save(path := tmp_path / "users")
    with open_archive(path, "face user base", newest_version=2) as saved:
        arrays = {**saved.arrays, "signatures": saved.arrays["signatures"][::-1]}
        write_archive(replace(saved, fields={**saved.fields, "statistics": "other"}, arrays=arrays), path)

    np.testing.assert_array_equal(load_user_base(path).signatures, users.signatures)


@pytest.mark.parametrize("shapes", [[[56, 48]], [[56, 48], [56, 47]], [[-1, 48], [56, 48]]])
def test_a_file_whose_arrays_disagree_is_refused(tmp_path, shapes):
    enroll(gallery(range(2), [0])).save(path := tmp_path / "users")
    with open_archive(path, "face user base", newest_version=2) as archive:
        write_archive(replace(archive, arrays={**archive.arrays, "shapes": np.array(shapes)}), path)

    with pytest.raises(DataError, match="damaged"):
        load_user_base(path)


@pytest.mark.parametrize("box", [(80, 25, 165, 110), (102, 45, 146, 89)], ids=["loose", "tight"])
def test_a_detected_face_is_framed_like_the_gallery(box):
    users = enroll(gallery(range(8), [0]))
    photo = scene({(100, 40): coloured(face(3, 1))})[..., 0]

    cut = users.framer.frames(photo, box).faces[0]

    assert cut.shape == pytest.approx((56, 48), rel=0.12)
    assert users.recognize(cut)[0].name == "p3"


def test_orl_reaches_its_targets(public_data):
    train, test = load_gallery(public_data / "faces/orl", faceless="trust").split(5)

    assert correct(enroll(train, method="elastic"), test.faces, test.names) >= 194
    assert correct(enroll(train, method="eigen"), test.faces, test.names) >= 176


def test_a_group_photo_is_named_from_left_to_right(public_data):
    users = enroll(public_data / "faces/class_photos/nonsmiling_cropped/list.txt")

    [faces] = recognize(users, public_data / "faces/class_photos/group/smiling/00008.tga").results.values()

    assert [found.matches[0].name for found in faces] == ["04", "05", "06"]


def test_an_uncropped_photo_is_cut_when_enrolled(public_data, tmp_path):
    for person in ("s1", "s2", "s3"):
        portrait = load_grey(public_data / "faces/orl" / person / "1.pgm")
        save_image(np.pad(portrait, 150, constant_values=60), tmp_path / f"{person}.png")

    users = enroll(tmp_path)

    assert max(max(pixels.shape) for pixels in users.gallery.faces) < 160
    assert users.recognize(public_data / "faces/orl/s2/7.pgm")[0].name == "s2"


@pytest.mark.parametrize(("how", "name"), [({"name": "zoe"}, "zoe"), ({"naming": "folder"}, "me")])
def test_photos_enrolled_again_under_a_chosen_name_leave_their_old_one(how, name, tmp_path):
    (folder := tmp_path / "me").mkdir()
    for photo, stem in enumerate(["beach", "party"]):
        save_image(face(0, photo), folder / f"{stem}.png")
    with pytest.warns(Note, match="--name NAME"):
        mistaken = enroll(folder, method="elastic", cropped=True).add(gallery([1], [0]))

    with pytest.warns(Note, match="renamed 2 photos"):
        corrected = mistaken.add(folder, cropped=True, **how)

    assert sorted(corrected.gallery.names) == sorted([name, name, "p1"])
