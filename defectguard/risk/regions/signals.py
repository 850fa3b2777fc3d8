"""The evidence about each region. None of it depends on which other files were laid out."""

import numpy as np

from defectguard.repo.history.columns import WINDOW_DAYS
from defectguard.risk.activity import Tally
from defectguard.risk.files.scores import FileEvidence
from defectguard.risk.regions.layout import Layout
from defectguard.risk.weighing import Signals

_TINY_LINES = 3
_MONTH_DAYS = 30
# Added to a file's counts, so that a tiny or untouched file does not get an extreme density.
_PADDING_LINES, _PADDING_EVENTS = 100, 0.3


def region_tally(layout: Layout, evidence: FileEvidence) -> Tally | None:
    if not evidence.tally or not layout.changes:
        return None
    return Tally(evidence.tally.history, layout.changes, len(layout.starts))


def region_signals(layout: Layout, evidence: FileEvidence, tally: Tally | None) -> Signals:
    lines, function = layout.ends - layout.starts, layout.region_function
    outside = (function < 0).astype(float)
    # The last entry serves the regions outside functions.
    function_lines = np.log1p([*(each.counts.lines for each in layout.functions), 0])
    function_calls = np.log1p([*(each.counts.calls for each in layout.functions), 0])
    signals = {
        "tiny": (lines <= _TINY_LINES).astype(float),
        "token_density": np.log(layout.region_sums(layout.tokens) / lines),
        "branch_density": np.log1p(10 * layout.region_sums(layout.decisions) / layout.region_cost),
        "outside": outside,
        "outside_lines": outside * np.log(lines),
        "function_lines": function_lines[function],
        "function_calls": function_calls[function],
    }
    if tally:
        signals |= {
            "changes": np.log1p(2 * tally.weighted()),
            "fixes": np.log1p(2 * tally.weighted(tally.is_fix)),
            "authors": np.log1p(tally.weighted_authors()),
            "rest": np.log1p(np.minimum(tally.days_since(), WINDOW_DAYS) / _MONTH_DAYS),
        }
    file = layout.files[layout.region_file]
    return signals | {f"file_{name}": values[file] for name, values in _of_files(evidence).items()}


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
