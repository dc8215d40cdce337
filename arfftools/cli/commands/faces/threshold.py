"""`arfftools faces threshold`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from arfftools.cli.face_options import Users
from arfftools.cli.options import AsJson, ReportPaths, file_to_write
from arfftools.cli.output import say, show_report
from arfftools.core.overwriting import rewriting


def command(
    probes: Annotated[
        list[Path],
        typer.Argument(metavar="PROBES", help="Faces that are not enrolled, named as in a gallery."),
    ],
    load: Users,
    save: Annotated[
        Path | None,
        typer.Option(
            "-d", "--save", callback=file_to_write, help="Write the user base with the recommended threshold."
        ),
    ] = None,
    as_json: AsJson = False,
    reports: ReportPaths = None,
) -> None:
    """Choose the threshold for `faces verify`, from every probe against every user.

    Example: arfftools faces threshold probes -l users.model -d users.model --report roc.pdf
    """
    from arfftools.studies.recognition.thresholds import threshold_report
    from arfftools.vision.recognition.updating import lock_user_base
    from arfftools.vision.recognition.users import load_user_base

    with lock_user_base(save) if save else nullcontext():
        users = load_user_base(load)
        report = threshold_report(users, probes, model=load)
        show_report(report, as_json=as_json, paths=reports)
        if save:
            with rewriting(load):
                users.with_threshold(report.results["threshold"]).save(save)
            say(f"Wrote {save} with the threshold {report.results['threshold']:.5g}")
