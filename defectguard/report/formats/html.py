"""A scan or a backtest as one self-contained page."""

from defectguard.api.browsable_scan import BrowsableScan
from defectguard.report.html import backtest_page, scan_page
from defectguard.study.backtest.results import BacktestResult


def render(result: object, subject: str) -> str:
    """`subject` names what was judged, for the heading."""
    if isinstance(result, BrowsableScan):
        return scan_page.render(result, subject)
    if isinstance(result, BacktestResult):
        return backtest_page.render(result, subject)
    raise TypeError(f"no page for {type(result).__name__}")
