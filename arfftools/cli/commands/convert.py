import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from arfftools.cli.output import say
from arfftools.cli.reading import with_read_options
from arfftools.core.errors import UsageError
from arfftools.core.overwriting import is_same_file
from arfftools.formats.options import ReadOptions, WriteOptions


@with_read_options
def command(
    files: Annotated[list[Path], typer.Argument(metavar="IN OUT", help="With -o, one or more inputs.")],
    *,
    outputs: Annotated[
        list[Path] | None, typer.Option("-o", "--output", help="A folder, or one file for each input.")
    ] = None,
    like: Annotated[Path | None, typer.Option(help="Give the output this file's header.")] = None,
    target_format: Annotated[
        str | None, typer.Option("--to", metavar="FORMAT", help="The output's format, if not its ending.")
    ] = None,
    class_attribute: Annotated[
        str | None,
        typer.Option("-c", "--class", help="The class: it goes last, and is nominal even if 0 and 1."),
    ] = None,
    sparse: Annotated[bool | None, typer.Option("--sparse/--dense", help="How to write ARFF rows.")] = None,
    guard_formulas: Annotated[
        bool, typer.Option(help="In CSV, put an apostrophe before text that a spreadsheet would run.")
    ] = True,
    reading: ReadOptions,
) -> None:
    """Convert between ARFF, XRFF, CSV, TSV, Excel, Parquet and LIBSVM.

    C4.5's files, Weka's JSON and a folder of texts with a subfolder for each class are read too.
    Several inputs get one shared header, so that Weka finds them compatible. Names may end in .gz, and - is
    standard input or output.

    \b
    Examples:
      arfftools convert survey.xlsx survey.arff
      arfftools convert train.csv test.csv -o folder
      arfftools convert new.csv new.arff --like train.arff
    """
    from arfftools.formats.conversion import convert_together

    pairs = _pairs(files, outputs or [], target_format)
    if class_attribute is not None:
        reading["class_attribute"] = class_attribute
    output: WriteOptions = {"format": target_format, "sparse": sparse, "guard_formulas": guard_formulas}
    if not outputs and _may_be_two_inputs(*files):
        _refuse_change(
            files[0],
            files[1],
            lambda trial: convert_together({files[0]: trial}, like=like, output=output, **reading),
        )
    counts = convert_together(dict(pairs), like=like, output=output, **reading)
    for (_, target), rows in zip(pairs, counts, strict=True):
        if str(target) != "-":
            say(f"Wrote {rows:,} rows to {target}")


def _pairs(files: list[Path], outputs: list[Path], target_format: str | None) -> list[tuple[Path, Path]]:
    from arfftools.formats.endings import stem

    if len(set(files)) < len(files) and outputs:
        raise UsageError("an input is named twice")
    if not outputs and len(files) == 2:
        files, outputs = files[:1], files[1:]
    if len(outputs) == 1 and (outputs[0].is_dir() or (len(files) > 1 and not outputs[0].suffix)):
        outputs = [outputs[0] / f"{stem(file)}.{target_format or 'arff'}" for file in files]
    if len(outputs) != len(files):
        raise UsageError(
            "give IN and OUT, or several inputs with -o FOLDER or one -o for each",
            hint="to put several files into one, use: arfftools merge",
        )
    return list(zip(files, outputs, strict=True))


def _may_be_two_inputs(first: Path, second: Path) -> bool:
    """As in `convert *.csv` or `convert train.csv test.csv`, with the -o forgotten."""
    parts = [set(re.findall("train|test|valid", path.name.lower())) for path in (first, second)]
    are_parts = all(parts) and parts[0].isdisjoint(parts[1])
    are_alike = first.suffix.lower() == second.suffix.lower()
    has_content = second.is_file() and second.stat().st_size > 0
    return (are_parts or are_alike) and has_content and not is_same_file(first, second)


def _refuse_change(first: Path, second: Path, convert_to: Callable[[Path], object]) -> None:
    """The same command may be run again: it loses nothing if it writes what is there already."""
    import filecmp
    import tempfile

    with tempfile.TemporaryDirectory() as folder:
        convert_to(trial := Path(folder, second.name))
        if not filecmp.cmp(trial, second, shallow=False):
            raise UsageError(
                f"this would overwrite {second} with the rows of {first}",
                hint=f"to convert both, add -o FOLDER; to overwrite, write: -o {second}",
            )
