"""`arfftools faces train`."""

from pathlib import Path
from typing import Annotated

import typer

from arfftools.cli import detection_options, options
from arfftools.cli.output import say


def command(
    crops: detection_options.Crops,
    negatives: detection_options.Negatives,
    save: options.SaveModel,
    photos: Annotated[
        list[Path] | None,
        typer.Option(
            help="Unlabelled photos with the object in them, to train a last pass. May be repeated."
        ),
    ] = None,
    window: detection_options.WindowSize = "36",
    cell_size: detection_options.CellSize = 4,
    orientations: detection_options.Orientations = 9,
    mirror: Annotated[bool, typer.Option(help="Also learn from mirror images.")] = True,
    augment: Annotated[bool, typer.Option(help="Also learn from tilted, blurred and relit copies.")] = True,
    tilt: Annotated[bool, typer.Option(help="Also find the object leaning by 45 degrees.")] = True,
    random_negatives: detection_options.RandomNegatives = 20_000,
    mining_rounds: Annotated[int, typer.Option(help="Times to refit the template to its false alarms.")] = 1,
    regularisation: Annotated[float, typer.Option("--lambda", help="The SVM's regularisation.")] = 1e-4,
    epochs: Annotated[
        int, typer.Option(help="The network's passes over the crops; 0 for a plain template.")
    ] = 80,
    seed: options.Seed = 1,
) -> None:
    """Train a detector for faces or any other object, from crops of it and images without it.

    Example: arfftools faces train crops --negatives scenes -d faces.model
    """
    from arfftools.vision.detection.recipe import Recipe
    from arfftools.vision.detection.training import train_detector
    from arfftools.vision.detection.window import Window

    recipe = Recipe(
        window=Window(
            **detection_options.window_sides(window), cell_size=cell_size, orientations=orientations
        ),
        mirror=mirror,
        augment=augment,
        tilt=tilt,
        random_negatives=random_negatives,
        mining_rounds=mining_rounds,
        regularisation=regularisation,
        epochs=epochs,
        seed=seed,
    )
    train_detector(crops, negatives, recipe, photos=photos).save(save)
    say(f"Wrote {save}")
