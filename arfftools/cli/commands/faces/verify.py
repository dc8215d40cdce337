"""`arfftools faces verify`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from arfftools.cli.face_options import Users
from arfftools.cli.options import AsJson
from arfftools.cli.output import print_json


def command(
    image: Annotated[Path, typer.Argument(help="A cropped face, or a photo whose main face is meant.")],
    name: Annotated[str, typer.Argument(help="The enrolled person whom it claims to be.")],
    load: Users,
    threshold: Annotated[
        float | None,
        typer.Option(help="The largest distance to accept. By default the stored one, or the method's own."),
    ] = None,
    check: Annotated[bool, typer.Option("--check", help="Exit with 1 if the face is rejected.")] = False,
    as_json: AsJson = False,
) -> None:
    """Is this face that person?

    The default threshold is set to accept at most 1% of strangers, however many people are enrolled.

    Example: arfftools faces verify photo.jpg alice -l users.model
    """
    from arfftools.vision.recognition.users import load_user_base
    from arfftools.vision.recognition.verification import verify

    verdict = verify(load_user_base(load), image, name, threshold=threshold)
    if as_json:
        print_json({"image": str(image), **asdict(verdict)})
    elif verdict.distance is None:
        typer.echo(f"Rejected as {verdict.name}: no face was found in {image}")
    else:
        answer, relation = ("Accepted", "within") if verdict.accepted else ("Rejected", "above")
        typer.echo(
            f"{answer} as {verdict.name}: distance {verdict.distance:.5g} is {relation} "
            f"the threshold {verdict.threshold:.5g}"
        )
    if check and not verdict.accepted:
        raise typer.Exit(1)
