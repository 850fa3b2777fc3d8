"""A tree's history as arrays, for adding up the changes to all of its files or lines at once."""

from __future__ import annotations

from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from defectguard.repo.changes.patches import Version
from defectguard.repo.history.commits import DAY, WINDOW_DAYS

if TYPE_CHECKING:
    from defectguard.repo.history.history import History
    from defectguard.repo.history.rules import Change

Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Events:
    """One row for each time that a change touched a file, function or region; each one's newest first."""

    commit: Integers  # the change's position in the history
    subject: Integers
    churn: Integers
    created: Integers  # how much of the churn wrote a new file or function

    def grouped(self, groups: Integers) -> Events:
        """The same changes by each subject's group, one row a change and group. Group -1 is dropped."""
        group = groups[self.subject]
        kept, width = group >= 0, int(groups.max(initial=0)) + 1
        pairs, inverse = np.unique(self.commit[kept] * width + group[kept], return_inverse=True)
        churn, created = (
            np.bincount(inverse, each[kept]).astype(np.int64) for each in (self.churn, self.created)
        )
        return Events(pairs // width, pairs % width, churn, created)


@dataclass(frozen=True)
class HistoryColumns:
    """By position in the history, which starts with the uncommitted work."""

    ids: list[str]
    age_days: NDArray[np.float64]
    is_fix: Flags
    with_tests: Flags
    breadth: Integers
    author: Integers  # -1 for the uncommitted work
    events: Events  # of the scanned files
    file_age_days: NDArray[np.float64]  # infinite for files older than the history read

    @property
    def span_days(self) -> float:
        return float(self.age_days[self.age_days <= WINDOW_DAYS].max())


def history_columns(
    history: History, changes: Sequence[Change], people: Mapping[str, int], versions: Sequence[Version]
) -> HistoryColumns:
    """`changes` are all of the history's. The order of `versions` numbers the files."""
    age_days = np.maximum(history.time - np.array([change.time for change in changes]), 0) / DAY
    rows, file_age_days = [], np.full(len(versions), np.inf)
    for file, (visits, created_at) in enumerate(history.files(versions)):
        rows += [(visit.position, file, visit.churn, visit.churn * visit.created) for visit in visits]
        if created_at is not None:
            file_age_days[file] = age_days[created_at]
    return HistoryColumns(
        ids=[change.id for change in changes],
        age_days=age_days,
        is_fix=np.array([bool(change.fix) for change in changes]),
        with_tests=np.array([change.with_tests for change in changes]),
        breadth=np.array([change.breadth or 1 for change in changes]),
        author=np.array([people.get(change.author, -1) for change in changes]),
        events=Events(*np.array(rows, np.int64).reshape(-1, 4).T),
        file_age_days=file_age_days,
    )


def line_events(history: History, versions: Sequence[Version], scopes: Sequence[list[int]]) -> Events:
    """The changes to each line, numbered across these files. `scopes` has each file's lines' functions."""
    from defectguard.repo.history.records import changed_lines  # a scan without history needs none

    history.prepare({path for path, _ in versions})
    rows, sizes, lines, first_line = [], [], array("i"), 0
    for version, own_scopes in zip(versions, scopes, strict=True):
        for position, changed, created in changed_lines(history, version, own_scopes):
            rows.append((position, first_line, created))
            sizes.append(len(changed))
            lines += changed
        first_line += len(own_scopes)
    in_file = np.array(lines, np.int64)
    followed = in_file >= 0
    positions, offsets, is_created = np.array(rows, np.int64).reshape(-1, 3).repeat(sizes, axis=0)[followed].T
    return Events(positions, offsets + in_file[followed], np.ones_like(positions), is_created)
