"""The Report that studies return, which prints, saves and shows itself."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

from arfftools.core.atomic import PathLike, open_input
from arfftools.core.errors import ArffToolsError, DataError
from arfftools.report.content import ReportContent


class Report(ReportContent):
    """What a run found, as `classify`, `compare`, `experiment` and the studies return it.

    Print it to see what the command would show, or `save` it as a PDF or another page.

    Parameters
    ----------
    title, subtitle, sections
        What its pages show.
    provenance
        The run's versions, options and inputs.
    results
        The figures as plain data, for programs. This is what `--json` prints.

    Examples
    --------
    >>> report = arfftools.classify("J48", iris)
    >>> report.results["correct"]
    144.0
    >>> report.save("iris.html")
    """

    def save(self, path: PathLike) -> None:
        """Write the report in the format that the name's ending asks for.

        Parameters
        ----------
        path
            Ends in .pdf, .html, .tex, .md, .csv, .json or .txt. The figures of ``paper.tex`` or ``paper.md``
            go into the folder ``paper-figures`` beside it, each as a vector file.
        """
        from arfftools.report.files import save_report

        save_report(self, path)

    def __str__(self) -> str:
        from arfftools.report.terminal import render_text

        return render_text(self)

    def __repr__(self) -> str:
        return f"<Report {self.title!r}>"

    def _repr_html_(self) -> str:
        from arfftools.report.html import render_fragment

        return render_fragment(self)


def load_report(path: PathLike) -> Report:
    """Open a saved run, to print it or to save it in another format.

    Parameters
    ----------
    path
        A report that was saved with a .json name, or printed by --json.

    Returns
    -------
    Report
    """
    from arfftools.report.run_file import report_from_document

    with open_input(path) as stream:
        content = stream.read()
    with blaming_damage(path):
        return Report(**vars(report_from_document(json.loads(content))))


@contextmanager
def blaming_damage(path: PathLike) -> Iterator[None]:
    """For loading or rendering a run file, whose parts may not fit each other."""
    try:
        yield
    except ArffToolsError as error:
        error.where = error.where or str(path)
        raise
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError) as error:
        raise DataError(
            "this is not an arfftools run file, or it is damaged",
            where=path,
            hint="make one by adding --report run.json to a command",
        ) from error
