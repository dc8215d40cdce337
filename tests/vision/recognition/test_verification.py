import numpy as np
import pytest

from arfftools.core.errors import DataError, UsageError
from arfftools.vision.images import load_grey
from arfftools.vision.recognition.aligned import is_nameable
from arfftools.vision.recognition.changes import recropped, relit
from arfftools.vision.recognition.gallery import FaceGallery
from arfftools.vision.recognition.landmarks import find_landmarks
from arfftools.vision.recognition.users import enroll
from arfftools.vision.recognition.verification import choose_threshold, threshold_choice, verify
from arfftools_datasets.demo_photos import demo_photos
from benchmarks.people import photos_by_person
from benchmarks.retakes import retaken
from tests.vision.recognition.drawn_faces import face, gallery, scene


def portrait(name):
    return load_grey(demo_photos().portrait.with_name(f"{name}.jpg"))


def test_a_verdict_is_the_same_whoever_else_is_enrolled():
    grace, astronaut = portrait("grace_hopper"), portrait("astronaut")
    again = relit(recropped(grace, np.random.default_rng(0)), np.random.default_rng(0))
    alone = enroll(demo_photos().portrait.with_name("grace_hopper.jpg"), name="grace")

    verdicts = [
        [verify(users, probe, "grace") for probe in (again, astronaut)]
        for users in (alone, alone.add(gallery(range(10), [0])))
    ]

    for true_claim, stranger in verdicts:
        assert (true_claim.accepted, stranger.accepted) == (True, False)
        assert true_claim.threshold == verdicts[0][0].threshold
        assert true_claim.distance == pytest.approx(verdicts[0][0].distance, abs=1e-5)


@pytest.mark.parametrize(
    ("distances", "named"),
    [
        ([0.69], True),
        ([0.71], False),
        ([0.69] + [1.0] * 99, True),
        ([0.69] + [0.8] * 99, False),
        ([0.4] * 100, True),
    ],
)
def test_among_many_people_a_name_needs_a_clear_lead_or_a_margin(distances, named):
    assert is_nameable(np.array(distances), threshold=0.7) == named


@pytest.mark.parametrize("obstacle", ["hard shadow", "mask"])
def test_strangers_who_share_an_obstacle_are_kept_out_but_stay_in_order(public_data, obstacle):
    people = photos_by_person(public_data, "orl", "held out")
    crops = [load_grey(paths[0]) for paths in people.values()][:8]
    faces = [retaken(crop, find_landmarks(crop), obstacle, np.random.default_rng(0))[0] for crop in crops]
    faces = [face for face in faces if find_landmarks(face) is not None]
    users = enroll(FaceGallery.of(faces, map(str, range(len(faces)))))

    distances = users.distances(faces)

    assert len(faces) >= 5
    assert distances[~np.eye(len(faces), dtype=bool)].min() > users.usable_threshold
    assert distances.argmin(axis=1).tolist() == list(range(len(faces)))


def test_no_threshold_accepts_a_picture_without_a_face():
    verdict = verify(enroll(gallery([0], [0])), scene({}), "p0", threshold=100)

    assert (verdict.accepted, verdict.distance) == (False, None)


def test_strangers_from_the_same_studio_are_kept_out(public_data):
    people = photos_by_person(public_data, "london", "held out")
    photos = [(path, name) for name, paths in people.items() for path in paths[:3]]
    known, probes = FaceGallery.of(*zip(*photos, strict=True)).split(1)
    users = enroll(known)

    accepted, is_true = users.distances(probes.faces) <= users.usable_threshold, users.truth(probes.names)

    assert accepted[~is_true].mean() <= 0.01
    assert accepted[is_true].mean() >= 0.5


@pytest.mark.parametrize(("method", "kept"), [("aligned", 0.5), ("elastic", None)])
def test_a_threshold_outlives_enrolling_only_where_distances_do(method, kept):
    users = enroll(gallery([0], [0]), method=method).with_threshold(0.5)

    assert users.add(gallery([1], [0])).with_settings().threshold == kept


@pytest.mark.parametrize("method", ["elastic", "eigen", "fisher"])
def test_an_unknown_name_and_a_missing_threshold_are_explained(method):
    users = enroll(gallery([10, 25], [0]), method=method)

    with pytest.raises(DataError, match="did you mean 'p10'"):
        verify(users, face(0), "P10", threshold=1)
    with pytest.raises(UsageError, match="needs a threshold"):
        verify(users, face(0), "p10")


@pytest.mark.parametrize("seed", range(6))
def test_no_threshold_makes_fewer_errors_with_or_without_ties(seed):
    random = np.random.default_rng(seed)
    is_true = np.eye(8, dtype=bool)[random.integers(0, 8, 30)]
    distances = (
        random.integers(1, 12, is_true.shape) + 5.0 * ~is_true + seed % 2 * random.random(is_true.shape)
    )

    def errors(limit, average):
        return average(distances[~is_true] <= limit) + average(distances[is_true] > limit)

    choice = threshold_choice(distances, is_true)

    for point, average in ((choice.fewest_errors, np.sum), (choice.balanced, np.mean)):
        printed = float(f"{point.threshold:.5g}")
        assert point.false_accepts + point.false_rejects == errors(printed, np.sum)
        assert errors(point.threshold, average) == pytest.approx(
            min(errors(t, average) for t in [0, *distances.flat])
        )


def test_expected_errors_come_from_probes_that_did_not_set_the_threshold():
    # One threshold separates these, but only the last probe shows that it must be over 8.
    distances = np.array([[1, 9.0]] * 4 + [[8, 9.0]])

    choice = threshold_choice(distances, np.array([[True, False]] * 5))

    assert (choice.fewest_errors.threshold, choice.equal_error_rate) == (8.5, 0)
    assert (choice.fewest_errors.false_rejects, choice.fewest_errors.expected.false_rejects) == (0, 1)


def test_many_impostors_make_the_balanced_threshold_the_recommended_one():
    is_true = np.eye(300, dtype=bool)
    distances = np.random.default_rng(0).normal(10, 1, is_true.shape) - 2 * is_true

    choice = threshold_choice(distances, is_true)

    assert choice.fewest_errors.false_reject_rate > 0.9
    assert choice.recommended is choice.balanced
    assert choice.equal_error_rate == pytest.approx(0.159, abs=0.03)  # The normal tail past one deviation.


def test_strangers_are_the_impostors_of_a_single_user():
    users = enroll(gallery([0], [0]))

    point = choose_threshold(users, gallery(range(4), [1, 2, 3])).recommended

    assert (point.true_pairs, point.impostor_pairs, point.false_accepts) == (3, 9, 0)
    with pytest.raises(DataError, match="pose as someone else"):
        choose_threshold(users, gallery([0], [1, 2, 3]))
