"""`arfftools segment`."""

import functools
from collections.abc import Iterator
from typing import Annotated, Any, Literal

import typer

from arfftools.cli.options import AsJson, Images, OutputFolder, Seed
from arfftools.cli.output import print_json, say
from arfftools.core.plurals import counted

_LONGEST_BAR = 50


def command(
    images: Images,
    output: OutputFolder,
    k: Annotated[str, typer.Option("-k", metavar="N|auto", help="The number of clusters.")] = "5",
    space: Annotated[Literal["rgb", "rg", "hsv", "lab"], typer.Option(help="The colour space.")] = "rgb",
    init: Annotated[
        Literal["random", "spread", "histogram", "kmeans++"],
        typer.Option(help="How to choose the first centroids."),
    ] = "kmeans++",
    auto: Annotated[
        Literal["sweep", "peaks"],
        typer.Option(help="How -k auto chooses: by trying 1 to 10, or by histogram."),
    ] = "sweep",
    peak_share: Annotated[float, typer.Option(help="The share of pixels that makes a peak count.")] = 0.05,
    picture_format: Annotated[
        Literal["png", "ppm"], typer.Option("--format", help="Of the pictures.")
    ] = "png",
    seed: Seed = 1,
    as_json: AsJson = False,
) -> None:
    """Split images into regions of like colour, by k-means.

    Writes STEM.labels.png, STEM.coloured.png, STEM.mean.png and STEM.centroids.json for each image.

    Example: arfftools segment photo.jpg -o out -k auto --space lab
    """
    from arfftools.vision.segmentation import segment
    from arfftools.vision.segmentation.files import segment_files

    count: Any = int(k) if k.isdecimal() else k
    method = functools.partial(
        segment, k=count, space=space, init=init, seed=seed, auto=auto, peak_share=peak_share
    )
    batch = segment_files(images, output, method=method, picture_format=picture_format)
    if as_json:
        print_json(list(batch.results.values()))
    else:
        for path, found in batch.results.items():
            clusters, passes = counted(found["k"], "cluster"), counted(found["passes"], "pass", "passes")
            typer.echo(f"{path}: {clusters}, error {found['error']:.4g}, {passes}")
            for line in _curve_lines(found):
                typer.echo(line)
    if batch.results:
        say(f"Wrote pictures and centroids to {output}")
    batch.raise_failures()


def _curve_lines(found: dict[str, Any]) -> Iterator[str]:
    """The error at each k of a sweep, as bars."""
    for point in found["curve"]:
        bar = "#" * round(_LONGEST_BAR * point["error"] / (found["curve"][0]["error"] or 1))
        chosen = " <- chosen" if point["k"] == found["k"] else ""
        yield f"  k = {point['k']:2}  error {point['error']:9.5g}  {bar}{chosen}".rstrip()
