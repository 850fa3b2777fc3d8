"""How much more, or less, a repository fixes its files than a typical one."""

import math
from typing import NamedTuple

import numpy as np

from defectguard.risk.activity import YEAR_DAYS, Array, Tally
from defectguard.risk.weighing import Signals
from defectguard.transfer.logistic import sigmoid

YEARS = 3
FEWEST_FIXES = 5  # with fewer commits, the messages probably do not say when they fix something
_DOUBT = 2.0  # pulls a shift that rests on a handful of files toward none
_LARGEST_SHIFT = 20.0
_TYPICAL_FILES, _MOST_FILES = 200, 2000  # too few repositories lie outside to extend the trend there


class PastRate(NamedTuple):
    """How many of today's files were fixed in a year."""

    last_year: float
    usual_year: float


def past_rate(tally: Tally) -> PastRate | None:
    """None without a whole year of history and some fixes in it."""
    years = min(int(tally.history.span_days // YEAR_DAYS), YEARS)
    year = (tally.age_days // YEAR_DAYS).astype(int)
    counted = tally.is_fix & (year < years)
    if np.count_nonzero(np.bincount(tally.events.commit[counted])) < FEWEST_FIXES:
        return None
    fixed = np.zeros((years, tally.size), bool)
    fixed[year[counted], tally.events.subject[counted]] = True
    return PastRate(float(fixed[0].sum()), float(fixed.sum() / years))


def anchor_signals(log_odds: Array, rate: PastRate) -> Signals:
    """The shifts of every file's log-odds that would repeat the past."""
    return {name: np.array([_shift_to(log_odds, files)]) for name, files in rate._asdict().items()}


def repository_size(files: int) -> float:
    """The more files a repository has, the smaller the share that is fixed in a year."""
    return math.log(min(max(files, _TYPICAL_FILES), _MOST_FILES) / _TYPICAL_FILES)


def _shift_to(log_odds: Array, fixed_files: float) -> float:
    low, high = -_LARGEST_SHIFT, _LARGEST_SHIFT
    for _ in range(32):
        middle = (low + high) / 2
        too_many = sigmoid(log_odds + middle).sum() + _DOUBT * middle > fixed_files
        low, high = (low, middle) if too_many else (middle, high)
    return (low + high) / 2
