"""The fixes that followed a snapshot, traced back to its files and lines."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from defectguard.cache.store import Store
from defectguard.repo.changes.committed import read_commits
from defectguard.repo.git.repository import Objects
from defectguard.repo.history.fix_rule import FixRule, ignored_revisions
from defectguard.repo.history.lines import Version, follow, number_lines, reverse
from defectguard.repo.trees import CommitTree


class LaterFix(NamedTuple):
    """One commit's fix of one file, with a snapshot line (from 1) for each hunk."""

    commit: str
    file: int
    lines: tuple[int, ...]


def later_fixes(
    objects: Objects,
    snapshot: str,
    end: str,
    lengths: Mapping[Version, int],
    rule: FixRule,
    store: Store,
    advance: Callable[[int, int], None],
) -> list[LaterFix]:
    """`lengths` gives the lines of each of the snapshot's files, and its order numbers them."""
    ids = objects.git.run("rev-list", "--topo-order", "--reverse", end, f"^{snapshot}").decode().split()
    commits = read_commits(
        objects, [name for name in ids if name not in objects.shallow_commits], store, advance
    )
    patches = [reverse(commit.patch()) for commit in commits]
    starts = number_lines(lengths)
    spans = list(starts.values())
    # One scope a file: new code between two functions still has a place in the snapshot.
    scopes = np.repeat(np.arange(len(spans)), [len(span) for span in spans]).tolist()
    touched: dict[tuple[int, str], list[int]] = {}
    for touch in follow(patches, starts, scopes):
        if followed := [line for line in touch.lines if line >= 0]:
            touched.setdefault((touch.patch, touch.edit.old_path), []).append(followed[len(followed) // 2])

    ignored = ignored_revisions(CommitTree(objects, end))
    file_named = {path: file for file, (path, _) in enumerate(lengths)}
    fixes = []
    for index, commit in enumerate(commits):
        is_fix = rule.evidence(commit) and commit.id not in ignored
        undone = {edit.old_path: edit for edit in patches[index].edits}
        for change in commit.changes:
            if change.renamed_from in file_named:
                file_named[change.path] = file_named[change.renamed_from]
            file, edit = file_named.get(change.path), undone.get(change.path)
            modified = change.added + change.deleted and not change.created and (not edit or edit.old_blob)
            if file is None or not (is_fix and modified):
                continue
            span = spans[file]
            found = [line - span.start for line in touched.get((index, change.path), []) if line in span]
            # A branch that forked before the snapshot cannot be followed; its own line numbers are near.
            guessed = [hunk.new_start for hunk in edit.hunks if hunk.substantive] if edit else []
            places = {min(line, len(span) - 1) + 1 for line in found or guessed or [len(span) // 2]}
            fixes.append(LaterFix(commit.id, file, tuple(sorted(places))))
    return fixes
