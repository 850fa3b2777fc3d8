"""Regions with no logic to review: imports, prototypes, flag declarations, tables and thin wrappers."""

import numpy as np
from numpy.typing import NDArray

from defectguard.metrics.records import Counts
from defectguard.risk.activity import YEAR_DAYS, Array, Tally
from defectguard.risk.regions.layout import Layout

_FEWEST_BRANCHES = 4
_MOST_TOKENS_PER_BRANCH = 80  # a typical function with branches has about 25
_LONG_SWITCH = 15
_TROUBLE = 3  # fixes in a year, which make even a single branch worth reading


def boilerplate(layout: Layout, tally: Tally | None) -> NDArray[np.bool_]:
    """Logic has a branch in or beside it, and enough in its function or, outside functions, around it."""
    branches, function = layout.region_sums(layout.decisions), layout.region_function

    def in_scope(values: Array) -> Array:
        return np.where(
            function >= 0, np.bincount(function + 1, values)[function + 1], _nearby(layout, values)
        )

    enough = np.maximum(
        _FEWEST_BRANCHES, in_scope(layout.region_sums(layout.tokens)) / _MOST_TOKENS_PER_BRANCH
    )
    lookups = np.array([*(_is_lookup(each.counts) for each in layout.functions), False])  # the last: none
    trivial = (in_scope(branches) < enough) | lookups[function]
    if tally:
        trivial &= tally.within(YEAR_DAYS, fixes=True) < _TROUBLE
    found: NDArray[np.bool_] = (_nearby(layout, branches) == 0) | trivial
    return found


def _is_lookup(counts: Counts) -> bool:
    """The cases of a long flat switch add to cyclomatic complexity only."""
    return counts.cyclomatic >= max(_LONG_SWITCH, 2 * counts.cognitive)


def _nearby(layout: Layout, values: Array) -> Array:
    """Each region's value with those of its two neighbours, where they share its function."""
    adjacent = np.diff(layout.region_scope) == 0
    sums = values.copy()
    sums[1:] += values[:-1] * adjacent
    sums[:-1] += values[1:] * adjacent
    return sums
