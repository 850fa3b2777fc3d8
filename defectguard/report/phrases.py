"""The sentences and figures that several reports share."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from defectguard.api.results import (
    Explanation,
    FileRisk,
    FunctionRisk,
    HistoryUsed,
    ScanResult,
)
from defectguard.report.document import Piece, Span
from defectguard.risk.levels import FILE_BOUNDS, Bounds, hundredths
from defectguard.risk.wording import counted, tallied, times

if TYPE_CHECKING:
    from defectguard.study.backtest.results import BacktestResult, Calibration, Estimate, MeasureName

MEASURES: dict[MeasureName, str] = {
    "auc": "AUC",
    "top10": "Top 10 fixed",
    "recall5": "Fixes in 5%",
    "recall20": "Fixes in 20%",
}
MEASURES_LEGEND = (
    "AUC is the chance that a file fixed later outranked one that was not. The last two columns are the "
    "share of the fixes inside the first 5% and 20% of the lines to read; baselines read whole files. "
    "Ranges are 95% bootstrap intervals, and a lead whose range holds zero is within noise."
)


def percent(share: float) -> str:
    """Never rounds to a certainty."""
    if 0 < share < 0.01:
        return "<1%"
    if 0.99 < share < 1 - 1e-9:
        return ">99%"
    return f"{share:.0%}"


def score(risk: float) -> str:
    """A risk that stands beside its level."""
    return f"{hundredths(risk) / 100:.2f}"


def chance(risk: float) -> str:
    """Agrees with `score`."""
    return f"{min(hundredths(risk), 99)}%" if risk >= 0.01 else "<1%"


def chance_of_a_fix(risk: float) -> str:
    return f"Chance of a fix in the next 12 months: {chance(risk)}."


def level_legend(bounds: Bounds) -> str:
    legend = f"High starts at {bounds.high:.2f} and medium at {bounds.medium:.2f}"
    if bounds == FILE_BOUNDS:
        return f"{legend}."
    return f"{legend} here, to keep high to a tenth of the repository's files and both to a quarter."


def whole_percent(percentile: float | None) -> str:
    return "-" if percentile is None else f"{int(percentile)}%"


def history(used: HistoryUsed) -> str:
    return f"History: {used.summary}." if used.commits else f"{used.summary[:1].upper()}{used.summary[1:]}."


def scan_title(result: ScanResult) -> str:
    shown, files = len(result.files), result.totals.files
    if shown == files:
        return f"{counted(files, 'file')}, riskiest first" if files > 1 else counted(files, "file")
    return f"{the_riskiest(shown)} of {files:,} files"


def the_riskiest(shown: int) -> str:
    return f"The {shown:,} riskiest" if shown > 1 else "The riskiest"


def scan_summary(result: ScanResult) -> list[str]:
    totals = result.totals
    scanned = (
        f"Scanned {counted(totals.files, 'file')}, {counted(totals.lines, 'line')}: "
        f"{totals.high:,} high, {totals.medium:,} medium, {totals.low:,} low."
    )
    kinds = Counter(each.kind for each in result.skipped)
    skipped = [f"Skipped {kinds.total():,}: {tallied(kinds)}."] if kinds else []
    return [scanned, *skipped, history(result.history)]


def fine_percent(share: float) -> str:
    """Keeps the digits of a small share."""
    if share >= 0.0995 or not share:
        return percent(share)
    return f"{share:.1%}" if share >= 0.00995 else f"{share:.2%}"


def function_facts(function: FunctionRisk) -> str:
    facts = f"complexity {function.cyclomatic}"
    if function.history and function.history.fixes:
        facts += f", fixed {times(function.history.fixes)}"
    if function.coverage is not None:
        facts += f", {coverage(function.coverage)}"
    return facts


def coverage(share: float) -> str:
    """Rounded down, so that only full coverage reads as 100%."""
    return f"tests run {int(share * 100 + 1e-9)}% of its lines" if share else "no test runs it"


def standing(result: Explanation) -> str:
    file = result.file
    text = f"Risk {score(file.risk)}, ranked {result.rank:,} of {counted(result.ranked_files, 'file')}."
    if file.fix_probability is not None:
        text += f" {chance_of_a_fix(file.fix_probability)}"
    return text


def heading_of_part(title: str, shown: int, total: int) -> str:
    return title if total <= shown else f"{title} ({shown} of {total:,})"


def paths(names: list[str]) -> list[Piece]:
    pieces: list[Piece] = [piece for name in names for piece in (", ", Span(name, "place"))]
    return pieces[1:]


def has_chances(files: list[FileRisk]) -> bool:
    return any(file.fix_probability is not None for file in files)


def backtest_title(result: BacktestResult) -> str:
    return f"Backtest from {result.date} ({result.commit[:7]}) to {result.until}"


def backtest_summary(result: BacktestResult) -> list[str]:
    return [
        f"Scored {counted(result.files, 'file')}, {counted(result.lines, 'line')}, with only what was known "
        f"then. In the next {counted(result.days, 'day')}, {counted(result.fix_commits, 'fix commit')} "
        f"touched {result.fixed_files:,} of those files.",
        history(result.history),
    ]


def figure(kind: MeasureName, estimate: Estimate | None, signed: bool = False) -> tuple[str, str]:
    """A value and its interval. Differences between shares are in percentage points."""
    if estimate is None:
        return "-", ""
    scale, digits, unit = (1, 2, "") if kind == "auc" else (100, 0, "" if signed else "%")
    value, low, high = (
        f"{number * scale:{'+' if signed else ''}z.{digits}f}"
        for number in (estimate.value, estimate.low, estimate.high)
    )
    return value + unit, f"{low} to {high}{unit}"


def calibration(found: Calibration) -> str:
    error = found.expected_error.value
    files = sum(each.files for each in found.bins)
    excess = sum(each.files * (each.predicted - each.observed) for each in found.bins) / files
    direction = "in both directions"
    if abs(excess) > error / 2:
        direction = "mostly too high" if excess > 0 else "mostly too low"
    return f"Fix chances were off by {error * 100:.1f} points on average, {direction}"
