"""`arfftools faces detect`."""

from pathlib import Path
from typing import Annotated

import typer

from arfftools.cli import detection_options, options
from arfftools.cli.output import print_json, say


def command(
    images: options.Images,
    load: options.OptionalLoadModel = None,
    threshold: detection_options.Threshold = 0.0,
    smallest: detection_options.Smallest = None,
    largest: Annotated[float | None, typer.Option(help="The widest box to look for, in pixels.")] = None,
    sideways: Annotated[
        bool, typer.Option("--sideways", help="Also search photos on their side or upside down. 4x slower.")
    ] = False,
    output: Annotated[
        Path | None,
        typer.Option(
            "-o",
            "--output",
            callback=options.folder_to_write,
            help="A folder for STEM.boxes.jpg, with the boxes drawn.",
        ),
    ] = None,
    csv: Annotated[
        Path | None,
        typer.Option("--csv", callback=options.file_to_write, help="Also write the boxes to this .csv file."),
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Find faces, and print their boxes (x0 y0 x1 y1, inclusive pixels from 0) and scores.

    Example: arfftools faces detect photo.jpg -o out
    """
    from arfftools.vision.detection.detector import load_detector
    from arfftools.vision.detection.files import detect_in_files, detection_records, write_detections

    batch = detect_in_files(
        images,
        detector=load_detector(load),
        threshold=threshold,
        smallest=smallest,
        largest=largest,
        sideways=sideways,
        pictures=output,
    )
    if as_json:
        print_json(detection_records(batch.results))
    else:
        for path, found in batch.results.items():
            lines = [f"  {' '.join(f'{edge:5}' for edge in one.box)}  score {one.score:.2f}" for one in found]
            typer.echo("\n".join([f"{path}: {len(found)} found", *lines]))
    if csv and batch.results:
        write_detections(batch.results, csv)
        say(f"Wrote {csv}")
    if output and batch.results:
        say(f"Wrote pictures to {output}")
    batch.raise_failures()
