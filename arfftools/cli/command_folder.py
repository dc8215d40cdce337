"""Finding commands by their modules' names, and listing them for --help."""

import importlib
import pkgutil
from typing import Any

import typer
from typer.core import TyperGroup

from arfftools.cli.weka_flags import refuse_weka_flags
from arfftools.core.errors import UsageError, suggestion
from arfftools.core.scheme import with_hyphen

_ROOT = "arfftools.cli.commands"
_ROOT_SECTIONS = {
    "Data files": ["info", "validate", "convert", "split", "merge", "diff", "filter"],
    "Learning": [
        "classify",
        "compare",
        "predict",
        "export",
        "cluster",
        "associate",
        "rank",
        "select",
        "experiment",
        "weka",
    ],
    "Images": ["extract", "segment", "skin", "faces", "study"],
}


class CommandFolder(TyperGroup):
    """A group with a command for each module of a package. A module loads only when it is needed."""

    package = _ROOT

    def list_commands(self, ctx: Any) -> list[str]:
        folder = importlib.import_module(self.package).__path__
        return [module.name.replace("_", "-") for module in pkgutil.iter_modules(folder)]

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = importlib.import_module(f"{self.package}.{cmd_name.replace('-', '_')}")
        if hasattr(module, "__path__"):
            group = CommandFolder(
                name=cmd_name, help=module.__doc__, no_args_is_help=True, rich_markup_mode=None
            )
            group.package = module.__name__
            return group
        single = typer.Typer(add_completion=False, rich_markup_mode=None)
        single.command(cmd_name, no_args_is_help=False, context_settings=getattr(module, "SETTINGS", None))(
            module.command
        )
        return typer.main.get_command(single)

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        names = self.list_commands(ctx)
        if args[0] not in names and not ctx.resilient_parsing:
            hint = suggestion(args[0], names) or f"see {ctx.command_path} --help"
            raise UsageError(f"there is no command {args[0]!r}", hint=hint)
        name, command, words = super().resolve_command(ctx, args)
        if self.package == _ROOT:
            words = list(map(with_hyphen, words))
            refuse_weka_flags(args[0], command, words)
        return name, command, words

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        sections = _ROOT_SECTIONS if self.package == _ROOT else {}
        others = [name for name in self.list_commands(ctx) if not any(name in s for s in sections.values())]
        for title, names in {**sections, "Other commands" if sections else "Commands": others}.items():
            rows = [(name.ljust(10), self.get_command(ctx, name).get_short_help_str(200)) for name in names]
            with formatter.section(title):
                formatter.write_dl(rows)
