"""One module for each result: `lay_out` gives its document, and `sheet`, if it has one, its CSV rows."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from types import ModuleType

from defectguard.report.document import Document

Sheet = tuple[list[str], Iterable[Sequence[object]]]  # the header and the rows

# By name, so that a command imports no layout but its own.
_MODULES = {
    "BacktestResult": "backtest",
    "ChangeReview": "review_change",
    "CheckResult": "check",
    "CommitsResult": "commits",
    "Explanation": "explain",
    "ReviewResult": "review",
    "ScanResult": "scan",
    "TrendResult": "trend",
}


def lay_out(result: object) -> Document:
    document: Document = _module(result).lay_out(result)
    return document


def sheet(result: object) -> Sheet:
    found: Sheet = _module(result).sheet(result)
    return found


def _module(result: object) -> ModuleType:
    return import_module(f"{__name__}.{_MODULES[type(result).__name__]}")
