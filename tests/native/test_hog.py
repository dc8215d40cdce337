import numpy as np
import pytest

from arfftools_native.image.hog import hog
from arfftools_native.image.sliding_window import peaks, window_scores


def textbook_hog(image, cell, orientations):
    """The same descriptor from exact angles, one pixel at a time."""
    rows, columns, bins = image.shape[0] // cell, image.shape[1] // cell, 2 * orientations
    padded = np.pad(image.astype(float), 1, mode="edge")
    dx, dy = padded[1:-1, 2:] - padded[1:-1, :-2], padded[2:, 1:-1] - padded[:-2, 1:-1]

    def shares(position):
        return [(int(np.floor(position)), 1 - position % 1), (int(np.floor(position)) + 1, position % 1)]

    votes = np.zeros((bins, rows, columns))
    for y, x in np.ndindex(rows * cell, columns * cell):
        for slot, a in shares(np.arctan2(dy[y, x], dx[y, x]) / (2 * np.pi) * bins):
            for row, b in shares((y + 0.5) / cell - 0.5):
                for column, c in shares((x + 0.5) / cell - 0.5):
                    at = slot % bins, min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)
                    votes[at] += a * b * c * np.hypot(dx[y, x], dy[y, x])
    unsigned = votes[:orientations] + votes[orientations:]
    energy = np.pad(np.square(unsigned).sum(axis=0), 1, mode="edge")
    blocks = energy[1:, 1:] + energy[1:, :-1] + energy[:-1, 1:] + energy[:-1, :-1] + (5 * cell**2) ** 2
    norms = np.sqrt([blocks[y : y + rows, x : x + columns] for y, x in np.ndindex(2, 2)])
    clipped = np.minimum(np.concatenate([votes, unsigned]) / norms[:, None], 0.2)
    return np.concatenate([clipped.sum(axis=0) / 2, clipped[:, bins:].sum(axis=1) / np.sqrt(orientations)])


@pytest.mark.parametrize(
    ("shape", "cell", "orientations"), [((24, 36), 6, 9), ((23, 70), 4, 9), ((10, 11), 3, 4), ((2, 2), 2, 2)]
)
def test_hog_matches_the_textbook_computation(shape, cell, orientations):
    image = np.random.default_rng(cell).integers(0, 256, shape, np.uint8)

    found = hog(image, cell_size=cell, orientations=orientations)

    np.testing.assert_allclose(found, textbook_hog(image, cell, orientations), atol=2e-3)


def test_a_stack_gives_each_images_own_hog():
    stack = np.random.default_rng(0).integers(0, 256, (2, 3, 18, 24), np.uint8)

    np.testing.assert_array_equal(hog(stack)[1, 2], hog(stack[1, 2]))


def test_a_blank_image_has_no_gradients_and_a_tiny_one_no_cells():
    assert not hog(np.full((12, 12), 200, np.uint8)).any()
    assert hog(np.zeros((5, 40), np.uint8)).shape == (31, 0, 6)


def test_hog_refuses_pixels_that_are_not_bytes():
    with pytest.raises(ValueError, match="uint8"):
        hog(np.zeros((12, 12)))


@pytest.mark.parametrize("size", [(1, 1), (3, 6), (4, 5), (50, 61)])
def test_window_scores_are_dot_products(size):
    random = np.random.default_rng(1)
    cells, template = random.random((3, 50, 61), np.float32), random.random((3, *size), np.float32)
    windows = np.lib.stride_tricks.sliding_window_view(cells, size, axis=(1, 2))

    np.testing.assert_allclose(
        window_scores(cells, template), np.einsum("cyxhw,chw->yx", windows, template), rtol=1e-4
    )


def test_a_plateau_has_one_peak_and_a_low_peak_does_not_count():
    scores = np.array([[5, 5, 0, 0, 1], [5, 5, 0, 0, 0], [0, 0, 0, 3, 0]], np.float32)

    assert np.argwhere(peaks(scores, 2)).tolist() == [[0, 0], [2, 3]]
