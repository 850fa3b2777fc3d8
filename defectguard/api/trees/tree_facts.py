"""Everything that is known of a tree before any model is applied."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import msgspec
import numpy as np

from defectguard.api.inputs.history_used import describe, describe_failure, why_no_history
from defectguard.api.progress import Progress
from defectguard.api.project import Project
from defectguard.api.results import HistoryUsed
from defectguard.api.trees.measured_tree import MeasuredTree, Measuring, find_sources, metrics_space
from defectguard.cache.versions import space_for
from defectguard.metrics.languages import SUFFIXES
from defectguard.repo.changes.patches import Diff, Patch, Version, pack
from defectguard.repo.git.command import GitError
from defectguard.repo.git.repository import Objects
from defectguard.repo.trees import CommitTree, Tree
from defectguard.risk.events import Events, HistoryColumns, history_columns, line_events
from defectguard.risk.regions.layout import Layout, lay_out

if TYPE_CHECKING:
    from defectguard.repo.history.archive import Archive
    from defectguard.repo.history.history import History

_CACHED_TRACES = 24


@dataclass(frozen=True)
class TreeFacts:
    project: Project
    measured: MeasuredTree
    history_used: HistoryUsed
    notices: list[str]
    history: History | None = None  # with the uncommitted work
    columns: HistoryColumns | None = None
    versions: list[Version] = field(default_factory=list)  # of the measured files, as the history knows them

    def lay_out(self, files: Sequence[int]) -> Layout:
        """These files' regions and functions, and the changes to both."""
        layout = lay_out(files, [self.measured.outline(file) for file in files])
        return layout.with_changes(*self._trace(layout, self.history)) if self.history else layout

    def _trace(self, layout: Layout, history: History) -> list[Events]:
        versions, store = [self.versions[file] for file in layout.files], self.project.store
        key = space_for("risk", metrics_space(), history.key, *map(":".join, versions))
        if stored := store.load("traces", [key], _unpack):
            return stored[key]
        scopes = [each.tolist() for each in np.split(layout.scope_of_line, layout.first_lines[1:])]
        by_line = line_events(history, versions, scopes[: len(versions)])
        traced = [by_line.grouped(layout.region_of_line()), by_line.grouped(layout.scope_of_line)]
        packed = [np.stack(list(vars(events).values())).tobytes() for events in traced]
        store.put("traces", {key: msgspec.msgpack.encode(packed)}, keep=_CACHED_TRACES)
        return traced


def gather_facts(project: Project, progress: Progress | None, commit: str | None = None) -> TreeFacts:
    """Of the files on disk, or of a commit and nothing after it."""
    repository = project.repository
    with repository.objects(SUFFIXES) if repository and commit else nullcontext() as objects:
        tree = CommitTree(objects, commit) if objects and commit else project.disk_tree()
        with Measuring(find_sources(tree, project.settings), project.store, progress) as measuring:
            return facts_of(project, measuring, commit or project.head(), progress)


def facts_of(
    project: Project, measuring: Measuring, head: str | None, progress: Progress | None
) -> TreeFacts:
    if not (project.repository and head and project.settings.history):
        return TreeFacts(project, measuring.finish(), *why_no_history(project))
    # These load all that reads diffs, which a scan without history need not wait for.
    from defectguard.api.inputs.archive import open_archive
    from defectguard.api.inputs.product_code import ProductCode

    with project.repository.objects(SUFFIXES) as objects:
        tree = measuring.sources.tree
        try:
            archive = open_archive(project, ProductCode(project.settings, tree, objects), progress)
            archive.plan([head])
        except GitError as error:
            return TreeFacts(project, measuring.finish(), *describe_failure(head, error))
        measured = measuring.finish()
        try:
            return _with_history(project, measured, objects, tree, head, archive)
        except GitError as error:
            return TreeFacts(project, measured, *describe_failure(head, error))


def _with_history(
    project: Project,
    measured: MeasuredTree,
    objects: Objects,
    tree: Tree,
    head: str,
    archive: Archive,
) -> TreeFacts:
    from defectguard.repo.changes import pending
    from defectguard.repo.history.people import number_people

    assert project.repository
    [history] = archive.histories([head])
    used, notices = describe(head, history.extent)
    if not used.commits:
        return TreeFacts(project, measured, used, notices)
    committed = tree if isinstance(tree, CommitTree) else CommitTree(objects, head)
    work, diff = pending.tree_change(objects, committed, tree, measured.blobs), Diff([], pack(Patch([], [])))
    if work.sides[0]:
        [diff] = pending.diffs_of(work, project.repository, objects.source_suffixes)
    blobs = committed.blob_ids | {each.path: each.blob for each in diff.footprints}
    versions = [(path, blobs.get(path, "")) for path in measured.paths]
    history = history.with_pending(diff)
    changes = history.changes()
    people = number_people(objects.git, blobs.get(".mailmap"), (change.author for change in changes[1:]))
    columns = history_columns(history, changes, people, versions)
    return TreeFacts(project, measured, used, notices, history, columns, versions)


def _unpack(packed: bytes) -> list[Events]:
    tables = msgspec.msgpack.decode(packed, type=tuple[bytes, bytes])
    return [Events(*np.frombuffer(table, np.int64).reshape(4, -1)) for table in tables]
