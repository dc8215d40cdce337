"""Options that several commands share, so that one thing has one name everywhere."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from arfftools.core.atomic import check_output_folder, check_writable
from arfftools.report.endings import report_ending

# Outputs are checked first, so that a slip does not cost a long run.


def _check_report_paths(paths: list[Path] | None) -> list[Path] | None:
    for path in paths or ():
        check_writable(path)
        report_ending(path)
    return paths


def file_to_write(path: Path | None) -> Path | None:
    if path is not None:
        check_writable(path)
    return path


def folder_to_write(path: Path | None) -> Path | None:
    check_output_folder(path)
    return path


Train = Annotated[Path, typer.Option("-t", "--train", help="Training data, in any format that is read.")]
Test = Annotated[Path | None, typer.Option("-T", "--test", help="Test data, matched to training by name.")]
Folds = Annotated[int | None, typer.Option("-x", "--folds", min=2, help="Cross-validation folds.")]
ClassAttribute = Annotated[
    str | None,
    typer.Option(
        "-c",
        "--class",
        help="The class: first, last, a position from 1, or a name.  [default: the file's own, or the last]",
    ),
]
Seed = Annotated[int, typer.Option("-s", "--seed", help="Random seed.")]
EngineChoice = Annotated[
    Literal["native", "weka", "sklearn"] | None,
    typer.Option("--engine", help="By default native where it has the scheme and options, else Weka."),
]
TwinEngine = Annotated[
    Literal["native", "weka"] | None,
    typer.Option("--engine", help="By default native where it has the scheme and options, else Weka."),
]
Encoding = Annotated[str | None, typer.Option("--encoding", help="The input's text encoding, if known.")]
SaveModel = Annotated[
    Path, typer.Option("-d", "--save", callback=file_to_write, help="Write the model to this file.")
]
OptionalSaveModel = Annotated[
    Path | None, typer.Option("-d", "--save", callback=file_to_write, help="Write the model to this file.")
]
LoadModel = Annotated[Path, typer.Option("-l", "--load", help="A saved model.")]
OptionalLoadModel = Annotated[
    Path | None, typer.Option("-l", "--load", help="A saved model, in place of the one that ships.")
]
OutputFile = Annotated[
    Path, typer.Option("-o", "--output", callback=file_to_write, help="The file to write.")
]
OptionalOutputFile = Annotated[
    Path | None, typer.Option("-o", "--output", callback=file_to_write, help="The file to write.")
]
OutputFolder = Annotated[
    Path, typer.Option("-o", "--output", callback=folder_to_write, help="The folder to write into.")
]
OptionalOutputFolder = Annotated[
    Path | None, typer.Option("-o", "--output", callback=folder_to_write, help="The folder to write into.")
]
Images = Annotated[list[Path], typer.Argument(metavar="IMAGES", help="Image files, folders or list files.")]
Masks = Annotated[Path, typer.Option("--masks", help="Folder of masks (white = skin), paired by name.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the results as JSON.")]
ReportPaths = Annotated[
    list[Path] | None,
    typer.Option(
        "--report",
        callback=_check_report_paths,
        help="Also write a report: .pdf, .html, .tex, .md, .csv, .json or .txt. May be repeated.",
    ),
]


def percentage(text: str) -> float:
    """A number that may end in %."""
    return float(text.removesuffix("%"))
