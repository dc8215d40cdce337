"""Options that the learning commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from arfftools.cli.options import file_to_write, percentage
from arfftools.core.errors import UsageError

SCHEMES_HELP = 'Weka\'s names and options, each scheme in quotes if it has any: "J48 -C 0.1".'


class EngineName(StrEnum):
    native = "native"
    weka = "weka"
    sklearn = "sklearn"


Schemes = Annotated[list[str] | None, typer.Argument(metavar="SCHEME...", help=SCHEMES_HELP)]
Engines = Annotated[
    list[EngineName] | None, typer.Option("--engine", help="Run on this engine. May be repeated.")
]
Split = Annotated[
    float | None,
    typer.Option(
        "--split",
        "-split-percentage",
        metavar="PERCENT",
        parser=percentage,
        help="Train on this share, test on the rest.",
    ),
]
PreserveOrder = Annotated[
    bool, typer.Option("--preserve-order", "-preserve-order", help="Do not shuffle before --split.")
]
Ignore = Annotated[
    list[str] | None,
    typer.Option("--ignore", metavar="NAME", help="Drop this column before anything else. May be repeated."),
]
Group = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="Keep rows that share this column's value on one side. It is no feature."
    ),
]
Costs = Annotated[
    str | None,
    typer.Option("-m", "--costs", metavar="COSTS", help='A cost file in Weka\'s form, or "[0 1; 5 0]".'),
]
LearningCurve = Annotated[
    str | None,
    typer.Option(metavar="PERCENTS", help="Also train on these shares of the training rows: 10,25,50."),
]
Filters = Annotated[
    list[str] | None,
    typer.Option("-F", "--filter", help="A filter to fit on each training set first. May be repeated."),
]
NoCv = Annotated[bool, typer.Option("--no-cv", "-no-cv", help="Fit once, and score the training rows.")]
Positive = Annotated[
    str | None,
    typer.Option(metavar="LABEL", help="Show thresholds for this class. By default it is the rarest."),
]
Predictions = Annotated[
    Path | None,
    typer.Option(
        metavar="OUT",
        callback=file_to_write,
        help="Write each tested row with its prediction and probabilities.",
    ),
]
OptionalTrain = Annotated[
    Path | None, typer.Option("-t", "--train", help="Training data, in any format that is read.")
]


def refuse_beside_saved_models(**given: object) -> None:
    """Refuse the options of training. Each keyword is what users call one."""
    if used := [name.replace("_", "-") for name, value in given.items() if value]:
        what = "a scheme" if used[0] == "scheme" else f"--{used[0]}"
        raise UsageError(
            f"a saved model is already trained, so -l cannot go with {what}",
            hint="leave it out, and give the rows to score with -T",
        )
