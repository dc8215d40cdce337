"""`arfftools faces recognize`."""

from typing import Annotated

import typer

from arfftools.cli.face_options import Users
from arfftools.cli.options import AsJson, Images, OptionalOutputFolder, ReportPaths
from arfftools.cli.output import print_json, say


def command(
    images: Images,
    load: Users,
    top: Annotated[int, typer.Option(min=1, help="How many people to list for each face.")] = 1,
    detect: Annotated[
        bool | None,
        typer.Option(
            "--detect/--cropped",
            help="Look for faces, or take each image as one. By default each image decides.",
        ),
    ] = None,
    output: OptionalOutputFolder = None,
    as_json: AsJson = False,
    reports: ReportPaths = None,
) -> None:
    """Name cropped faces, or every face in a group photo.

    A stranger is "unknown", and a picture without a face is "no face". Where a file or its folder is named
    after an enrolled person, the correct answers are counted. -o writes each image with its names as
    STEM.named.png.

    Example: arfftools faces recognize probes -l users.model --top 3
    """
    from arfftools.studies.recognition.matches import matches_report
    from arfftools.vision.listing import find_images
    from arfftools.vision.recognition.naming import recognize, save_named_photos
    from arfftools.vision.recognition.users import load_user_base

    users = load_user_base(load)
    batch = recognize(users, find_images(images, skipping=output), top=top, detect=detect)
    if batch.results:
        report = matches_report(users, batch.results, model=load)
        if as_json:
            print_json(report.results["faces"])
            say(report.subtitle)
        else:
            typer.echo(str(report))
        for path in reports or ():
            report.save(path)
            say(f"Wrote {path}")
        if output:
            save_named_photos(batch.results, output)
            say(f"Wrote the named images to {output}")
    batch.raise_failures()
