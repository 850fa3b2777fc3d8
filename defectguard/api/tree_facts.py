"""Everything that is known of a tree before any model is applied."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from defectguard.api.history_used import load_history
from defectguard.api.measured_tree import MeasuredTree, measure_tree, metrics_space
from defectguard.api.progress import Progress, stage
from defectguard.api.project import Project
from defectguard.api.results import HistoryUsed
from defectguard.cache.versions import space_for
from defectguard.metrics.languages import SUFFIXES
from defectguard.repo.changes.committed import read_commits
from defectguard.repo.changes.patches import Commit
from defectguard.repo.git.repository import Objects
from defectguard.repo.history.columns import pack_rows, unpack_rows
from defectguard.repo.history.events import Events, History, line_events
from defectguard.repo.trees import CommitTree
from defectguard.risk.regions.layout import Layout, lay_out

_CACHED_TRACES = 24


@dataclass(frozen=True)
class TreeFacts:
    project: Project
    measured: MeasuredTree
    history: History | None
    history_used: HistoryUsed
    notices: list[str]

    def commits(self, positions: Sequence[int]) -> list[Commit]:
        """By their positions in the history, from 1."""
        assert self.history
        if self.history.committed is not None:
            return [self.history.committed[position - 1] for position in positions]
        ids = [self.history.ids[position] for position in positions]
        with _objects(self.project) as objects:
            assert objects
            return read_commits(objects, ids, self.project.store, stage(None, ""))

    def lay_out(self, files: Sequence[int]) -> Layout:
        """These files' regions and functions, and the changes to the regions."""
        layout = lay_out(files, [self.measured.outline(file) for file in files])
        return layout.with_changes(self._trace(layout, self.history)) if self.history else layout

    def _trace(self, layout: Layout, history: History) -> Events:
        measured, store = self.measured, self.project.store
        versions = [(measured.paths[file], measured.blobs[measured.paths[file]]) for file in layout.files]
        key = space_for("risk", metrics_space(), history.key, *map(":".join, versions))
        if stored := store.load("traces", [key], lambda packed: Events(*unpack_rows(packed, 3))):
            return stored[key]
        commits = [history.uncommitted, *self.commits(range(1, len(history.ids)))]
        lengths = dict(zip(versions, layout.lengths, strict=True))
        by_line = line_events(commits, history.counted.tolist(), lengths, layout.scope_of_line.tolist())
        changes = by_line.grouped(layout.region_of_line())
        if not history.extent.incomplete:
            rows = np.column_stack([changes.commit, changes.subject, changes.churn])
            store.put("traces", {key: pack_rows(rows)}, keep=_CACHED_TRACES)
        return changes


def gather_facts(project: Project, progress: Progress | None, commit: str | None = None) -> TreeFacts:
    """Of the files on disk, or of a commit and nothing after it."""
    with _objects(project) as objects:
        tree = CommitTree(objects, commit) if objects and commit else project.disk_tree()
        measured = measure_tree(tree, project.settings, project.store, progress)
        history = load_history(project, objects, commit, tree, measured.blobs, progress)
        return TreeFacts(project, measured, *history)


@contextmanager
def _objects(project: Project) -> Iterator[Objects | None]:
    if project.repository:
        with project.repository.objects(SUFFIXES) as objects:
            yield objects
    else:
        yield None
