"""The evidence about each region. None of it depends on which other files were laid out.

A new signal is one entry of a table here.
"""

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from defectguard.repo.history.commits import WINDOW_DAYS
from defectguard.risk.activity import Array, Tally
from defectguard.risk.activity_wording import ActivityWording
from defectguard.risk.files.scores import FileEvidence
from defectguard.risk.regions.layout import Layout
from defectguard.risk.weighing import Signals

_TINY_LINES = 3
_MONTH_DAYS = 30
_BUSY_BRANCHES = 4
# Added to a file's counts, so that a tiny or untouched file does not get an extreme density.
_PADDING_LINES, _PADDING_EVENTS = 100, 0.3

Source = TypeVar("Source")


class Passage(NamedTuple):
    """What the reasons for reading some lines can speak of."""

    number: int  # as a subject of `activity`
    activity: ActivityWording | None
    branches: int


class RegionSignal(NamedTuple, Generic[Source]):
    values: Callable[[Source], Array]
    words: Callable[[Passage], str | None] | None = None


def _lines(layout: Layout) -> Array:
    return layout.region_lines.astype(float)


def _outside(layout: Layout) -> Array:
    return (layout.region_function < 0).astype(float)


def _of_function(layout: Layout, count: str) -> Array:
    # The last entry serves the regions outside functions.
    values: Array = np.log1p([*(getattr(each.counts, count) for each in layout.functions), 0])
    return values[layout.region_function]


# Model files hold their weights under these names.
CODE_SIGNALS: dict[str, RegionSignal[Layout]] = {
    "tiny": RegionSignal(lambda of: (_lines(of) <= _TINY_LINES).astype(float)),
    "token_density": RegionSignal(lambda of: np.log(of.region_sums(of.tokens) / _lines(of))),
    "branch_density": RegionSignal(
        lambda of: np.log1p(10 * of.region_sums(of.decisions) / of.region_cost),
        lambda of: f"{of.branches:,} branches" if of.branches >= _BUSY_BRANCHES else None,
    ),
    "outside": RegionSignal(_outside),
    "outside_lines": RegionSignal(lambda of: _outside(of) * np.log(_lines(of))),
    "function_lines": RegionSignal(lambda of: _of_function(of, "lines")),
    "function_calls": RegionSignal(lambda of: _of_function(of, "calls")),
}
HISTORY_SIGNALS: dict[str, RegionSignal[Tally]] = {
    "fixes": RegionSignal(
        lambda of: np.log1p(2 * of.weighted(of.is_fix)),
        lambda of: of.activity.fixes_with_latest(of.number) if of.activity else None,
    ),
    "changes": RegionSignal(
        lambda of: np.log1p(2 * of.weighted()),
        lambda of: of.activity.changes(of.number) if of.activity else None,
    ),
    "authors": RegionSignal(lambda of: np.log1p(of.weighted_authors())),
    "rest": RegionSignal(lambda of: np.log1p(np.minimum(of.days_since(), WINDOW_DAYS) / _MONTH_DAYS)),
}
_WORDS = [each.words for table in (HISTORY_SIGNALS, CODE_SIGNALS) for each in table.values() if each.words]


def region_tally(layout: Layout, evidence: FileEvidence) -> Tally | None:
    if not evidence.tally or not layout.changes:
        return None
    return Tally(evidence.tally.history, layout.changes, len(layout.starts))


def region_signals(layout: Layout, evidence: FileEvidence, tally: Tally | None) -> Signals:
    signals = {name: signal.values(layout) for name, signal in CODE_SIGNALS.items()}
    if tally:
        signals |= {name: signal.values(tally) for name, signal in HISTORY_SIGNALS.items()}
    file = layout.files[layout.region_file]
    return signals | {f"file_{name}": values[file] for name, values in _of_files(evidence).items()}


def passage_reasons(passage: Passage, file_reasons: Sequence[str]) -> list[str]:
    """What is particular to the lines comes first; their file speaks where they have little to say."""
    reasons = [reason for words in _WORDS if (reason := words(passage))]
    if len(reasons) < 2 and file_reasons:
        reasons.append(f"file: {file_reasons[0]}")
    return reasons


def _of_files(evidence: FileEvidence) -> Signals:
    code_lines = np.array([file.counts.code_lines for file in evidence.files], float)
    signals = evidence.signals | {
        "lines": np.log1p(code_lines),
        "functions": np.log1p([file.functions for file in evidence.files]),
    }
    if tally := evidence.tally:
        totals = {"churn_density": tally.weighted_churn(), "fix_density": tally.weighted(tally.is_fix)}
        for name, total in totals.items():
            signals[name] = np.log((total + _PADDING_EVENTS) / (code_lines + _PADDING_LINES))
    return signals
