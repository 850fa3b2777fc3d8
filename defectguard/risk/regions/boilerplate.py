"""Regions with no logic to review: imports, prototypes, flag declarations, tables and thin wrappers."""

import numpy as np
from numpy.typing import NDArray

from defectguard.risk.activity import YEAR_DAYS, Tally
from defectguard.risk.regions.layout import Layout

_FEWEST_BRANCHES = 4
_TROUBLE = 3  # fixes in a year, which make even a single branch worth reading


def boilerplate(layout: Layout, tally: Tally | None) -> NDArray[np.bool_]:
    """Logic has a branch in or beside it, and a few in its function or, outside functions, around it."""
    branches, scope = layout.region_sums(layout.decisions), layout.scope_of_line[layout.starts]
    adjacent = scope[1:] == scope[:-1]
    nearby = branches.copy()
    nearby[1:] += branches[:-1] * adjacent
    nearby[:-1] += branches[1:] * adjacent
    function = layout.region_function
    in_scope = np.where(function >= 0, np.bincount(function + 1, branches)[function + 1], nearby)
    trivial = in_scope < _FEWEST_BRANCHES
    if tally:
        trivial &= tally.within(YEAR_DAYS, fixes=True) < _TROUBLE
    found: NDArray[np.bool_] = (nearby == 0) | trivial
    return found
