"""`arfftools extract eigenfaces`."""

from pathlib import Path
from typing import Annotated

import typer

from arfftools.cli.face_options import EigenfaceCount, FaceSize, FirstPhotos, Gallery, TestFaces
from arfftools.cli.options import OutputFile, file_to_write
from arfftools.cli.output import say
from arfftools.core.errors import UsageError
from arfftools.core.overwriting import check_outputs


def command(
    gallery: Gallery,
    output: OutputFile,
    test_output: Annotated[
        Path | None, typer.Option("--test-out", callback=file_to_write, help="The test file to write.")
    ] = None,
    test: TestFaces = None,
    first: FirstPhotos = None,
    count: EigenfaceCount = None,
    size: FaceSize = None,
    pixels: Annotated[
        bool, typer.Option("--pixels", help="Write grey levels instead, for Weka's PrincipalComponents.")
    ] = False,
) -> None:
    """Write faces' eigenface coefficients as a train and test pair, fitted on the training faces only.

    Example: arfftools extract eigenfaces orl --first 5 -n 40 -o train.arff --test-out test.arff
    """
    from arfftools.formats.files import write
    from arfftools.vision.recognition.gallery import load_gallery, load_split
    from arfftools.vision.recognition.tables import eigenface_tables, pixel_tables

    if test_output is None and (test or first):
        raise UsageError("there is nowhere to write the test faces", hint="add --test-out FILE")
    check_outputs(filter(None, (output, test_output)))
    if pixels and count:
        raise UsageError("--pixels writes no eigenfaces, so it takes no --count")
    parts = load_split(gallery, test, first=first) if test_output else (load_gallery(gallery),)
    tables = pixel_tables(*parts, size=size) if pixels else eigenface_tables(*parts, count=count, size=size)
    for table, path in zip(tables, filter(None, (output, test_output)), strict=True):
        write(table, path)
        say(f"Wrote {len(table):,} faces with {len(table.attributes) - 1} attributes to {path}")
