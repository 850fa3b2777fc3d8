"""A past snapshot, boiled down to what training needs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from defectguard.datasets.static_model import StaticModel
from defectguard.metrics.records import FileMetrics
from defectguard.risk.activity import Array
from defectguard.risk.events import HistoryColumns, Integers
from defectguard.risk.files.scores import FileEvidence, gather_evidence
from defectguard.risk.files.static import static_scores
from defectguard.risk.regions.layout import Layout
from defectguard.risk.regions.signals import region_signals, region_tally
from defectguard.risk.weighing import Signals
from defectguard.study.labels import LaterFix
from defectguard.study.snapshots import Snapshot

FEWEST_FILES = 3  # both of fixed files and of the others
# Where a fix edits a function too, its edits outside functions are mostly imports, not worth a review.
INCIDENTAL = 0.2


@dataclass(frozen=True)
class Example:
    """Free of any model, so that one reading of a repository serves any number of fits."""

    group: str
    paths: list[str]
    files: list[FileMetrics]
    history: HistoryColumns
    layout: Layout
    fixed: Array  # per file
    region_fixes: Array  # a fix of a file counts 1, spread over the lines that it touched

    def evidence(self, model: StaticModel, *, history: bool) -> FileEvidence:
        static = static_scores(self.files, model)
        return gather_evidence(self.paths, self.files, static, self.history if history else None)

    def region_signals(self, evidence: FileEvidence) -> Signals:
        return region_signals(self.layout, evidence, region_tally(self.layout, evidence))

    @property
    def function_fixed(self) -> Integers:
        touched = np.bincount(
            self.layout.region_function + 1, self.region_fixes, len(self.layout.functions) + 1
        )
        return (touched[1:] > 0).astype(np.int64)


def example_of(group: str, snapshot: Snapshot) -> Example | None:
    """None where nothing can be learned: no history before the snapshot, or too few fixes after it."""
    measured, history = snapshot.facts.measured, snapshot.facts.columns
    fixed = np.bincount([fix.file for fix in snapshot.fixes], minlength=len(measured.paths)) > 0
    if not history or not len(history.events.commit) or min(fixed.sum(), (~fixed).sum()) < FEWEST_FILES:
        return None
    layout = snapshot.facts.lay_out(range(len(fixed)))
    region_fixes = _region_fixes(layout, snapshot.fixes)
    if not region_fixes.any():
        return None
    slim = replace(history, ids=[])
    return Example(group, measured.paths, measured.files, slim, layout, fixed.astype(float), region_fixes)


def _region_fixes(layout: Layout, fixes: Sequence[LaterFix]) -> Array:
    regions, credit = layout.region_of_line(), np.zeros(len(layout.starts) + 1)
    for fix in fixes:
        lines = layout.first_lines[fix.file] + np.array(fix.lines) - 1
        weights = np.where(layout.scope_of_line[lines] < 0, INCIDENTAL, 1.0)
        np.add.at(credit, regions[lines], weights / weights.sum())
    return credit[:-1]
