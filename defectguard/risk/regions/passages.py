"""From scored regions to a list that a person can read within a budget."""

from dataclasses import dataclass

import numpy as np

from defectguard.risk.events import Integers
from defectguard.risk.regions.scores import RegionScores

SITTING_LINES = 500


@dataclass(frozen=True)
class Passages:
    """Runs of neighbouring regions, in reading order."""

    file: Integers  # positions in the layout's files
    start_line: Integers  # from 1, in that file
    end_line: Integers
    function: Integers  # -1 between functions
    of_region: Integers  # -1 for regions that are not read


def passages(scores: RegionScores, budget_lines: int) -> Passages:
    """The densest regions that fit. Those that touch, in one function and one sitting, are read as one."""
    layout, order = scores.layout, scores.order()
    spent = np.cumsum(layout.region_lines[order])
    place = np.empty_like(order)
    place[order] = np.arange(len(order))
    sitting = np.where(spent <= budget_lines, (spent - 1) // SITTING_LINES, -1)[place]
    scope = layout.region_scope
    joined = (np.diff(sitting) == 0) & (np.diff(scope) == 0) & (layout.starts[1:] == layout.ends[:-1])
    first, last = np.flatnonzero(np.append(True, ~joined)), np.flatnonzero(np.append(~joined, True))
    read = np.argsort(np.minimum.reduceat(place, first))[: np.count_nonzero(sitting[first] >= 0)]
    number = np.full(len(first), -1)
    number[read] = np.arange(len(read))
    file = layout.region_file[first[read]]
    return Passages(
        file=file,
        start_line=layout.starts[first[read]] - layout.first_lines[file] + 1,
        end_line=layout.ends[last[read]] - layout.first_lines[file],
        function=layout.region_function[first[read]],
        of_region=number.repeat(last - first + 1),
    )
