"""The evidence about each file. More of any signal means more risk. A new signal is one entry of SIGNALS."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from defectguard.risk.activity import YEAR_DAYS, Array
from defectguard.risk.files.topics import (
    AGE,
    AUTHORS,
    CHANGES,
    COMPLEXITY,
    FIXES,
    FOLDER,
    SIZE,
    FileFacts,
    Topic,
)
from defectguard.risk.weighing import Signals

STATIC = "static"
RECENT_DAYS = 180  # a half-life
_TYPICAL_NEIGHBOURS = 2  # stand in for those that a small folder lacks
_LEAST_FOLDER_RATE = 0.05


class FileSignal(NamedTuple):
    topic: Topic
    values: Callable[[FileFacts], Array]


def _tested_changes(facts: FileFacts) -> Array:
    tally = facts.tally
    return np.log1p(tally.weighted(tally.history.with_tests[tally.events.commit]))


def _fixes(facts: FileFacts) -> Array:
    return np.log1p(facts.tally.weighted(facts.tally.is_fix))


def _fixes_of_neighbours(facts: FileFacts) -> Array:
    fixes = _fixes(facts)
    others = facts.sum_of_neighbours(fixes) + _TYPICAL_NEIGHBOURS * fixes.mean()
    means: Array = others / (facts.neighbours + _TYPICAL_NEIGHBOURS)
    return np.log(means + _LEAST_FOLDER_RATE)


# Model files hold their weights under these names.
SIGNALS = {
    "branches": FileSignal(COMPLEXITY, lambda of: np.log([file.counts.cyclomatic for file in of.files])),
    "hardest_function": FileSignal(
        COMPLEXITY, lambda of: np.log1p([file.max_cognitive for file in of.files])
    ),
    "vocabulary": FileSignal(SIZE, lambda of: np.log1p([file.counts.distinct_operands for file in of.files])),
    "churn": FileSignal(CHANGES, lambda of: np.log1p(of.tally.weighted_churn())),
    "changes": FileSignal(CHANGES, lambda of: np.log1p(of.tally.weighted())),
    "recent_changes": FileSignal(CHANGES, lambda of: np.log1p(of.tally.weighted(half_life=RECENT_DAYS))),
    "tested_changes": FileSignal(CHANGES, _tested_changes),
    "fixes": FileSignal(FIXES, _fixes),
    "authors": FileSignal(AUTHORS, lambda of: np.log1p(of.tally.weighted_authors())),
    "recent_authors": FileSignal(AUTHORS, lambda of: np.log1p(of.tally.weighted_authors(RECENT_DAYS))),
    "folder_fixes": FileSignal(FOLDER, _fixes_of_neighbours),
    "newness": FileSignal(AGE, lambda of: np.exp2(-of.tally.history.file_age_days / YEAR_DAYS)),
}


def file_signals(facts: FileFacts, static: Array) -> Signals:
    """Each is measured from the repository's mean. Without history, the static score stands alone."""
    signals = {STATIC: static}
    if facts.optional_tally:
        for name, signal in SIGNALS.items():
            values = signal.values(facts)
            signals[name] = values - values.mean()
    return signals
