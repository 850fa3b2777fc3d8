"""A snapshot's history: which commits count, which are fixes, and which files each changed."""

from array import array
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import msgspec
import numpy as np
from numpy.typing import NDArray

from defectguard.cache.store import Store
from defectguard.cache.versions import space_for
from defectguard.repo.changes.patches import Commit, Extent
from defectguard.repo.changes.uncommitted import UNCOMMITTED, uncommitted_work
from defectguard.repo.git.dates import DAY
from defectguard.repo.git.repository import Objects
from defectguard.repo.history.columns import (
    Chronicle,
    CommitColumns,
    chronicle_key,
    commit_row,
    read_chronicle,
)
from defectguard.repo.history.columns import Integers as Integers
from defectguard.repo.history.fix_rule import FixRule, ignored_revisions
from defectguard.repo.history.lines import Version, follow, number_lines
from defectguard.repo.trees import CommitTree, Tree

Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Events:
    """One row for each time that a commit changed something: a file, a function or a region."""

    commit: Integers
    subject: Integers
    churn: Integers

    def grouped(self, groups: Integers) -> "Events":
        """The same changes by each subject's group, one row a commit and group. Group -1 is dropped."""
        group = groups[self.subject]
        kept, width = group >= 0, int(groups.max(initial=0)) + 1
        pairs, inverse = np.unique(self.commit[kept] * width + group[kept], return_inverse=True)
        return Events(pairs // width, pairs % width, np.bincount(inverse, self.churn[kept]).astype(np.int64))


@dataclass(frozen=True)
class History:
    """`ids` starts with the uncommitted work, then runs from the newest commit. The arrays follow it."""

    key: str  # names all that this history depends on, for caches of what follows from it
    ids: list[str]
    extent: Extent
    uncommitted: Commit
    committed: list[Commit] | None  # at hand only when the cache lacked this history
    age_days: NDArray[np.float64]
    counted: Flags  # not a merge, a bot's, formatting, bulk or listed in .git-blame-ignore-revs
    is_fix: Flags
    with_tests: Flags
    breadth: Integers
    author: Integers  # -1 for the uncommitted work
    events: Events  # counted changes to the scanned files
    file_age_days: NDArray[np.float64]  # infinite for files older than the commits read

    @property
    def span_days(self) -> float:
        return float(self.age_days.max())


def read_history(
    objects: Objects,
    head: str,
    tree: Tree,
    blobs: Mapping[str, str],
    rule: FixRule,
    store: Store,
    advance: Callable[[int, int], None],
) -> History:
    """`blobs` names the content of each scanned file of `tree`, and its order numbers the files."""
    head_tree = tree if isinstance(tree, CommitTree) else CommitTree(objects, head)
    chronicle, committed = read_chronicle(
        objects, head, head_tree.blob_ids.get(".mailmap"), rule, store, advance
    )
    time = chronicle.extent.until
    uncommitted = uncommitted_work(objects, head_tree, tree, blobs, time)
    ids = [UNCOMMITTED, *chronicle.ids]
    columns = CommitColumns(*np.column_stack([commit_row(uncommitted, rule, -1), chronicle.commits()]))
    ignored = ignored_revisions(tree)
    counted = (columns.counted > 0) & [name not in ignored for name in ids]
    is_fix = (columns.is_fix > 0) & counted
    age_days = np.maximum(columns.time[0] - columns.time, 0) / DAY
    commit, file, churn, created = _file_changes(uncommitted, chronicle, list(blobs))
    created_by = np.full(len(blobs), -1)
    np.maximum.at(created_by, file[created > 0], commit[created > 0])
    kept = counted[commit] & (churn > 0)
    work = msgspec.msgpack.encode(uncommitted).hex()
    return History(
        key=space_for("repo", chronicle_key(objects, head, rule), work, *sorted(ignored)),
        ids=ids,
        extent=chronicle.extent._replace(fixes=int(is_fix.sum())),
        uncommitted=uncommitted,
        committed=committed,
        age_days=age_days,
        counted=counted,
        is_fix=is_fix,
        with_tests=columns.with_tests > 0,
        breadth=columns.breadth,
        author=columns.author,
        events=Events(commit[kept], file[kept], churn[kept]),
        file_age_days=np.where(created_by < 0, np.inf, age_days[created_by]),
    )


def line_events(
    commits: Sequence[Commit], counted: Sequence[bool], lengths: Mapping[Version, int], scopes: Sequence[int]
) -> Events:
    """The counted changes to each line of some files. `lineage.follow` explains the numbering."""
    positions, sizes, lines = [], [], array("i")
    for commit, _, changed in follow([commit.patch() for commit in commits], number_lines(lengths), scopes):
        if counted[commit]:
            positions.append(commit)
            sizes.append(len(changed))
            lines += changed
    subjects = np.array(lines, np.int64)
    followed = subjects >= 0
    by_commit = np.repeat(np.array(positions, np.int64), sizes)[followed]
    return Events(by_commit, subjects[followed], np.ones_like(by_commit))


def _file_changes(uncommitted: Commit, chronicle: Chronicle, paths: Sequence[str]) -> Integers:
    """As `Chronicle.changes`, for the scanned files and with the uncommitted work as commit 0."""
    file_named = {path: file for file, path in enumerate(paths)}
    rows = []
    for change in uncommitted.changes:
        file = file_named.get(change.path, -1)
        rows.append((0, file, change.added + change.deleted, change.created))
        if change.renamed_from:
            file_named[change.renamed_from] = file
    commit, name, churn, created = chronicle.changes()
    files = np.array([file_named.get(path, -1) for path in chronicle.names], np.int64)
    changes = np.hstack(
        [np.array(rows, np.int64).reshape(-1, 4).T, [commit + 1, files[name], churn, created]]
    )
    return changes[:, changes[1] >= 0]
