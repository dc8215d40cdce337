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
    keep: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Write only this column and the prediction, named as the class. May be repeated.",
        ),
    ] = None,
    columns: Annotated[
        list[str] | None,
        typer.Option(metavar="A,B=NEW", help="Write only these columns, in this order. OLD=NEW renames one."),
    ] = None,
    like: Annotated[
        Path | None,
        typer.Option(
            metavar="TRAIN", help="The training data of a Weka model that was saved without a header."
        ),
    ] = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Label new rows with a saved model.

    The model comes from classify -d, cluster -d or Weka. Columns are matched by name. The output, which is
    CSV on standard output unless -o names a file, has the input's columns, the prediction and the
    probabilities. With --repair, a label that the model never saw counts as missing.

    \b
    Examples:
      arfftools predict -l iris.model flowers.csv -o labelled.csv
      arfftools predict -l titanic.model test.csv --keep PassengerId -o submission.csv
      arfftools predict -l titanic.model test.csv --columns PassengerId=Id,probability_1=Risk
    """
    import csv

    from arfftools.formats.files import read
    from arfftools.studies.predict import predict
    from arfftools.studies.saved_models import load_model

    chosen = [name for row in csv.reader(columns or (), skipinitialspace=True) for name in row]
    fitted = load_model(model, like=None if like is None else read(like))
    labelled = predict(fitted, data, output=output or "-", keep=keep or (), columns=chosen, **reading)
    if output is not None:
        say(f"Wrote {len(labelled):,} predictions to {output}")
