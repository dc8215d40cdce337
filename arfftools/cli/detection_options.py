"""Options that the detection commands share."""

import re
from pathlib import Path
from typing import Annotated

import typer

from arfftools.core.errors import UsageError

Crops = Annotated[
    list[Path], typer.Argument(metavar="CROPS", help="Files, folders or list files of crops of the object.")
]
_NEGATIVES = typer.Option("-n", "--negatives", help="Images that do not show the object. May be repeated.")
Negatives = Annotated[list[Path], _NEGATIVES]
OptionalNegatives = Annotated[list[Path] | None, _NEGATIVES]
RandomNegatives = Annotated[
    int, typer.Option("--random-negatives", min=1, help="Windows to cut at random from the negatives.")
]
WindowSize = Annotated[
    str,
    typer.Option("--window", metavar="SIZE", help="The window in pixels: 36, or width by height as 32x64."),
]
CellSize = Annotated[
    int, typer.Option("--cell-size", help="A HOG cell's side in pixels. It must divide the window.")
]
Orientations = Annotated[int, typer.Option("--orientations", help="HOG orientations in a half turn.")]
Threshold = Annotated[
    float, typer.Option("--threshold", help="The lowest score kept. Try -0.5 to find more.")
]
Smallest = Annotated[
    float | None,
    typer.Option(
        "--smallest", help="The narrowest box to look for: 24 pixels for faces. Twice that is 4x faster."
    ),
]
Labels = Annotated[
    Path | None,
    typer.Option(
        "--labels",
        help="Lines of: name x_min y_min x_max y_max, from 1. By default a nearby ground_truth_bboxes.txt.",
    ),
]


def window_sides(size: str) -> dict[str, int]:
    """The width and height that --window gives."""
    if not (sides := re.fullmatch(r"\s*(\d{1,6})\s*(?:[xX,]\s*(\d{1,6})\s*)?", size)):
        raise UsageError(f"--window cannot be {size!r}", hint="give one side, as 36, or two, as 32x64")
    return {"width": int(sides[1]), "height": int(sides[2] or sides[1])}
