"""The commands that coding agents start."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from defectguard.cli.options import ScoringFlags, option, with_change_flags, with_scoring_flags
from defectguard.cli.streams import show
from defectguard.errors import DefectGuardError
from defectguard.extras import needs_extra

app = typer.Typer()


@app.command()
@with_scoring_flags
def mcp(
    flags: ScoringFlags,
    folder: Annotated[Path, option("-C", "Serve the repository that holds this folder.", "DIR")] = Path(),
) -> None:
    """Give a coding agent the same answers, as an MCP server."""
    with needs_extra("agent", "the MCP server"):
        from defectguard.agent.server import serve

    _refuse_terminal("mcp")
    serve(folder, lambda place: flags.settings_for([place]))


@app.command()
@with_change_flags
def agent_hook(flags: ScoringFlags) -> None:
    """Hand check's findings to a coding agent as its turn ends."""
    from defectguard.agent.turn_end import answer

    _refuse_terminal("agent-hook")
    show(answer(sys.stdin.buffer.read(), lambda place: flags.settings_for([place])) + "\n")


def _refuse_terminal(command: str) -> None:
    if sys.stdin.isatty():
        raise DefectGuardError(
            f"`defectguard {command}` is for an agent to start; docs/agents.md has the set-up"
        )
