"""`arfftools skin detect`."""

from typing import Annotated

import typer

from arfftools.cli import options, skin_options
from arfftools.cli.output import print_json, say


def command(
    images: options.Images,
    output: options.OutputFolder,
    load: options.OptionalLoadModel = None,
    threshold: skin_options.Threshold = None,
    probability: Annotated[
        bool, typer.Option("--probability", help="Also write STEM.probability.png: black is 0, white is 1.")
    ] = False,
    as_json: options.AsJson = False,
) -> None:
    """Find skin, and write each photo's STEM.mask.png (white = skin) and STEM.overlay.png.

    Example: arfftools skin detect photo.jpg -o out
    """
    from arfftools.vision.skin.detection import detect_skin
    from arfftools.vision.skin.saved import load_skin_model

    batch = detect_skin(
        images, output, model=load_skin_model(load), threshold=threshold, probability=probability
    )
    if as_json:
        print_json(
            [
                {
                    "image": str(path),
                    "mask": str(f.mask),
                    "overlay": str(f.overlay),
                    "skin_share": f.skin_share,
                    **({"probability": str(f.probability)} if probability else {}),
                }
                for path, f in batch.results.items()
            ]
        )
    else:
        for path, found in batch.results.items():
            typer.echo(f"{path}: {found.skin_share:.1%} skin")
    if batch.results:
        say(f"Wrote masks and overlays to {output}")
    batch.raise_failures()
