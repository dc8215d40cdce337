import numpy as np
import pytest

from arfftools.core.errors import DataError, UsageError
from arfftools.vision.recognition.users import enroll
from arfftools.vision.recognition.verification import choose_threshold, threshold_choice, verify
from tests.vision.recognition.drawn_faces import face, gallery


@pytest.mark.parametrize("people", [1, 2, 10])
def test_the_default_threshold_accepts_the_person_and_rejects_others(people):
    users = enroll(gallery(range(people), [0]))

    assert verify(users, face(0, 1), "p0").accepted
    assert not any(verify(users, face(other, 1), "p0").accepted for other in range(1, 8))


def test_an_unknown_name_and_a_missing_threshold_are_explained():
    users = enroll(gallery([10, 25], [0]), method="eigen")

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
        assert errors(point.threshold, average) == pytest.approx(
            min(errors(t, average) for t in [0, *distances.flat])
        )


def test_errors_come_from_probes_that_did_not_set_the_threshold():
    # One threshold separates these, but only the last probe shows that it must be over 8.
    distances = np.array([[1, 9.0]] * 4 + [[8, 9.0]])

    choice = threshold_choice(distances, np.array([[True, False]] * 5))

    assert (choice.fewest_errors.threshold, choice.equal_error_rate) == (8.5, 0)
    assert choice.fewest_errors.false_rejects == 1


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
