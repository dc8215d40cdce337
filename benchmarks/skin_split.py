"""Which photos the shipped skin model learns from, and which only measure it.

Hands are divided by person. Settings are chosen by cross-validation within `training`, never on `held_out`.
"""

from dataclasses import dataclass
from pathlib import Path

from arfftools.vision.listing import find_images
from arfftools.vision.pairing import MaskedPhoto, pair_masks

HELD_OUT_PEOPLE = ("p2", "p7", "p11")  # Every third of the eight, from the second.


@dataclass(frozen=True)
class Side:
    people: list[MaskedPhoto]
    hands: list[MaskedPhoto]
    scenes: list[Path]


def training(data: Path) -> Side:
    hands = [hand for hand in _masked(data / "skin/hands") if person(hand) not in HELD_OUT_PEOPLE]
    held_out_scenes = held_out(data).scenes
    scenes = [scene for scene in find_images(data / "skin/no_people") if scene not in held_out_scenes]
    return Side(_masked(data / "skin/train"), hands, scenes + find_images(data / "faces/non_faces"))


def held_out(data: Path) -> Side:
    hands = [hand for hand in _masked(data / "skin/hands") if person(hand) in HELD_OUT_PEOPLE]
    scenes = sorted(find_images(data / "skin/no_people"), key=lambda path: path.name)[1::3]
    return Side(_masked(data / "skin/test"), hands, scenes)


def person(hand: MaskedPhoto) -> str:
    return hand.photo.stem.partition("_")[0]


def _masked(folder: Path) -> list[MaskedPhoto]:
    return pair_masks(folder / "images", folder / "masks")
