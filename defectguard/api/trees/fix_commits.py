"""The fixes behind a tally's counts."""

from collections.abc import Sequence

import numpy as np

from defectguard.api.results import FixCommit
from defectguard.api.trees.scored_tree import ScoredTree
from defectguard.repo.history.commits import iso_date
from defectguard.repo.history.history import History
from defectguard.risk.activity import Tally


def fix_commit(history: History, position: int) -> FixCommit:
    fix = history.change(position)
    return FixCommit(fix.id, iso_date(fix.time), fix.subject, fix.fix or "", fix.with_tests)


def fix_commits(scored: ScoredTree, tally: Tally | None, subjects: Sequence[int]) -> list[list[FixCommit]]:
    """For each of these files or functions, newest first."""
    found: dict[int, list[FixCommit]] = {subject: [] for subject in subjects}
    if tally and (history := scored.facts.history):
        chosen = tally.is_fix & np.isin(tally.events.subject, subjects)
        rows = np.column_stack([tally.events.commit, tally.events.subject])[chosen].tolist()
        for position, subject in sorted(rows, key=lambda row: -history.change(row[0]).time):
            found[subject].append(fix_commit(history, position))
    return list(found.values())
