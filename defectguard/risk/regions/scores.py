"""Where inside files the fixes are expected: by region, and by function."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from defectguard.risk.activity import Array, Tally
from defectguard.risk.events import Integers
from defectguard.risk.files.scores import FileScores
from defectguard.risk.regions.boilerplate import boilerplate
from defectguard.risk.regions.layout import Layout
from defectguard.risk.regions.signals import region_signals, region_tally
from defectguard.risk.weighing import weigh

# Of the lines. Fixes do land in boilerplate, so moving it further back would cost a long review its recall.
_HEAD_SHARE = 0.1


@dataclass(frozen=True)
class RegionScores:
    layout: Layout
    tally: Tally | None
    density: Array  # expected fixes per line read, up to a constant

    @property
    def expected(self) -> Array:
        return self.density * self.layout.region_cost

    @property
    def fix_shares(self) -> Array:
        """Of the fixes expected in all of the regions."""
        expected = self.expected
        shares: Array = expected / expected.sum()
        return shares

    @property
    def function_tally(self) -> Tally | None:
        if not (self.tally and self.layout.function_changes):
            return None
        return Tally(self.tally.history, self.layout.function_changes, len(self.layout.functions))

    def order(self) -> Integers:
        """Densest first, except that boilerplate waits until the logic of the list's head is read."""
        order = np.argsort(-self.density, kind="stable")
        spent = np.cumsum(self.layout.region_lines[order])
        head, rest = np.split(order, [np.searchsorted(spent, _HEAD_SHARE * sum(self.layout.lengths))])
        return np.concatenate([head[np.argsort(self.boilerplate[head], kind="stable")], rest])

    @cached_property
    def boilerplate(self) -> NDArray[np.bool_]:
        return boilerplate(self.layout, self.tally)

    def function_shares(self) -> Array:
        """Of their file's expected fixes. A callback's lines count for the function that holds it."""
        layout, expected = self.layout, self.expected
        by_function = np.bincount(layout.region_function + 1, expected, len(layout.functions) + 1)[1:]
        by_file = np.bincount(layout.region_file, expected, len(layout.files))
        shares: Array = by_function / np.maximum(by_file[layout.function_file], np.finfo(float).tiny)
        return shares


def score_regions(layout: Layout, files: FileScores) -> RegionScores:
    tally = region_tally(layout, files.evidence)
    parts = weigh(region_signals(layout, files.evidence, tally), files.heads.regions)
    log_density = sum(parts.values(), np.full(len(layout.starts), files.heads.regions.bias))
    return RegionScores(layout, tally, np.exp(log_density.clip(-100, 100)))


def function_risks(file_risks: Array, shares: Array, exponent: float) -> Array:
    """Never above the file's own risk."""
    risks: Array = 1 - (1 - file_risks) ** shares**exponent
    return risks
