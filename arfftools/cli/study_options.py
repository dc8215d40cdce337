"""Options that the studies share."""

from pathlib import Path
from typing import Annotated

import typer

DiscussionFile = Annotated[
    Path | None,
    typer.Option("--discussion", help="A text file of your own words, to go where the blank lines are."),
]
