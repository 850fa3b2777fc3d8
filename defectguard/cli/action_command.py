"""The hidden command that action.yml runs."""

from typing import TYPE_CHECKING

import typer

from defectguard.cli import options
from defectguard.cli.streams import show
from defectguard.errors import DefectGuardError

if TYPE_CHECKING:
    from defectguard.api.settings import Settings
    from defectguard.github.job import Inputs

app = typer.Typer()


@app.command(hidden=True)
def action(cache_dir: options.CacheDir = None) -> None:
    """Judge the change that started a GitHub Actions job. The inputs come from the environment."""
    from msgspec.structs import replace

    from defectguard.github.action import run
    from defectguard.github.log import Log

    def settings_for(inputs: "Inputs") -> "Settings":
        flags = options.ScoringFlags(method=inputs.method, source=inputs.source, cache_dir=cache_dir)
        settings = flags.settings_for([inputs.path])
        # Not as a flag: tests that failed before they wrote a report should not cost the review.
        return replace(settings, coverage=inputs.coverage or settings.coverage, owner=inputs.owners)

    log = Log(lambda text: show(text, "utf-8"))
    try:
        tripped = run(settings_for, log)
    except DefectGuardError as error:
        log.fail(str(error))  # so that the cause shows on the run's page, and not only in its log
        raise
    if tripped:
        raise typer.Exit(1)
