"""Options that the recognition commands share."""

from pathlib import Path
from typing import Annotated

import typer

Gallery = Annotated[
    list[Path],
    typer.Argument(
        metavar="GALLERY", help="A folder per person or a file per person, or list files of them."
    ),
]
Users = Annotated[Path, typer.Option("-l", "--load", help="A user base from `faces enroll`.")]
FaceSpace = Annotated[Path, typer.Option("-l", "--load", help="Eigenfaces from `faces eigen`.")]
EigenfaceCount = Annotated[
    int | None,
    typer.Option(
        "-n", "--count", min=1, help="Eigenfaces to keep. By default 50, or all that the faces allow."
    ),
]
FaceSize = Annotated[
    str | None,
    typer.Option(
        "--size", metavar="N|WxH", help="Pixels. By default 32 wide, in the faces' own proportions."
    ),
]
TestFaces = Annotated[
    list[Path] | None,
    typer.Option("-T", "--test", help="Test faces, named as in the gallery. May be repeated."),
]
FirstPhotos = Annotated[
    int | None,
    typer.Option(
        "--first", min=1, help="Without --test: learn from each person's first N photos (default half)."
    ),
]
