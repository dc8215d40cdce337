"""`arfftools faces find`."""

import functools
from dataclasses import asdict
from typing import Annotated

import typer

from arfftools.cli.face_options import FaceSpace
from arfftools.cli.options import AsJson, Images, OptionalOutputFolder, ReportPaths
from arfftools.cli.output import print_json, say
from arfftools.core.errors import UsageError


def command(
    images: Images,
    load: FaceSpace,
    count: Annotated[int, typer.Option("-n", "--count", min=1, help="Faces to find in each photo.")] = 1,
    min_scale: Annotated[
        float | None, typer.Option(help="The smallest factor to resize the photo by.")
    ] = None,
    max_scale: Annotated[float | None, typer.Option(help="The largest; it finds the smallest faces.")] = None,
    step: Annotated[float | None, typer.Option(help="Between scales. By default each is 12% larger.")] = None,
    color: Annotated[
        str | None, typer.Option(metavar="R,G,B", help="The face colour. By default the training faces' own.")
    ] = None,
    no_color: Annotated[bool, typer.Option("--no-color", help="Do not weight by skin colour.")] = False,
    plain: Annotated[
        bool, typer.Option("--plain", help="Judge by face space alone, without putting detected faces first.")
    ] = False,
    output: OptionalOutputFolder = None,
    crop: Annotated[bool, typer.Option("--crop", help="Write the faces, not the marked photo.")] = False,
    as_json: AsJson = False,
    reports: ReportPaths = None,
) -> None:
    """Find the windows of a photo that lie closest to face space.

    -o writes STEM.found.png, or with --crop STEM.face1.png and so on. --report shows the plain search with
    and without colour, beside the default search and `faces detect`.

    Example: arfftools faces find group.jpg -l space.model -n 3 --min-scale 0.4 --max-scale 0.7 -o out
    """
    from arfftools.vision.listing import find_images
    from arfftools.vision.recognition.colour import parse_colour
    from arfftools.vision.recognition.eigenfaces import load_eigenfaces
    from arfftools.vision.recognition.search import find_faces, find_in_files

    if crop and not output:
        raise UsageError("--crop needs a folder to write into", hint="add -o FOLDER")
    if color and no_color:
        raise UsageError("give --color or --no-color, not both")
    colour = parse_colour(color) if color else True
    finder = functools.partial(
        find_faces,
        load_eigenfaces(load),
        count=count,
        min_scale=min_scale,
        max_scale=max_scale,
        step=step,
        colour=colour,
        plain=plain,
    )
    chosen = functools.partial(finder, colour=False) if no_color else finder
    batch = find_in_files(chosen, find_images(images, skipping=output), output, crop=crop)
    found = [(path, face) for path, faces in batch.results.items() for face in faces]
    if as_json:
        print_json([{"image": str(path), **asdict(face)} for path, face in found])
    else:
        for path, face in found:
            typer.echo(f"{path}: box {list(face.box)}, error {face.error:.4g}, scale {face.scale:.3g}")
    if output and found:
        say(f"Wrote pictures to {output}")
    if reports and found:
        from arfftools.studies.recognition.finding import finding_report

        report = finding_report(finder, list(batch.results), {**finder.keywords, "colour": color}, model=load)
        for path in reports:
            report.save(path)
            say(f"Wrote {path}")
    batch.raise_failures()
