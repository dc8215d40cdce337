"""Drawing skin and other pixels from photos, as a table to learn from."""

from collections.abc import Sequence

import numpy as np

from arfftools.core.atomic import PathLike
from arfftools.core.errors import UsageError, note
from arfftools.core.plurals import counted
from arfftools.core.progress import track
from arfftools.core.table import Table
from arfftools.vision.listing import ImageSources
from arfftools.vision.masks import load_mask
from arfftools.vision.pairing import MaskedPhoto, pair_masks
from arfftools.vision.pixel_features import EDGE_THRESHOLD, Features, feature_names, pixel_codes, pixel_table
from arfftools_native.arrays import Indices, Int32s
from arfftools_native.runtime.threads import parallel_map

PIXELS_PER_CLASS = 50_000


def extract_pixels(
    images: ImageSources,
    masks: PathLike,
    *,
    skin: int = PIXELS_PER_CLASS,
    other: int = PIXELS_PER_CLASS,
    features: Features = None,
    edge_threshold: float = EDGE_THRESHOLD,
    seed: int = 1,
) -> Table:
    """Draw pixels from photos, as a table from which to learn what skin looks like.

    Every pixel of a class, in whichever photo, has the same chance, and none is drawn twice.

    Parameters
    ----------
    images
        Photos: files, folders or list files.
    masks
        The folder that has a mask for each photo, white on skin.
    skin, other
        How many pixels to draw of each class.
    features, edge_threshold
        As for `pixel_features`.
    seed
        The same seed always draws the same pixels.

    Returns
    -------
    Table
        The features and then the class C, which is 1 for skin. The rows are in random order.

    Examples
    --------
    >>> arfftools.extract_pixels("train", "train_masks", skin=100, other=100, features="r,g").names
    ['r', 'g', 'C']
    """
    names = feature_names(features)
    photos = pair_masks(images, masks)
    table = sample_pixels(photos, skin=skin, other=other, edge_threshold=edge_threshold, seed=seed)
    return table.select([*names, table.class_attribute.name])


def sample_pixels(
    photos: Sequence[MaskedPhoto],
    *,
    skin: int = PIXELS_PER_CLASS,
    other: int = PIXELS_PER_CLASS,
    edge_threshold: float = EDGE_THRESHOLD,
    seed: int = 1,
) -> Table:
    """`extract_pixels` for photos that are already paired. Only a photo per core is in memory at a time."""
    if min(skin, other) < 0:
        raise UsageError(f"cannot draw {min(skin, other)} pixels")
    if skin == other == 0:
        raise UsageError("no pixels were asked for", hint="set --skin or --other above 0")
    random = np.random.default_rng(abs(seed))
    counts = np.array(list(track(parallel_map(_class_counts, photos), "Reading masks", len(photos))))
    other_ranks = _draw_ranks(counts[:, 0], other, "other", random)
    skin_ranks = _draw_ranks(counts[:, 1], skin, "skin", random)

    def drawn_codes(index: int) -> tuple[Int32s, Int32s]:
        rgb, is_skin = photos[index].load_example()
        codes = pixel_codes(rgb, edge_threshold)
        return codes[~is_skin][other_ranks[index]], codes[is_skin][skin_ranks[index]]

    drawn = track(parallel_map(drawn_codes, range(len(photos))), "Drawing pixels", len(photos))
    other_codes, skin_codes = (np.concatenate(codes) for codes in zip(*drawn, strict=True))
    order = random.permutation(len(other_codes) + len(skin_codes))
    table = pixel_table(np.concatenate([other_codes, skin_codes])[order], classes=order >= len(other_codes))
    source = counted(len(photos), "photo")
    origin = f" {len(skin_codes)} skin (C = 1) and {len(other_codes)} other pixels of {source}"
    return table.replace(comments=[f"{origin}; seed {seed}, edge threshold {edge_threshold:g}"])


def _class_counts(photo: MaskedPhoto) -> tuple[int, int]:
    is_skin = load_mask(photo.mask)
    skin = int(np.count_nonzero(is_skin))
    return is_skin.size - skin, skin


def _draw_ranks(counts: Indices, wanted: int, kind: str, random: np.random.Generator) -> list[Indices]:
    """For each photo, which of its `counts` pixels of one class were drawn."""
    total = int(counts.sum())
    if total < wanted:
        note(f"the masks mark only {total:,} {kind} pixels, not the {wanted:,} asked for, so all were taken")
    ranks = np.sort(random.choice(total, min(wanted, total), replace=False, shuffle=False))
    starts = np.cumsum(counts) - counts
    shares = np.split(ranks, np.searchsorted(ranks, starts[1:]))
    return [share - start for share, start in zip(shares, starts, strict=True)]
