"""The command that editors start."""

import sys
from typing import Annotated

import typer

from defectguard.cli.options import ScoringFlags, with_scoring_flags
from defectguard.cli.streams import take_for_protocol
from defectguard.errors import DefectGuardError
from defectguard.extras import needs_extra

app = typer.Typer()


@app.command()
@with_scoring_flags
def lsp(
    flags: ScoringFlags,
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = True,  # VS Code's client may add it
) -> None:
    """Show the same findings in an editor, as a language server."""
    with needs_extra("editor", "the language server"):
        from defectguard.editor.server import serve

    if sys.stdin.isatty():
        raise DefectGuardError("`defectguard lsp` is for an editor to start; docs/editor.md has the set-up")
    raise typer.Exit(serve(lambda place: flags.settings_for([place]), *take_for_protocol()))
