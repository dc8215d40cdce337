"""`arfftools demo`."""

from pathlib import Path

from arfftools.cli import options
from arfftools.cli.output import say, show_report


def command(output: options.OutputFolder = Path("arfftools-demo"), as_json: options.AsJson = False) -> None:
    """Go from photos to ARFF files to a report of Weka beside the native engine, on photos that ship.

    Example: arfftools demo -o my-demo
    """
    from arfftools.studies.demo import run_demo

    show_report(run_demo(output), as_json=as_json, paths=None)
    say(f"Wrote train.arff, test.arff, overlays and the report to {output}. Open {output / 'report.html'}")
