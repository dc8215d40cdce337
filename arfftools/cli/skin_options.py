"""Options that the skin commands share."""

from pathlib import Path
from typing import Annotated

import typer

SkinPixels = Annotated[int, typer.Option("--skin", min=0, help="How many skin pixels to draw.")]
OtherPixels = Annotated[int, typer.Option("--other", min=0, help="How many other pixels to draw.")]
Features = Annotated[
    str | None, typer.Option("--features", help="Some of R,G,B,r,g,b,H,S,V,T, such as r,g. By default all.")
]
EdgeThreshold = Annotated[
    float,
    typer.Option(
        "--edge-threshold", min=0, help="The Sobel magnitude (0 to 1442) over which T counts an edge."
    ),
]
Clusters = Annotated[int, typer.Option("-k", "--clusters", min=1, max=8, help="Clusters per photo.")]
TestImages = Annotated[
    list[Path],
    typer.Option("-T", "--test", help="Test photos: a file, folder or list file. May be repeated."),
]
TestMasks = Annotated[
    Path | None,
    typer.Option("--test-masks", help="The test photos' masks. Photos without get overlays only."),
]
