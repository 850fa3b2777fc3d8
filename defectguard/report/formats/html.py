"""A result as one self-contained page."""

from pathlib import Path

from defectguard.api.browsable.check import BrowsableCheck
from defectguard.api.browsable.permalinks import commit_permalinks
from defectguard.api.trend_results import TrendResult
from defectguard.report.html import check_page, trend_page


def render(result: object, subject: str, root: Path) -> str:
    """`subject` names what was judged, for the heading. `root` is the project's top folder.

    The light pages come first, so that they load no numpy.
    """
    if isinstance(result, BrowsableCheck):
        return check_page.render(result, subject)
    if isinstance(result, TrendResult):
        assert result.history.head
        return trend_page.render(result, subject, commit_permalinks(root, result.history.head))

    from defectguard.api.browsable.scan import BrowsableScan
    from defectguard.report.html import backtest_page, scan_page
    from defectguard.study.backtest.results import BacktestResult

    if isinstance(result, BrowsableScan):
        return scan_page.render(result, subject)
    if isinstance(result, BacktestResult):
        return backtest_page.render(result, subject, commit_permalinks(root, result.commit))
    raise TypeError(f"no page for {type(result).__name__}")
