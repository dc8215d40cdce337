"""arfftools predict"""

from pathlib import Path
from typing import Annotated, Any

import typer

from arfftools.cli import options
from arfftools.cli.output import say
from arfftools.cli.reading import with_read_options


@with_read_options
def command(
    data: Annotated[Path, typer.Argument(help="The rows to label: ARFF, CSV or any format that is read.")],
    model: options.LoadModel,
    output: options.OptionalOutputFile = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Label new rows with a saved model.

    The model comes from classify -d or from Weka. Columns are matched by name. The output, which is CSV on
    standard output unless -o names a file, has the input's columns, the prediction and the probabilities.
    With --repair, a label that the model never saw counts as missing.

    Example: arfftools predict -l iris.model flowers.csv -o labelled.csv
    """
    from arfftools.formats.files import write
    from arfftools.studies.predict import predict

    labelled = predict(model, data, output=output, **reading)
    if output is None:
        write(labelled, "-", format="csv")
    else:
        say(f"Wrote {len(labelled):,} predictions to {output}")
