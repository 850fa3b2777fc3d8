"""Results as GitHub-flavoured Markdown."""

from collections.abc import Iterable, Iterator
from functools import singledispatch

from defectguard.api.change_results import CheckResult, CommitsResult
from defectguard.api.results import Explanation, FileRisk, ReviewResult, ScanResult
from defectguard.report import change_phrases, phrases
from defectguard.report.escaping import markdown_code as code
from defectguard.report.escaping import markdown_text as text
from defectguard.study.backtest.results import BacktestResult, Estimate, MeasureName


def render(result: object) -> str:
    return "\n\n".join(_blocks(result)) + "\n"


@singledispatch
def _blocks(result: object) -> Iterator[str]:
    raise TypeError(f"no Markdown for {type(result).__name__}")


@_blocks.register
def _scan(result: ScanResult) -> Iterator[str]:
    chances = phrases.has_chances(result.files)
    yield f"## {phrases.scan_title(result)}"
    yield markdown_table(
        [
            ">#",
            "File",
            "Level",
            ">Risk",
            *([">Fix in 12 months"] if chances else []),
            "Why",
            "Worst function",
        ],
        (
            [
                *(str(rank), code(file.path), file.level, f"{file.risk:.2f}"),
                *([text(phrases.chance(file))] if chances else []),
                *(text("; ".join(file.reasons)), _worst_function(file)),
            ]
            for rank, file in enumerate(result.files, 1)
        ),
    )
    yield text(" ".join(phrases.scan_summary(result)))


def _worst_function(file: FileRisk) -> str:
    if not file.functions:
        return ""
    worst = file.functions[0]
    return f"{code(worst.name)} at {code(f'{file.path}:{worst.start_line}')}"


@_blocks.register
def _review(result: ReviewResult) -> Iterator[str]:
    yield f"## {text(phrases.review_title(result))}"
    yield markdown_table(
        [">#", "Where", "What", ">Lines", ">Expected fixes", "Why"],
        (
            [
                str(rank),
                code(phrases.region_place(region)),
                phrases.region_prefix(region) + (code(region.function) if region.function else ""),
                str(region.end_line - region.start_line + 1),
                f"{region.fix_share:.2%}",
                text("; ".join(region.reasons)),
            ]
            for rank, region in enumerate(result.regions, 1)
        ),
    )
    yield text(phrases.history(result.history))


@_blocks.register
def _explanation(result: Explanation) -> Iterator[str]:
    file = result.file
    yield f"## {code(file.path)}: {file.level} risk"
    yield text(phrases.standing(result))
    if result.maintainability_index is not None:
        yield phrases.maintainability(result.maintainability_index)
    yield text(phrases.history(result.history))
    yield "### How the score came about"
    yield markdown_table(
        [">Log-odds", "Signal", "Evidence"],
        ([f"{odds:+.2f}", text(signal), text(why)] for odds, signal, why in phrases.contributions(result)),
    )
    if file.functions:
        yield "### " + phrases.heading_of_part("Riskiest functions", phrases.MOST_LISTED, len(file.functions))
        yield markdown_table(
            ["Function", "Where", "Level", ">Complexity"],
            (
                [code(each.name), code(f"{file.path}:{each.start_line}"), each.level, str(each.cyclomatic)]
                for each in file.functions[: phrases.MOST_LISTED]
            ),
        )
    if result.fixes:
        yield "### " + phrases.heading_of_part("Latest fixes", phrases.MOST_FIXES, len(result.fixes))
        yield markdown_table(
            ["Commit", "Date", "Subject", "Counts as a fix by"],
            (
                [fix.commit[:7], fix.date[:10], text(fix.subject), text(fix.evidence)]
                for fix in result.fixes[: phrases.MOST_FIXES]
            ),
        )
    if result.changes_with:
        yield "### Usually changes with"
        yield markdown_table(
            ["File", ">Shared commits", ">Share"],
            (
                [code(each.path), str(each.shared_commits), text(phrases.percent(each.share))]
                for each in result.changes_with[: phrases.MOST_LISTED]
            ),
        )
    yield f"**Next step:** {text(result.next_step)}"


@_blocks.register
def _check(result: CheckResult) -> Iterator[str]:
    yield f"## {text(change_phrases.check_title(result))}"
    if result.findings:
        yield markdown_table(
            ["Level", "Where", "Finding", "Next step"],
            (
                [
                    change_phrases.finding_label(each),
                    code(f"{each.path}:{each.line}"),
                    f"{code(each.function)} {each.headline}: {text('; '.join(each.evidence))}",
                    text(each.next_step),
                ]
                for each in result.findings
            ),
        )
    yield from map(text, change_phrases.check_summary(result))
    if result.files:
        yield text(phrases.history(result.history))


@_blocks.register
def _commits(result: CommitsResult) -> Iterator[str]:
    yield f"## {text(change_phrases.commits_title(result))}"
    if result.commits:
        yield markdown_table(
            [">Risk", ">Above recent commits", "Commit", "Date", "Subject", "Why"],
            (
                [
                    *(f"{each.risk:.2f}", change_phrases.whole_percent(each.percentile)),
                    *(each.commit[:7], each.date, text(each.subject), text("; ".join(each.reasons))),
                ]
                for each in result.commits
            ),
        )
        yield text(phrases.history(result.history))


@_blocks.register
def _backtest(result: BacktestResult) -> Iterator[str]:
    yield f"## {phrases.backtest_title(result)}"
    yield text(" ".join(phrases.backtest_summary(result)))
    if result.fixed_files:
        yield markdown_table(
            ["Ranking", *(f">{title}" for title in phrases.MEASURES.values())],
            [_figures(each.name, each.measures) for each in result.rankings]
            + [_figures(f"lead over {each.name}", each.lead, signed=True) for each in result.rankings[1:]],
        )
        yield phrases.MEASURES_LEGEND
        yield "### The riskiest files of that day"
        yield markdown_table(
            ["File", ">Risk", ">Fixes since"],
            ([code(top.path), f"{top.risk:.2f}", str(top.later_fixes)] for top in result.top_files),
        )
    if result.calibration:
        yield f"### {phrases.calibration(result.calibration)}"
        yield markdown_table(
            [">Files", ">Predicted", ">Fixed"],
            (
                [
                    f"{each.files:,}",
                    text(phrases.percent(each.predicted)),
                    text(phrases.percent(each.observed)),
                ]
                for each in result.calibration.bins
            ),
        )
    yield f"**Verdict:** {result.verdict}"


def _figures(name: str, estimates: dict[MeasureName, Estimate], *, signed: bool = False) -> list[str]:
    cells = (phrases.figure(kind, estimates.get(kind), signed) for kind in phrases.MEASURES)
    return [name, *(f"{value} ({interval})" if interval else value for value, interval in cells)]


def markdown_table(titles: list[str], rows: Iterable[list[str]]) -> str:
    """A title that starts with > is that of a right-aligned column."""
    rule = ["--:" if title.startswith(">") else "---" for title in titles]
    lines = [[title.removeprefix(">") for title in titles], rule, *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
