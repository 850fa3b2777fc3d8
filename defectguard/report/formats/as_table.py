"""Results laid out for people at a terminal."""

from functools import singledispatch

from rich.text import Text
from rich.theme import Theme

from defectguard.api.change_results import CheckResult, CommitsResult
from defectguard.api.results import Explanation, FileRisk, ReviewResult, ScanResult
from defectguard.report import change_phrases, phrases
from defectguard.report.page import Page, Styled
from defectguard.risk.wording import counted
from defectguard.study.backtest.results import BacktestResult, Estimate, MeasureName

THEME = Theme({"high": "bold red", "medium": "yellow", "low": "green", "place": "cyan", "file": "bold"})
WIDEST = 110  # longer lines of prose are hard to read


def render(result: object, width: int = 80, *, unicode: bool = True) -> Text:
    """Text in the styles of THEME. Only a line with a long path or word exceeds `width`."""
    page = Page(min(width, WIDEST), unicode=unicode)
    _lay_out(result, page)
    return page.text()


@singledispatch
def _lay_out(result: object, page: Page) -> None:
    raise TypeError(f"no table for {type(result).__name__}")


@_lay_out.register
def _scan(result: ScanResult, page: Page) -> None:
    digits = len(str(len(result.files)))
    chances = phrases.has_chances(result.files)
    page.heading(phrases.scan_title(result))
    page.line()
    page.line((f"{'#':>{digits}}  Level   {'Risk':<13}  {'Fix*  ' if chances else ''}File", "dim"))
    for rank, file in enumerate(result.files, 1):
        page.line(
            (f"{rank:>{digits}}  ", "dim"),
            (f"{file.level:<8}", file.level),
            *page.bar(file.risk, file.level),
            f" {file.risk:.2f}  ",
            f"{phrases.chance(file):>4}  " if chances else "",
            (file.path, "file"),
        )
        _file_details(file, page, " " * (digits + 2))
        page.line()
    if chances:
        page.prose(("* Chance of a bug fix in the next 12 months.", "dim"))
    for sentence in phrases.scan_summary(result):
        page.prose(sentence)
    page.prose(("Next: `defectguard explain FILE`, or `defectguard review` for the lines to read.", "dim"))


def _file_details(file: FileRisk, page: Page, margin: str) -> None:
    if file.reasons:
        page.prose("; ".join(file.reasons), label=[(f"{margin}why     ", "dim")])
    if file.functions:
        worst = file.functions[0]
        page.prose(
            (f"{file.path}:{worst.start_line}", "place"),
            f" {worst.name}",
            (f", {phrases.function_facts(worst)}", "dim"),
            label=[(f"{margin}worst   ", "dim")],
        )


@_lay_out.register
def _review(result: ReviewResult, page: Page) -> None:
    digits = len(str(len(result.regions)))
    page.heading(phrases.review_title(result))
    page.line()
    page.line((f"{'#':>{digits}}  Lines  Fixes  Where", "dim"))
    for rank, region in enumerate(result.regions, 1):
        lines = region.end_line - region.start_line + 1
        label: list[Styled] = [(f"{rank:>{digits}}", "dim"), f"  {lines:>5} {region.fix_share:>6.2%}  "]
        page.prose(
            (phrases.region_place(region), "place"),
            f" {phrases.region_prefix(region)}",
            (region.function or "", "bold"),
            label=label,
        )
        if region.reasons:
            page.prose(("; ".join(region.reasons), "dim"), label=[" " * (digits + 16)])
    page.line()
    page.prose(phrases.history(result.history))


