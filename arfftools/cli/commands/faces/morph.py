"""`arfftools faces morph`."""

from pathlib import Path
from typing import Annotated

import typer

from arfftools.cli.face_options import FaceSpace
from arfftools.cli.output import say
from arfftools.core.errors import UsageError
from arfftools.core.plurals import counted


def command(
    first: Annotated[Path, typer.Argument(help="The face at position 0.")],
    second: Annotated[Path, typer.Argument(help="The face at position 1.")],
    load: FaceSpace,
    output: Annotated[
        Path,
        typer.Option("-o", "--output", help="An image, a folder for numbered frames, a .gif, .mp4 or .avi."),
    ],
    at: Annotated[float | None, typer.Option(help="One position. Below 0 and above 1 exaggerate.")] = None,
    start: Annotated[float, typer.Option("--from", help="The first position of a batch.")] = 0.0,
    stop: Annotated[float, typer.Option("--to", help="Its last position.")] = 1.0,
    step: Annotated[float, typer.Option(help="Between its positions.")] = 0.05,
    fps: Annotated[float, typer.Option(help="Frames per second of a GIF or video.")] = 10.0,
) -> None:
    """Morph between two faces along the line that joins them in face space.

    Example: arfftools faces morph a.png b.png -l space.model --from -0.5 --to 1.5 --step 0.1 -o morph.gif
    """
    from arfftools.vision.recognition.eigenfaces import load_eigenfaces
    from arfftools.vision.recognition.morph import morph, save_frames, steps

    if at is not None and (start, stop, step) != (0.0, 1.0, 0.05):
        raise UsageError("give one position with --at, or a batch with --from, --to and --step, not both")
    frames = morph(load_eigenfaces(load), first, second, steps(start, stop, step) if at is None else [at])
    save_frames(frames, output, frames_per_second=fps)
    say(f"Wrote {counted(len(frames), 'frame')} to {output}")
