import sys
import warnings
from typing import Annotated

import typer

SETTINGS = {"ignore_unknown_options": True, "allow_interspersed_args": False}


def command(
    arguments: Annotated[
        list[str], typer.Argument(metavar="CLASS ARGUMENTS...", help="What follows java -cp weka.jar.")
    ],
) -> None:
    """Run any of Weka's own command lines, unchanged.

    Write arfftools weka in place of java -cp weka.jar, and the same text comes out, apart from the times.
    Add -h after the class's name to list its options.

    Example: arfftools weka weka.classifiers.trees.J48 -t iris.arff -C 0.25
    """
    from arfftools.weka_command.advice import for_wekas_command_line
    from arfftools.weka_command.run import weka_output

    show = warnings.showwarning  # It is put back when the command ends.
    warnings.showwarning = lambda note, *rest, **more: show(for_wekas_command_line(str(note)), *rest, **more)
    sys.stdout.writelines(weka_output(arguments))
