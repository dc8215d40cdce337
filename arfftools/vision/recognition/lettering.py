"""A font for people's names, and numbers for the names that it cannot draw."""

import importlib.util
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from PIL import ImageFont

from arfftools.core.errors import note

_NO_LETTER = "\U0010ffff"


def name_font(height: int) -> ImageFont.FreeTypeFont:
    """The DejaVu Sans that matplotlib ships, found without the time that importing matplotlib takes."""
    package = importlib.util.find_spec("matplotlib")
    folder = Path(str(package and package.origin)).parent
    return ImageFont.truetype(folder / "mpl-data/fonts/ttf/DejaVuSans.ttf", height)


def name_labels(names: Iterable[str]) -> dict[str, str]:
    """What to draw for each name: itself, or a number that a note explains."""
    font, labels = name_font(12), {name: name for name in names}
    missing = bytes(font.getmask(_NO_LETTER))
    # Without Raqm, Pillow would set Arabic and Hebrew backwards.
    backwards = () if font.layout_engine == ImageFont.Layout.RAQM else ("R", "AL")

    def is_lacking(letter: str) -> bool:
        return bytes(font.getmask(letter)) == missing or unicodedata.bidirectional(letter) in backwards

    lacking = [name for name in labels if any(map(is_lacking, name))]
    numbers = {name: f"#{number}" for number, name in enumerate(lacking, start=1)}
    if numbers:
        key = ", ".join(f"{number} is {name}" for name, number in numbers.items())
        note(f"names that the font cannot draw are numbered in the pictures: {key}")
    return labels | numbers
