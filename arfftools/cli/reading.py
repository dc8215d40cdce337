"""The options of every command that reads data files as they come."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any, Literal

import typer

from arfftools.cli.options import Encoding
from arfftools.core.errors import UsageError
from arfftools.formats.options import ReadOptions


def _columns(flag: str, help_text: str) -> Any:
    return typer.Option(flag, metavar="NAME", help=f"{help_text} May be repeated; * is every other column.")


def _label_map(pairs: list[str]) -> dict[str, str]:
    """A label may hold = itself, as <=50K does. So each way to part a pair is kept, and the data decides."""
    for pair in pairs:
        if "=" not in pair:
            raise UsageError(f"--relabel takes OLD=NEW, not {pair!r}", hint="as in --relabel yes.=yes")
    return {pair[:at]: pair[at + 1 :] for pair in pairs for at, mark in enumerate(pair) if mark == "="}


def _read_options(
    *,
    repair: Annotated[
        bool, typer.Option("--repair", help="Fix what is otherwise an error, and list every change.")
    ] = False,
    numeric: Annotated[list[str] | None, _columns("--numeric", "Make a column numeric.")] = None,
    nominal: Annotated[list[str] | None, _columns("--nominal", "Make a column nominal.")] = None,
    string: Annotated[list[str] | None, _columns("--string", "Make a column a string.")] = None,
    date: Annotated[
        list[str] | None, _columns("--date", "Make a column a date; NAME=PATTERN for Java's.")
    ] = None,
    source_format: Annotated[
        str | None, typer.Option("--from", metavar="FORMAT", help="The input's format, if not its ending.")
    ] = None,
    encoding: Encoding = None,
    separator: Annotated[
        str | None, typer.Option(help="What separates cells in CSV, such as ';' or tab.")
    ] = None,
    quotes: Annotated[
        bool | None,
        typer.Option("--quotes/--no-quotes", help="Whether quotation marks enclose cells in CSV."),
    ] = None,
    decimal: Annotated[Literal[".", ","] | None, typer.Option(help="The decimal mark.")] = None,
    day_first: Annotated[
        bool | None, typer.Option("--day-first/--month-first", help="How to read 01/02/2024.")
    ] = None,
    missing: Annotated[
        list[str] | None,
        typer.Option(metavar="TEXT", help="A spelling of missing, in place of the usual. May be repeated."),
    ] = None,
    relabel: Annotated[
        list[str] | None,
        typer.Option(
            metavar="OLD=NEW",
            help="Read one label as another; COLUMN:OLD=NEW in one column. May be repeated.",
        ),
    ] = None,
    first_index: Annotated[
        int | None, typer.Option(min=0, max=1, help="Where a LIBSVM file's indices start.")
    ] = None,
    class_as: Annotated[
        Literal["label", "position"] | None,
        typer.Option(help="What a LIBSVM file's class numbers stand for."),
    ] = None,
    header: Annotated[
        bool | None, typer.Option("--header/--no-header", help="Whether the first row holds the names.")
    ] = None,
    skip_rows: Annotated[int | None, typer.Option(min=0, help="Lines above the table.")] = None,
    skip_footer: Annotated[int | None, typer.Option(min=0, help="Filled rows below the table.")] = None,
    sheet: Annotated[str | None, typer.Option(help="A workbook's sheet, by name or position from 1.")] = None,
    century: Annotated[
        int | None, typer.Option(help="The first year that two digits can mean.  [default: 1950]")
    ] = None,
    zone: Annotated[
        str | None, typer.Option(help="The zone of times that name none.  [default: UTC]")
    ] = None,
) -> ReadOptions:
    named = {"numeric": numeric, "nominal": nominal, "string": string}
    types = {name: kind for kind, names in named.items() for name in names or ()}
    types |= {name: f"date {pattern}" for name, _, pattern in (text.partition("=") for text in date or ())}
    return {
        "repair": repair,
        "types": types,
        "format": source_format,
        "encoding": encoding,
        "separator": separator,
        "quotes": quotes,
        "decimal": decimal,
        "day_first": day_first,
        "missing": missing or None,
        "relabel": _label_map(relabel or []) or None,
        "first_index": first_index,
        "class_as": class_as,
        "header": header,
        "skip_rows": skip_rows,
        "skip_footer": skip_footer,
        "sheet": sheet,
        "century": century,
        "zone": zone,
    }


def with_read_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command all the options above, gathered into its parameter `reading`."""
    shared = inspect.signature(_read_options).parameters
    own = [each for each in inspect.signature(command).parameters.values() if each.name != "reading"]

    @functools.wraps(command)
    def wrapper(**arguments: Any) -> None:
        reading = _read_options(**{name: arguments.pop(name) for name in shared})
        command(reading=reading, **arguments)

    parameters = [*own, *shared.values()]
    vars(wrapper)["__signature__"] = inspect.Signature(parameters)
    wrapper.__annotations__ = {each.name: each.annotation for each in parameters}
    return wrapper
