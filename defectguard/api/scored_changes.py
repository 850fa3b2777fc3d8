"""The risk of whole changes, each from what was known before it."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from defectguard.api.history_used import NO_COMMITS, TURNED_OFF, describe, fix_rule
from defectguard.api.progress import Progress, stage
from defectguard.api.project import Project
from defectguard.api.results import HistoryUsed
from defectguard.api.selection import Selector
from defectguard.cache.versions import space_for
from defectguard.errors import DefectGuardError
from defectguard.repo.changes.footprints import footprints
from defectguard.repo.changes.patches import Commit
from defectguard.repo.git.repository import Objects, Repository
from defectguard.repo.history.fix_rule import ignored_revisions
from defectguard.repo.history.pages import Archive, Past
from defectguard.repo.trees import DiskTree
from defectguard.risk.changes.findings import FUNCTION_SIGNALS
from defectguard.risk.changes.signals import ChangeFacts, change_facts

if TYPE_CHECKING:
    from defectguard.datasets.change_model import ChangeModel

RECENT_COMMITS = 200
FEWEST_FOR_A_PERCENTILE = 10
FIRST_RUN = "Reading history for the first time"  # a stage of progress that only a cold cache has

_FACTS_DECODER = msgspec.msgpack.Decoder(ChangeFacts)


class ChangeScorer:
    def __init__(self, project: Project, objects: Objects, progress: Progress | None) -> None:
        self._project, self._objects, self._progress = project, objects, progress
        selector = Selector(project.settings)
        self.kind_of = cache(lambda path: selector.left_out_as(path, {}))
        self.recent_facts = lru_cache(1)(self._recent_facts)

    @cached_property
    def archive(self) -> Archive:
        project = self._project
        fetched, advance = repository_of(project).fetched_packs(), stage(self._progress, "Reading history")
        ignored = ignored_revisions(DiskTree(project.root, project.store))
        archive = Archive(self._objects, fetched, fix_rule(project), ignored, project.store, advance)
        space = space_for("repo", "begun", *archive.edition)
        if not project.store.get(space, [""]):
            stage(self._progress, FIRST_RUN)(0, 0)
            project.store.put(space, {"": b"yes"})
        return archive

    @cached_property
    def model(self) -> ChangeModel:
        from defectguard.datasets.change_model import CHANGES_FILE, ChangeModel
        from defectguard.datasets.model_files import bundled_folder, read_part

        folder = self._project.settings.model
        file = (Path(folder) if folder else bundled_folder()) / CHANGES_FILE
        model = read_part(file, ChangeModel)
        unknown = model.commits.weights.keys() - ChangeFacts().signals().keys()
        if unknown := unknown | (model.functions.weights.keys() - FUNCTION_SIGNALS):
            raise DefectGuardError(f"the model file {file} is damaged: unknown signal {min(unknown)!r}")
        return model

    def past(self, commit: str | None) -> Past:
        return next(self.archive.pasts([commit])) if commit and self._project.settings.history else Past()

    def described(self, commit: str | None, past: Past) -> tuple[HistoryUsed, list[str]]:
        if not self._project.settings.history:
            return TURNED_OFF, []
        return describe(commit, past.extent()) if commit else (NO_COMMITS, [])

    def facts(self, sides: Sequence[Commit], past: Past) -> ChangeFacts:
        return change_facts(footprints(sides), self.kind_of, past)

    def risk(self, facts: ChangeFacts) -> float:
        return 0.0 if facts.is_empty else self.model.commits.chance(facts.signals())

    def facts_of_commits(self, parents: Mapping[str, Sequence[str]]) -> dict[str, ChangeFacts]:
        """Those at the edge of a shallow clone are left out: their parents are unknown."""
        settings, store = self._project.settings, self._project.store
        choices = repr((settings.include, settings.exclude, settings.history))
        space = space_for("risk", space_for("repo", *self.archive.edition), space_for("api"), choices)
        ids = [name for name in parents if name not in self._objects.shallow_commits]
        facts = store.load(space, ids, _FACTS_DECODER.decode)
        unknown = [name for name in ids if name not in facts]
        commits = self.archive.commits(unknown)
        pasts = self.archive.pasts(
            [next(iter(parents[name]), None) if settings.history else None for name in unknown]
        )
        advance = stage(self._progress, "Scoring commits")
        for done, (commit, past) in enumerate(zip(commits, pasts, strict=True), 1):
            facts[commit.id] = self.facts([commit], past)
            advance(done, len(commits))
        store.put(space, {name: msgspec.msgpack.encode(facts[name]) for name in unknown})
        return {name: facts[name] for name in ids}

    def recent_risks(self, commit: str | None) -> list[float]:
        """In ascending order, of the recent commits that changed source code."""
        return sorted(self.risk(facts) for facts in self.recent_facts(commit) if not facts.is_empty)

    def _recent_facts(self, commit: str | None) -> list[ChangeFacts]:
        """Of the last commits up to this one, merges aside."""
        if not (commit and self._project.settings.history):
            return []
        recent = self.archive.listed("--no-merges", f"-n{RECENT_COMMITS}", commit)
        return list(self.facts_of_commits(recent).values())


def percentile(risk: float, recent: Sequence[float]) -> float | None:
    """A tie counts half."""
    if len(recent) < FEWEST_FOR_A_PERCENTILE:
        return None
    return 50 * (bisect_left(recent, risk) + bisect_right(recent, risk)) / len(recent)


def repository_of(project: Project) -> Repository:
    if not project.repository:
        raise DefectGuardError(
            f"{project.root} is not in a git repository, so it has no changes to judge; "
            "`defectguard scan` works anywhere"
        )
    return project.repository
