from pathlib import Path
from typing import Annotated, Any, cast

import typer

from arfftools.cli.options import ClassAttribute, Seed, folder_to_write, percentage
from arfftools.cli.output import say
from arfftools.cli.reading import with_read_options
from arfftools.core.errors import UsageError
from arfftools.core.overwriting import check_outputs
from arfftools.formats.options import ReadOptions


@with_read_options
def command(
    file: Annotated[Path, typer.Argument(help="A data file in any format.")],
    outputs: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[TRAIN TEST]", help="The two files to write, in place of -o."),
    ] = None,
    *,
    folder: Annotated[
        Path | None,
        typer.Option(
            "-o",
            "--output",
            callback=folder_to_write,
            help="The folder to write into.  [default: the file's]",
        ),
    ] = None,
    percent: Annotated[
        float | None,
        typer.Option(
            "-p",
            "--percent",
            metavar="PERCENT",
            parser=percentage,
            help="The share of rows to train on.  [default: 66]",
        ),
    ] = None,
    folds: Annotated[
        int | None, typer.Option("-x", "--folds", min=2, help="Write a pair for each fold.")
    ] = None,
    group: Annotated[
        str | None,
        typer.Option("-g", "--group", metavar="NAME", help="Rows that share this stay on one side."),
    ] = None,
    stratify: Annotated[bool, typer.Option(help="Keep the class balance in every part.")] = True,
    class_attribute: ClassAttribute = None,
    seed: Seed = 1,
    target_format: Annotated[str, typer.Option("--to", metavar="FORMAT", help="The parts' format.")] = "arff",
    reading: ReadOptions,
) -> None:
    """Split a data set into training and test files that share a header.

    \b
    Examples:
      arfftools split data.arff train.arff test.arff -p 80
      arfftools split faces.csv -x 5 --group person -o folds
    """
    from arfftools.evaluation.sources import load
    from arfftools.formats.endings import stem
    from arfftools.formats.files import write
    from arfftools.formats.flattening import keeping_class, note_losses
    from arfftools.formats.registry import output_format
    from arfftools.prepare.split import split, split_folds

    if folds and (percent is not None or outputs):
        raise UsageError("--folds goes with neither --percent nor TRAIN TEST", hint="name a folder with -o")
    if outputs and (len(outputs) != 2 or folder):
        raise UsageError("name two new files, TRAIN and TEST, or else a folder with -o")
    tags = [f"-fold{fold:0{len(str(folds))}}" for fold in range(1, folds + 1)] if folds else [""]
    names = [f"{stem(file)}{tag}-{side}.{target_format}" for tag in tags for side in ("train", "test")]
    paths = outputs or [(folder or file.parent) / name for name in names]
    for path in paths:
        output_format(path)
    table = load(file, class_attribute=class_attribute, **cast(dict[str, Any], reading))
    check_outputs(paths)
    if folds:
        pairs = split_folds(table, folds, group=group, stratify=stratify, seed=seed)
    else:
        pairs = iter(
            [split(table, 66 if percent is None else percent, group=group, stratify=stratify, seed=seed)]
        )
    for part, path in zip((part for pair in pairs for part in pair), paths, strict=True):
        write(part if class_attribute else keeping_class(part, path), path)
        say(f"Wrote {len(part):,} rows to {path}")
    note_losses(table, paths[0])
