"""The program. Each command imports its use case when it runs, which keeps --help and completion quick."""

from importlib import import_module
from typing import Annotated

import typer

from defectguard import __version__
from defectguard.cli.streams import show

_MODULES = (
    "tree_commands",
    "change_commands",
    "paper_commands",
    "editor_command",
    "agent_commands",
    "action_command",
)


def make_app(first_word: str = "") -> typer.Typer:
    """With all commands, or only the one that this word names: building the others slows a short run."""
    app = typer.Typer(rich_markup_mode=None, context_settings={"help_option_names": ["--help", "-h"]})
    app.callback(invoke_without_command=True)(start)
    for module in _MODULES:
        commands: typer.Typer = import_module(f"{__package__}.{module}").app
        for command in commands.registered_commands:
            if command.callback and command.callback.__name__.replace("_", "-") == first_word:
                app.registered_groups, app.registered_commands = [], [command]
                return app
        app.add_typer(commands)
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
