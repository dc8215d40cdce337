"""`arfftools faces color`."""

import typer

from arfftools.cli.options import AsJson, Images
from arfftools.cli.output import print_json


def command(images: Images, as_json: AsJson = False) -> None:
    """Print the average colour of cropped faces, as the unit RGB vector that `faces find --color` takes.

    Example: arfftools faces color faces/list.txt
    """
    from arfftools.vision.recognition.colour import face_colour

    colour = face_colour(images)
    if as_json:
        print_json({"color": colour})
    else:
        typer.echo(",".join(f"{share:.5f}" for share in colour))
