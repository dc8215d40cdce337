import sys
from dataclasses import asdict
from importlib.util import find_spec
from typing import Annotated, Any

import typer

from arfftools.cli import options
from arfftools.cli.output import print_json
from arfftools.core.errors import ArffToolsError, SetupError
from arfftools.core.version import VERSION, WEKA_VERSION

_EXTRAS = {"sklearn": "sklearn", "pandas": "pandas", "dask": "distributed"}


def command(
    schemes: Annotated[
        bool, typer.Option("--schemes", help="List Weka's classifiers, clusterers, filters and evaluators.")
    ] = False,
    compile_first: Annotated[
        bool, typer.Option("--compile", help="Compile all native code now, so that no first run is slow.")
    ] = False,
    as_json: options.AsJson = False,
) -> None:
    """Check that Java and Weka work, and show what is installed.

    Example: arfftools doctor
    """
    from arfftools.bridge.doctor import check_weka
    from arfftools_native.runtime.threads import thread_count

    if schemes:
        _list_schemes(as_json)
        return
    if compile_first:
        from arfftools.studies.rehearsal import compile_all

        compile_all()
    facts: dict[str, Any] = {
        "arfftools": VERSION,
        "python": sys.version.split()[0],
        "threads": thread_count(),
        "extras": {extra: find_spec(module) is not None for extra, module in _EXTRAS.items()},
    }
    try:
        facts["bridge"] = asdict(check_weka())
    except ArffToolsError as error:
        raise SetupError(error.message, hint=error.hint, where=error.where) from error
    finally:
        print_json(facts) if as_json else typer.echo(_text(facts))


def _text(facts: dict[str, Any]) -> str:
    extras = (f"{name} ({'installed' if found else 'absent'})" for name, found in facts["extras"].items())
    lines = {
        "arfftools": f"{facts['arfftools']} on Python {facts['python']}, {facts['threads']} threads",
        "Extras": ", ".join(extras),
    }
    if (bridge := facts.get("bridge")) is None:
        lines["Weka"] = "does not run; the native engine works without it"
    else:
        origin = "embedded" if bridge["is_embedded"] else "from ARFFTOOLS_JAVA"
        caveat = "" if bridge["weka"] == WEKA_VERSION else f"; the native engine reproduces {WEKA_VERSION}"
        archive = "with" if bridge["has_class_archive"] else "without"
        lines |= {
            "Java": f"{bridge['java']}, {origin}, in {bridge['java_home']}",
            "Heap": f"up to {bridge['heap_megabytes']:,} MB (ARFFTOOLS_HEAP changes it)",
            "Pinned": f"{bridge['charset']}, {bridge['zone']}, {bridge['locale']}",
            "Start-up": f"{bridge['seconds']:.2f} s, {archive} a class archive",
            "Weka": f"{bridge['weka']} works: J48 learned and predicted a test table{caveat}",
        }
    return "\n".join(f"{name:<11}{line}" for name, line in lines.items())


def _list_schemes(as_json: bool) -> None:
    from arfftools.bridge.schemes import scheme_names
    from arfftools.core.scheme import KINDS

    names = {f"{kind.noun}s": scheme_names(kind) for kind in KINDS}
    print_json(names) if as_json else typer.echo(
        "\n".join(name for group in names.values() for name in group)
    )
