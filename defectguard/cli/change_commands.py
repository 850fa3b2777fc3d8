"""The commands that judge changes."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from defectguard.cli import options
from defectguard.cli.options import ScoringFlags, format_option, option, with_change_flags, with_scoring_flags
from defectguard.cli.output import CHECK_FORMATS, Output
from defectguard.cli.progress import progress_bar
from defectguard.cli.streams import tell

if TYPE_CHECKING:
    from defectguard.api.change_results import CheckResult
    from defectguard.api.progress import Progress

GATE_TRIPPED = 1
DEFAULT_TOP = 15
SUMMARY_FILES = 5

app = typer.Typer()

Place = Annotated[Path, option("-C", "Judge the repository that holds this folder.", "DIR")]
Only = Annotated[
    list[Path] | None,
    typer.Argument(metavar="PATH", help="Judge only these files or folders. Default: the whole repository."),
]
OnlyOption = Annotated[list[Path] | None, option("--path", "Judge only this file or folder.", "PATH")]
FailOn = Annotated[
    str | None,
    option(
        "--fail-on",
        "Exit 1 if the change adds risk of this level or above: low, medium, high or never (default).",
        "LEVEL",
        ["low", "medium", "high", "never"],
    ),
]


@app.command()
@with_change_flags
def check(
    flags: ScoringFlags,
    paths: Only = None,
    staged: options.Staged = False,
    base: options.Base = None,
    commit: options.Commit = None,
    fail_on: FailOn = None,
    place: Place = Path(),
    format: Annotated[str | None, format_option(CHECK_FORMATS)] = None,
    output: options.OutputFile = None,
    embed_source: Annotated[
        bool, typer.Option("--embed-source", help="Put the lines that it points to into the HTML report.")
    ] = False,
) -> None:
    """Say what in a change needs a second look."""
    from defectguard.api import check as checking

    level = fail_on if fail_on is None else checking.gate_level(fail_on)
    settings = flags.settings_for([place])
    report = Output(
        format,
        output,
        inputs=[settings.source, *settings.coverage],
        formats=CHECK_FORMATS,
        plots=False,
        embed_source=embed_source,
    )
    with _progress() as progress:
        result = checking.check(
            place,
            only=paths or (),
            staged=staged,
            base=base,
            commit=commit,
            settings=settings,
            progress=progress,
        )
    result = checking.under_gate(result, level)
    if report.format == "html":
        from defectguard.api.browsable.check import browsable_check

        page = browsable_check(result, place, staged=staged, with_source=embed_source)
        report.deliver(page, [place])
    else:
        report.deliver(result, [place])
    _gate(result, level)


@app.command()
@options.without_coverage
@with_change_flags
def commits(
    flags: ScoringFlags,
    revisions: Annotated[
        list[str] | None,
        typer.Argument(metavar="RANGE", help="As for git log, such as main..HEAD. Default: the last 200."),
    ] = None,
    top: Annotated[int | None, options.top_option("List the N riskiest. Default: 15; all in JSON.")] = None,
    paths: OnlyOption = None,
    place: Place = Path(),
    format: options.Format = None,
    output: options.OutputFile = None,
) -> None:
    """Rank commits by their risk of having brought in a bug."""
    from defectguard.api import commits as ranking

    settings = flags.settings_for([place])
    report = Output(format, output, inputs=[settings.source])
    top = top or (None if report.format == "json" else DEFAULT_TOP)
    with _progress() as progress:
        result = ranking.commits(
            place, revisions or (), only=paths or (), top=top, settings=settings, progress=progress
        )
    report.deliver(result)


@app.command(hidden=True)
@with_scoring_flags
def hook(flags: ScoringFlags, paths: Only = None, fail_on: FailOn = None) -> None:
    """What the pre-commit hooks run: `check` on whatever is being committed or pushed."""
    from defectguard.api import check as checking
    from defectguard.cli.hook_stage import hook_stage
    from defectguard.repo.git.revisions import UnrelatedHistoryError
    from defectguard.report.layouts.check import in_brief

    level = fail_on if fail_on is None else checking.gate_level(fail_on)
    settings = flags.settings_for([Path()])
    report = Output(None, None, inputs=[])
    progress = _announcing(None)  # pre-commit shows output only at the end, so a bar would be litter
    stage = hook_stage(os.environ)
    if not stage.whole_tree:
        try:
            result = checking.check(
                only=paths or (),
                staged=stage.base is None,
                base=stage.base,
                head=stage.head,
                unpushed=stage.is_push,
                settings=settings,
                progress=progress,
            )
        except UnrelatedHistoryError:
            if not stage.is_push:  # a push that replaces the whole history is like the first one
                raise
        else:
            # With paths, a change elsewhere leaves no files but is a change all the same.
            is_elsewhere = bool(paths or settings.owner) and result.history != checking.NO_SOURCE_CHANGED
            if result.files or result.skipped or is_elsewhere or not stage.by_hand:
                report.deliver(in_brief(checking.under_gate(result, level)))
                _gate(result, level)
                return

    from defectguard.api.scan import scan

    scanned = "the files asked for" if paths or settings.owner else "the whole repository"
    tell(f"note: there is no single change to judge, so this is a scan of {scanned}")
    report.deliver(scan(paths or Path(), settings=settings, top=SUMMARY_FILES, progress=progress))


def _gate(result: "CheckResult", level: str | None) -> None:
    from defectguard.api.check import trips_gate

    if level and trips_gate(result, level):
        levels = level if level == "high" else f"{level} or above"
        tell(
            f"failed: this change adds risk of level {levels}. "
            "To accept a function as it is, put a comment `defectguard: ignore` in it."
        )
        raise typer.Exit(GATE_TRIPPED)


@contextmanager
def _progress() -> Iterator["Progress"]:
    with progress_bar() as bar:
        yield _announcing(bar)


def _announcing(bar: "Progress | None") -> "Progress":
    from defectguard.api.changes.scored_changes import FIRST_RUN

    def update(stage: str, done: int, total: int) -> None:
        if stage == FIRST_RUN:
            tell("note: first run: reading the git history, which later runs take from the cache")
        elif bar:
            bar(stage, done, total)

    return update
