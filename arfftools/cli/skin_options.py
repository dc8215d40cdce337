"""Options that the skin commands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from arfftools.cli.options import folder_to_write

SpaceName = Literal["rgb", "rg", "hsv", "lab"]

SKIN_PIXELS = typer.Option("--skin", min=0, help="How many skin pixels to draw.")
OTHER_PIXELS = typer.Option("--other", min=0, help="How many other pixels to draw.")
EDGE_THRESHOLD = typer.Option(
    "--edge-threshold", min=0, help="The Sobel magnitude over which T counts an edge."
)
CLUSTERS = typer.Option("-k", min=1, max=8, help="Clusters per photo.")
SPACE = typer.Option("--space", help="The colour space in which to cluster.")

SkinPixels = Annotated[int, SKIN_PIXELS]
OtherPixels = Annotated[int, OTHER_PIXELS]
EdgeThreshold = Annotated[float, EDGE_THRESHOLD]
Clusters = Annotated[int, CLUSTERS]
Space = Annotated[SpaceName, SPACE]
Features = Annotated[
    str | None, typer.Option("--features", help="Some of R,G,B,r,g,b,H,S,V,T, such as r,g. By default all.")
]
TestImages = Annotated[
    list[Path], typer.Option("-T", "--test", help="Test photos: a file, folder or list. May be repeated.")
]
TestMasks = Annotated[
    Path | None, typer.Option("--test-masks", help="Their masks. A photo without one gets only an overlay.")
]
StudyFolder = Annotated[
    Path | None,
    typer.Option(
        "-o", "--output", callback=folder_to_write, help="A folder for the ARFF files and full-size overlays."
    ),
]
Threshold = Annotated[
    float | None,
    typer.Option(help="The probability above which a pixel is skin: 0.4 for the model that ships."),
]
