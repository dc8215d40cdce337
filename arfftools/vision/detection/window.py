"""The shape of a detector's window, and how the pixels in it are described."""

from dataclasses import dataclass

from arfftools.core.errors import UsageError
from arfftools_native.arrays import Bytes, Singles
from arfftools_native.image.hog import hog, hog_channels

LARGEST_SIDE = 256
MOST_ORIENTATIONS = 36


@dataclass(frozen=True, kw_only=True)
class Window:
    """The part of an image that a detector looks at in one go.

    Parameters
    ----------
    width, height
        In pixels, from 8 to 256.
    cell_size
        The side of a HOG cell. The window moves a cell at a time, so smaller cells are finer and slower.
    orientations
        The number of edge directions that are told apart in a half turn.
    """

    width: int = 36
    height: int = 36
    cell_size: int = 4
    orientations: int = 9

    def __post_init__(self) -> None:
        if not 2 <= self.orientations <= MOST_ORIENTATIONS:
            raise UsageError(f"there must be 2 to {MOST_ORIENTATIONS} orientations, not {self.orientations}")
        if self.cell_size < 2:
            raise UsageError(f"a cell must be at least 2 pixels wide, not {self.cell_size}")
        for side in (self.width, self.height):
            if not 8 <= side <= LARGEST_SIDE:
                raise UsageError(f"a window's sides must be 8 to {LARGEST_SIDE} pixels, not {side}")
            if side % self.cell_size:
                raise UsageError(
                    f"cells of {self.cell_size} pixels do not fill a {self.width} x {self.height} window",
                    hint="choose a cell size that divides the window's width and height",
                )

    @property
    def shape(self) -> tuple[int, int, int]:
        """The channels, rows and columns of the window's HOG."""
        return hog_channels(self.orientations), self.height // self.cell_size, self.width // self.cell_size

    def cells(self, pixels: Bytes) -> Singles:
        """The HOG of a grey image or of a stack of crops."""
        return hog(pixels, cell_size=self.cell_size, orientations=self.orientations)
