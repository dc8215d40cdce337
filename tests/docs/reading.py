"""The manual's pages and the program's commands, as the tests of both read them."""

import re
from pathlib import Path

import typer

from arfftools.cli.root import app

CHECKOUT = Path(__file__).parents[2]
PAGES = [CHECKOUT / "README.md", CHECKOUT / "reports/README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]


def text_of(page):
    return (CHECKOUT / page).read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text_of(page), re.MULTILINE | re.DOTALL)


def commands(group=None, path=()):
    group = group or typer.main.get_command(app)
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        is_group = hasattr(command, "list_commands")
        yield from commands(command, (*path, name)) if is_group else [((*path, name), command)]


def flags_of(command):
    return {"--help"}.union(*([*option.opts, *option.secondary_opts] for option in command.params))
