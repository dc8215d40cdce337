"""The search's errors, one window at a time: the oracle of the tests, and the peer in the benchmark."""

import numpy as np

from arfftools.vision.recognition import search


def plain_errors(space, grey):
    width, height = space.size
    values = search.detail(grey, width).astype(float)
    errors = np.empty((grey.shape[0] - height + 1, grey.shape[1] - width + 1))
    for y, x in np.ndindex(errors.shape):
        window = values[y : y + height, x : x + width].ravel()
        window = window - window.mean()
        length = np.linalg.norm(window)
        offset = window / length - space.mean
        residual = offset - (space.axes @ offset) @ space.axes
        faintness = max(search.FAINT_SHARE * space.contrast * np.sqrt(window.size) / length, 1)
        errors[y, x] = (residual @ residual * (offset @ offset)) ** search.STEEPNESS * faintness
    return errors
