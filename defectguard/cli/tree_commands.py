"""The commands that judge a whole tree, and `train`."""

from pathlib import Path
from typing import Annotated

import typer

from defectguard.cli import options
from defectguard.cli.options import ScoringFlags, with_scoring_flags
from defectguard.cli.output import BACKTEST_FORMATS, FORMATS, SCAN_FORMATS, Output, Result
from defectguard.cli.progress import progress_bar
from defectguard.cli.streams import show
from defectguard.report.escaping import printable

DEFAULT_TOP = {"table": 15, "markdown": 15}  # formats for programs list everything
DEFAULT_ENTRIES = {"table": 10, "markdown": 10}
REVIEW_FORMATS = (*FORMATS, "csv")
TREND_FORMATS = (*FORMATS, "csv", "html")

app = typer.Typer()


@app.command()
@with_scoring_flags
def scan(
    flags: ScoringFlags,
    paths: options.Paths = None,
    top: Annotated[
        int | None, options.top_option("List the N riskiest. Default: 15; all in JSON, CSV and HTML.")
    ] = None,
    format: options.ScanFormat = None,
    output: options.OutputFile = None,
    embed_source: Annotated[
        bool, typer.Option("--embed-source", help="Put the listed files' source code into the HTML report.")
    ] = False,
) -> None:
    """Rank files by their risk of bugs, and say why."""
    from defectguard.api.project import open_project
    from defectguard.api.scan import scan_project

    paths = paths or [Path()]
    settings = flags.settings_for(paths)
    report = Output(
        format,
        output,
        inputs=[*paths, settings.source, *settings.coverage],
        formats=SCAN_FORMATS,
        embed_source=embed_source,
    )
    result: Result
    with progress_bar() as progress:
        if report.format == "html":
            from defectguard.api.browsable.scan import browsable_scan

            result = browsable_scan(
                paths, settings=settings, top=top, with_source=embed_source, progress=progress
            )
        else:
            result = scan_project(
                open_project(paths, settings),
                top=top or DEFAULT_TOP.get(report.format),
                functions=report.format != "csv",
                progress=progress,
                streamed=report.format == "json",
            )
    report.deliver(result, about=paths, owners=settings.owner)


@app.command()
@with_scoring_flags
def review(
    flags: ScoringFlags,
    paths: options.Paths = None,
    budget: Annotated[
        str | None,
        typer.Option("--budget", "-b", metavar="LINES", help="Lines to read, such as 20% or 500 (default)."),
    ] = None,
    top: Annotated[
        int | None, options.top_option("List N functions. Default: 10; all with --budget, JSON or CSV.")
    ] = None,
    staged: options.Staged = False,
    base: options.Base = None,
    commit: options.Commit = None,
    format: Annotated[str | None, options.format_option(REVIEW_FORMATS)] = None,
    output: options.OutputFile = None,
) -> None:
    """List the functions most worth work, each with a next step.

    With --staged, --base or --commit: the added lines of that change most worth reading.
    """
    from defectguard.api.inputs.budget import DEFAULT_BUDGET

    paths = paths or [Path()]
    settings = flags.settings_for(paths)
    report = Output(
        format, output, inputs=[*paths, settings.source, *settings.coverage], formats=REVIEW_FORMATS
    )
    if budget is None:
        budget = str(DEFAULT_BUDGET)
        top = top or DEFAULT_ENTRIES.get(report.format)
    result: Result
    with progress_bar() as progress:
        if staged or base is not None or commit is not None:
            from defectguard.api.review_change import review_change

            result = review_change(
                paths,
                staged=staged,
                base=base,
                commit=commit,
                budget=budget,
                top=top,
                settings=settings,
                progress=progress,
            )
        else:
            from defectguard.api import review as reviewing

            result = reviewing.review(paths, budget=budget, top=top, settings=settings, progress=progress)
    report.deliver(result)


@app.command()
@with_scoring_flags
def explain(
    flags: ScoringFlags,
    target: Annotated[
        str, typer.Argument(metavar="FILE", help="A source file, FILE:LINE or FILE::FUNCTION.")
    ],
    format: options.Format = None,
    output: options.OutputFile = None,
) -> None:
    """Show why a file or function is risky, and what to do next."""
    from defectguard.api import explain as explaining
    from defectguard.api.inputs.targets import parse_target

    file, line, function = parse_target(target)
    settings = flags.settings_for([explaining.surroundings(file)])
    report = Output(format, output, inputs=[file, settings.source, *settings.coverage])
    with progress_bar() as progress:
        result = explaining.explain(file, line=line, function=function, settings=settings, progress=progress)
    report.deliver(result)


@app.command()
@options.without_coverage
@with_scoring_flags
def backtest(
    flags: ScoringFlags,
    paths: options.Paths = None,
    at: Annotated[
        str | None,
        typer.Option(metavar="WHEN", help="A date (2024-01-31) or a revision. Default: 12 months back."),
    ] = None,
    format: Annotated[str | None, options.format_option(BACKTEST_FORMATS)] = None,
    output: options.OutputFile = None,
) -> None:
    """Score the past, and compare with the fixes that followed."""
    from defectguard.study.backtest import judging as study

    paths = paths or [Path()]
    settings = flags.settings_for(paths)
    report = Output(format, output, inputs=[*paths, settings.source], formats=BACKTEST_FORMATS)
    with progress_bar() as progress:
        result = study.backtest(paths, at=at, settings=settings, progress=progress)
    report.deliver(result, about=paths, owners=settings.owner)


@app.command()
@options.with_history_flags
def trend(
    flags: ScoringFlags,
    paths: options.Paths = None,
    years: Annotated[int, typer.Option(metavar="N", help="How far to look back, up to 7.")] = 5,
    format: Annotated[str | None, options.format_option(TREND_FORMATS)] = None,
    output: options.OutputFile = None,
) -> None:
    """Show whether fixes and complex code are growing, and where."""
    from defectguard.api import trend as trending

    paths = paths or [Path()]
    settings = flags.settings_for(paths)
    report = Output(format, output, inputs=paths, formats=TREND_FORMATS)
    with progress_bar() as progress:
        result = trending.trend(paths, years=years, settings=settings, progress=progress)
    report.deliver(result, about=paths, owners=settings.owner)


@app.command()
def train(
    inputs: Annotated[
        list[Path],
        typer.Argument(
            metavar="INPUT",
            help="A folder of public data sets, a labelled table, a git repository or a folder of clones.",
        ),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="Where to write the model.")],
    snapshots: Annotated[
        int, typer.Option(min=1, metavar="N", help="Points in each repository's past to learn from.")
    ] = 6,
    label: options.Label = None,
    cache: options.Cache = None,
    cache_dir: options.CacheDir = None,
) -> None:
    """Fit a model to your own data, for use with --model.

    Parts of the model that no input covers are copied from the bundled one.
    """
    from defectguard.study.training import train as training

    with progress_bar() as progress:
        lines = training.train(
            inputs,
            output,
            label=label,
            snapshots=snapshots,
            cache=cache is not False,
            cache_dir=str(cache_dir) if cache_dir else None,
            progress=progress,
        )
    show("".join(f"{printable(line)}\n" for line in lines))
