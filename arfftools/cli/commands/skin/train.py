"""`arfftools skin train`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from arfftools.cli import options, skin_options
from arfftools.cli.output import say


def command(
    images: options.Images,
    masks: options.Masks,
    save: options.SaveModel,
    method: Annotated[
        Literal["boosted", "pixels", "clusters"] | None,
        typer.Option(
            "--method", "--by", help="By default the first of these that has all the options given."
        ),
    ] = None,
    negatives: Annotated[
        list[Path] | None,
        typer.Option("-n", "--negatives", help="Photos without skin, which need no masks. May be repeated."),
    ] = None,
    scheme: Annotated[
        str | None,
        typer.Option(help='Any classifier, such as "J48 -M 20". Pixels: InfoGainTree; clusters: NaiveBayes.'),
    ] = None,
    engine: options.EngineChoice = None,
    features: skin_options.Features = None,
    skin: Annotated[int | None, skin_options.SKIN_PIXELS] = None,
    other: Annotated[int | None, skin_options.OTHER_PIXELS] = None,
    edge_threshold: Annotated[float | None, skin_options.EDGE_THRESHOLD] = None,
    k: Annotated[int | None, skin_options.CLUSTERS] = None,
    space: Annotated[skin_options.SpaceName | None, skin_options.SPACE] = None,
    seed: options.Seed = 1,
) -> None:
    """Learn to find skin from photos and masks.

    With no options this is the best method, boosted trees that see shapes, each pixel's surroundings and the
    photo's faces. The options of `extract pixels` and `extract centroids` apply to the other two methods.

    Example: arfftools skin train photos --masks masks -d skin.model
    """
    from arfftools.vision.skin.training import train_skin

    model = train_skin(
        images,
        masks,
        method=method,
        negatives=negatives,
        scheme=scheme,
        engine=engine,
        features=features,
        skin=skin,
        other=other,
        edge_threshold=edge_threshold,
        k=k,
        space=space,
        seed=seed,
    )
    model.save(save)
    say(f"Wrote {save}: {model.method}")
