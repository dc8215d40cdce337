"""`arfftools faces eigen`."""

from pathlib import Path
from typing import Annotated

import typer

from arfftools.cli.face_options import EigenfaceCount, FaceSize
from arfftools.cli.options import AsJson, Images, OptionalOutputFolder, OptionalSaveModel
from arfftools.cli.output import print_json, say
from arfftools.core.errors import UsageError


def command(
    images: Images,
    save: OptionalSaveModel = None,
    output: OptionalOutputFolder = None,
    count: EigenfaceCount = None,
    size: FaceSize = None,
    project: Annotated[
        list[Path] | None,
        typer.Option(help="Faces to project; with -o, their reconstructions are written. May be repeated."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Compute the mean face and the eigenfaces of cropped faces.

    -d saves them for `faces find` and `faces morph`; -o writes them as pictures.

    Example: arfftools faces eigen faces -n 10 --size 25 -d space.model -o eigenfaces
    """
    from arfftools.vision.listing import find_images
    from arfftools.vision.recognition.eigenfaces import fit_eigenfaces

    if not (save or output or project or as_json):
        raise UsageError("there is nowhere to put the eigenfaces", hint="give -d MODEL, -o FOLDER or both")
    space = fit_eigenfaces(find_images(images, skipping=output), count=count, size=size)
    faces = find_images(project, skipping=output) if project else []
    projections = [{"image": str(path), "coefficients": space.project(path).tolist()} for path in faces]
    if save:
        space.save(save)
        say(f"Wrote {save}")
    if output:
        space.save_pictures(output, reconstructing=faces)
        say(f"Wrote the mean face and eigenfaces to {output}")
    if as_json:
        figures = {"count": len(space), "size": space.size, "explained_variance": space.explained_variance}
        print_json({**figures, "variances": space.components.variances, "projections": projections})
        return
    width, height = space.size
    typer.echo(
        f"{len(space)} eigenfaces of {width} x {height} hold {space.explained_variance:.1%} of the variance"
    )
    for row in projections:
        typer.echo(f"{row['image']}: {' '.join(f'{value:.1f}' for value in row['coefficients'])}")
