"""The evidence about each file. More of any signal means more risk."""

from collections.abc import Sequence

import numpy as np

from defectguard.metrics.records import FileMetrics
from defectguard.risk.activity import YEAR_DAYS, Array, Tally
from defectguard.risk.weighing import Signals

STATIC = "static"
RECENT_HALF_LIFE_DAYS = 180
_TYPICAL_NEIGHBOURS = 2  # stand in for those that a small folder lacks
_LEAST_FOLDER_RATE = 0.05


def file_signals(
    paths: Sequence[str], files: Sequence[FileMetrics], static: Array, tally: Tally | None
) -> Signals:
    """Each is measured from the repository's mean. Without history, the static score stands alone."""
    if tally is None:
        return {STATIC: static}
    history = tally.history
    fixes = np.log1p(tally.weighted(tally.is_fix))
    signals = {
        "branches": np.log([file.counts.cyclomatic for file in files]),
        "hardest_function": np.log1p([file.max_cognitive for file in files]),
        "vocabulary": np.log1p([file.counts.distinct_operands for file in files]),
        "churn": np.log1p(tally.weighted_churn()),
        "changes": np.log1p(tally.weighted()),
        "recent_changes": np.log1p(tally.weighted(half_life=RECENT_HALF_LIFE_DAYS)),
        "tested_changes": np.log1p(tally.weighted(history.with_tests[tally.events.commit])),
        "fixes": fixes,
        "authors": np.log1p(tally.weighted_authors()),
        "recent_authors": np.log1p(tally.weighted_authors(RECENT_HALF_LIFE_DAYS)),
        "folder_fixes": np.log(_mean_of_neighbours(paths, fixes) + _LEAST_FOLDER_RATE),
        "newness": np.exp2(-history.file_age_days / YEAR_DAYS),
    }
    return {STATIC: static} | {name: values - values.mean() for name, values in signals.items()}


def _mean_of_neighbours(paths: Sequence[str], values: Array) -> Array:
    numbers: dict[str, int] = {}
    folder = np.array([numbers.setdefault(path.rpartition("/")[0], len(numbers)) for path in paths])
    others = np.bincount(folder, values)[folder] - values + _TYPICAL_NEIGHBOURS * values.mean()
    means: Array = others / (np.bincount(folder)[folder] - 1 + _TYPICAL_NEIGHBOURS)
    return means
