"""Regions with no logic to review: imports, prototypes, flag declarations, tables and thin wrappers."""

import numpy as np
from numpy.typing import NDArray

from defectguard.risk.regions.layout import Layout

_FEWEST_BRANCHES = 4


def boilerplate(layout: Layout) -> NDArray[np.bool_]:
    """Logic has a branch in or beside it, and a few in its function or, outside functions, around it."""
    branches, scope = layout.region_sums(layout.decisions), layout.scope_of_line[layout.starts]
    adjacent = scope[1:] == scope[:-1]
    nearby = branches.copy()
    nearby[1:] += branches[:-1] * adjacent
    nearby[:-1] += branches[1:] * adjacent
    function = layout.region_function
    in_scope = np.where(function >= 0, np.bincount(function + 1, branches)[function + 1], nearby)
    found: NDArray[np.bool_] = (nearby == 0) | (in_scope < _FEWEST_BRANCHES)
    return found
