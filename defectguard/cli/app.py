"""The program. Each command imports its use case when it runs, which keeps --help and completion quick."""

import atexit
import gc
from typing import Annotated

import typer

from defectguard import __version__
from defectguard.cli import (
    action_command,
    agent_commands,
    change_commands,
    editor_command,
    paper_commands,
    tree_commands,
)
from defectguard.cli.streams import show

app = typer.Typer(rich_markup_mode=None, context_settings={"help_option_names": ["--help", "-h"]})
for commands in (
    tree_commands,
    change_commands,
    paper_commands,
    editor_command,
    agent_commands,
    action_command,
):
    app.add_typer(commands.app)


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    """Tells you where your next bugs will be. Start with `defectguard scan .` in a repository."""
    # Collecting garbage while modules load, and again at exit, is a fifth of a short run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    if version:
        show(f"defectguard {__version__}\n")
        raise typer.Exit
    if context.invoked_subcommand is None:
        show(context.get_help() + "\n")