@_lay_out.register
def _explanation(result: Explanation, page: Page) -> None:
    file = result.file
    page.line((file.path, "file"), "  ", *page.bar(file.risk, file.level), " ", (file.level, file.level))
    page.prose(phrases.standing(result))
    if result.maintainability_index is not None:
        page.prose(phrases.maintainability(result.maintainability_index))
    page.prose(phrases.history(result.history))

    page.heading("How the score came about (log-odds)")
    page.columns(
        [
            [(f"{odds:+.2f}", "red" if odds > 0 else "green"), signal, evidence]
            for odds, signal, evidence in phrases.contributions(result)
        ],
        "><",
    )
    if file.functions:
        page.heading(phrases.heading_of_part("Riskiest functions", phrases.MOST_LISTED, len(file.functions)))
    for function in file.functions[: phrases.MOST_LISTED]:
        lines = counted(function.end_line - function.start_line + 1, "line")
        page.prose(
            (f"{file.path}:{function.start_line}", "place"),
            f" {function.name}",
            (f", {lines}, {phrases.function_facts(function)}", "dim"),
            label=[(f"  {function.level:<8}", function.level)],
        )
    if result.fixes:
        page.heading(phrases.heading_of_part("Latest fixes", phrases.MOST_FIXES, len(result.fixes)))
    for fix in result.fixes[: phrases.MOST_FIXES]:
        label: list[Styled] = [(f"  {fix.commit[:7]}", "yellow"), (f"  {fix.date[:10]}  ", "dim")]
        page.prose(fix.subject, (f" ({fix.evidence})", "dim"), label=label)
    if companions := result.changes_with[: phrases.MOST_LISTED]:
        page.heading("Usually changes with")
        page.columns(
            [
                [
                    phrases.percent(each.share),
                    (f"{each.shared_commits:,} commits", "dim"),
                    (each.path, "place"),
                ]
                for each in companions
            ],
            ">>",
        )
    page.heading("Next step")
    page.prose(result.next_step, label=["  "])


@_lay_out.register
def _check(result: CheckResult, page: Page) -> None:
    page.heading(change_phrases.check_title(result))
    for finding in result.findings:
        page.line()
        style = "dim" if finding.advice_only else finding.level
        page.prose(
            (f"{finding.path}:{finding.line}", "place"),
            " ",
            (finding.function, "bold"),
            f" {finding.headline}",
            label=[(f"{change_phrases.finding_label(finding):<8}", style)],
        )
        page.prose("; ".join(finding.evidence), label=[("  why   ", "dim")])
        page.prose(finding.next_step, label=[("  next  ", "dim")])
    if result.findings:
        page.line()
    for sentence in change_phrases.check_summary(result):
        page.prose(sentence)


@_lay_out.register
def _commits(result: CommitsResult, page: Page) -> None:
    page.heading(change_phrases.commits_title(result))
    if not result.commits:
        return
    page.line()
    page.line(("Risk  Above*  Commit   Date        Subject", "dim"))
    for each in result.commits:
        figures = f"{each.risk:.2f}  {change_phrases.whole_percent(each.percentile):>6}  "
        page.prose(each.subject, label=[figures, (each.commit[:7], "yellow"), (f"  {each.date}  ", "dim")])
        if each.reasons:
            page.prose(("; ".join(each.reasons), "dim"), label=[" " * len(figures)])
    page.line()
    page.prose(("* The share of recent commits with a lower risk.", "dim"))
    page.prose(phrases.history(result.history))


@_lay_out.register
def _backtest(result: BacktestResult, page: Page) -> None:
    page.heading(phrases.backtest_title(result))
    for sentence in phrases.backtest_summary(result):
        page.prose(sentence)
    if result.fixed_files:
        page.line()
        _rankings(result, page)
        page.line()
        page.prose((phrases.MEASURES_LEGEND, "dim"))
        page.heading("The riskiest files of that day")
        page.columns(
            [[f"{top.risk:.2f}", str(top.later_fixes), (top.path, "place")] for top in result.top_files],
            ">>",
            ["Risk", "Fixes since", "File"],
        )
    if result.calibration:
        page.heading(phrases.calibration(result.calibration))
        page.columns(
            [
                [f"{each.files:,}", phrases.percent(each.predicted), phrases.percent(each.observed), ""]
                for each in result.calibration.bins
            ],
            ">>>",
            ["Files", "Predicted", "Fixed", ""],
        )
    page.heading("Verdict")
    page.prose(result.verdict, label=["  "])


def _rankings(result: BacktestResult, page: Page) -> None:
    ours, *baselines = result.rankings
    rows = _figure_rows(ours.name, ours.measures, "bold")
    for baseline in baselines:
        rows += _figure_rows(baseline.name, baseline.measures)
    rows += _figure_rows(f"lead over {baselines[0].name}", baselines[0].lead, "bold", signed=True)
    page.columns(rows, "<>>>>", ["", *phrases.MEASURES.values(), ""])


def _figure_rows(
    name: str, estimates: dict[MeasureName, Estimate], style: str = "", *, signed: bool = False
) -> list[list[Styled]]:
    cells = [phrases.figure(kind, estimates.get(kind), signed) for kind in phrases.MEASURES]
    return [
        [(name, style), *((value, style) for value, _ in cells), ""],
        ["", *((interval, "dim") for _, interval in cells), ""],
    ]
