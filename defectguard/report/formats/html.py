"""A scan or a backtest as one self-contained page."""

from pathlib import Path

from defectguard.api.browsable_scan import BrowsableScan
from defectguard.api.permalinks import commit_permalinks
from defectguard.report.html import backtest_page, scan_page
from defectguard.study.backtest.results import BacktestResult


def render(result: object, subject: str, root: Path) -> str:
    """`subject` names what was judged, for the heading. `root` is the project's top folder."""
    if isinstance(result, BrowsableScan):
        return scan_page.render(result, subject)
    if isinstance(result, BacktestResult):
        return backtest_page.render(result, subject, commit_permalinks(root, result.commit))
    raise TypeError(f"no page for {type(result).__name__}")
