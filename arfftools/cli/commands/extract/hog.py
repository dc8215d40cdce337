"""`arfftools extract hog`."""

from typing import Annotated

import typer

from arfftools.cli import detection_options, options
from arfftools.cli.output import say


def command(
    crops: detection_options.Crops,
    output: options.OutputFile,
    negatives: detection_options.OptionalNegatives = None,
    random_negatives: Annotated[
        int | None, typer.Option(help="Windows to cut from the negatives: by default one for each crop.")
    ] = None,
    window: detection_options.WindowSize = "36",
    cell_size: detection_options.CellSize = 6,
    orientations: detection_options.Orientations = 9,
    seed: options.Seed = 1,
) -> None:
    """Write the HOG descriptors of crops (class object) and of random windows of scenes (class background).

    Example: arfftools extract hog crops --negatives scenes -o hog.arff
    """
    from arfftools.formats.files import write
    from arfftools.vision.detection.descriptors import extract_hog
    from arfftools.vision.detection.window import Window

    shape = Window(**detection_options.window_sides(window), cell_size=cell_size, orientations=orientations)
    table = extract_hog(crops, negatives or None, window=shape, random_negatives=random_negatives, seed=seed)
    write(table, output)
    say(f"Wrote {len(table):,} descriptors of {len(table.attributes) - 1:,} values to {output}")
