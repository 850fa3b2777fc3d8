"""defectguard tells a team where its next bugs will be. docs/api.md describes these names."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from defectguard.api.change_results import ChangeReview, CheckResult, CommitsResult, Finding
    from defectguard.api.check import check
    from defectguard.api.commits import commits
    from defectguard.api.explain import explain
    from defectguard.api.results import Explanation, FileRisk, FunctionRisk, Region, ReviewResult, ScanResult
    from defectguard.api.review import review
    from defectguard.api.review_change import review_change
    from defectguard.api.scan import scan
    from defectguard.api.settings import Settings, load_settings
    from defectguard.api.trend import trend
    from defectguard.api.trend_results import TrendResult
    from defectguard.errors import DefectGuardError
    from defectguard.study.backtest.judging import backtest
    from defectguard.study.backtest.results import BacktestResult

__version__ = "0.2.0"
__all__ = [
    "BacktestResult",
    "ChangeReview",
    "CheckResult",
    "CommitsResult",
    "DefectGuardError",
    "Explanation",
    "FileRisk",
    "Finding",
    "FunctionRisk",
    "Region",
    "ReviewResult",
    "ScanResult",
    "Settings",
    "TrendResult",
    "backtest",
    "check",
    "commits",
    "explain",
    "load_settings",
    "review",
    "review_change",
    "scan",
    "trend",
]
# Searched in this order, so those that load numpy come last.
_HOMES = (
    "errors",
    "api.settings",
    "api.results",
    "api.change_results",
    "api.check",
    "api.commits",
    "api.review_change",
    "api.trend",
    "api.scan",
    "api.review",
    "api.explain",
    "study.backtest.results",
    "study.backtest.judging",
)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Imports on first use, so that the command line starts without numpy."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        modules = (import_module(f"{__name__}.{home}") for home in _HOMES)
        return next(getattr(module, name) for module in modules if hasattr(module, name))
