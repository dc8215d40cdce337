"""`arfftools faces threshold`."""

from pathlib import Path
from typing import Annotated

import typer

from arfftools.cli.face_options import Users
from arfftools.cli.options import AsJson, ReportPaths
from arfftools.cli.output import say, show_report


def command(
    probes: Annotated[
        list[Path],
        typer.Argument(metavar="PROBES", help="Faces that are not enrolled, named as in a gallery."),
    ],
    load: Users,
    save: Annotated[
        Path | None, typer.Option("-d", "--save", help="Write the user base with the recommended threshold.")
    ] = None,
    as_json: AsJson = False,
    reports: ReportPaths = None,
) -> None:
    """Choose the threshold for `faces verify`, from every probe against every user.

    Example: arfftools faces threshold probes -l users.model -d users.model --report roc.pdf
    """
    from arfftools.studies.recognition.thresholds import threshold_report
    from arfftools.vision.recognition.users import load_user_base

    users = load_user_base(load)
    report = threshold_report(users, probes, model=load)
    show_report(report, as_json=as_json, paths=reports)
    if save:
        users.with_threshold(report.results["threshold"]).save(save)
        say(f"Wrote {save} with the threshold {report.results['threshold']:.5g}")
