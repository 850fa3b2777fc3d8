"""The program. Each command imports its use case when it runs, which keeps --help and completion quick."""

from importlib import import_module
from typing import Annotated

import typer

from defectguard import __version__
from defectguard.cli.streams import show

_COMMANDS = {
    "tree_commands": ("scan", "review", "explain", "backtest", "trend", "train"),
    "change_commands": ("check", "commits", "hook"),
    "paper_commands": ("benchmark",),
    "editor_command": ("lsp",),
    "agent_commands": ("mcp", "agent-hook"),
    "action_command": ("action",),
}


def make_app(first_word: str = "") -> typer.Typer:
    """With all commands, or only the one that this word names: building the others slows a short run."""
    home = next((module for module, names in _COMMANDS.items() if first_word in names), None)
    app = typer.Typer(
        rich_markup_mode=None,
        add_completion=not home,
        context_settings={"help_option_names": ["--help", "-h"]},
    )
    app.callback(invoke_without_command=True)(start)
    if home:
        app.registered_commands = [
            command
            for command in _app_of(home).registered_commands
            if command.callback and command.callback.__name__ == first_word.replace("-", "_")
        ]
    else:
        for module in _COMMANDS:
            app.add_typer(_app_of(module))
    return app


def _app_of(module: str) -> typer.Typer:
    app: typer.Typer = import_module(f"{__package__}.{module}").app
    return app


def start(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    """Tells you where your next bugs will be. Start with `defectguard scan .` in a repository."""
    if version:
        show(f"defectguard {__version__}\n")
        raise typer.Exit
    if context.invoked_subcommand is None:
        show(context.get_help() + "\n")
