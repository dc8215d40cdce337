"""Which people of the public face collections may choose settings, and which are kept for the figures.

People are put in the natural order of their names and dealt in turn. No photo of a held-out person is used to
fit the shipped statistics, or to choose a setting of the aligned method.
"""

from pathlib import Path
from typing import Literal

from arfftools.vision.listing import find_images, natural_order

Half = Literal["tuning", "held out"]
COLLECTIONS = ("orl", "london", "lfw", "class_photos")


def photos_by_person(data: Path, collection: str, half: Half) -> dict[str, list[Path]]:
    """Each person's photos in their numbered order. In the class photos the unsmiling one is first."""
    root = data / "faces" / collection
    photos: dict[str, list[Path]] = {}
    if collection == "class_photos":
        for path in find_images([root / "nonsmiling_cropped", root / "smiling_cropped"]):
            photos.setdefault(path.stem, []).append(path)
    else:
        for path in find_images(root):
            photos.setdefault(path.parent.name, []).append(path)
    return {name: photos[name] for name in sorted(photos, key=natural_order)[half == "held out" :: 2]}
