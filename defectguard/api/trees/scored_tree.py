"""A measured tree with its scores: what scan, review, explain and backtest all start from."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from defectguard.api.inputs.history_used import history_of_files
from defectguard.api.inputs.idle_settings import idle_settings
from defectguard.api.inputs.selection import LEFT_OUT_BY_DEFAULT
from defectguard.api.progress import Progress
from defectguard.api.project import Project
from defectguard.api.results import HistoryUsed, Skipped
from defectguard.api.settings import BUNDLED_SOURCES, Settings
from defectguard.api.trees.tree_facts import TreeFacts, gather_facts
from defectguard.datasets.model_files import model_folder, read_part
from defectguard.datasets.risk_model import RISK_FILE, RiskModel
from defectguard.datasets.static_model import load_static_model
from defectguard.datasets.tables import Table, read_table
from defectguard.errors import DefectGuardError
from defectguard.risk.files.reasons import FileReasons
from defectguard.risk.files.scores import FileScores, gather_evidence, score_files
from defectguard.risk.files.static import choose_sources, static_scores
from defectguard.risk.regions.scores import RegionScores, score_regions
from defectguard.risk.wording import tallied

_THIN_HISTORY = 0.5


@dataclass(frozen=True)
class ScoredTree:
    """Files are numbered as in the measured tree."""

    project: Project
    facts: TreeFacts
    scores: FileScores
    asked: list[int]
    notices: list[str]

    @cached_property
    def reasons(self) -> FileReasons:
        return FileReasons(self.scores)

    @property
    def rests_on_size(self) -> bool:
        """History has little or no part in the scores."""
        return self.scores.history_share < _THIN_HISTORY

    @cached_property
    def history_used(self) -> HistoryUsed:
        """Of the asked files. Its summary says so where history has little part in the scores."""
        used, history = self.facts.history_used, self.facts.history
        if not (used.commits and history):
            return replace(used, summary=f"{used.summary}, so the scores rest on size and complexity")
        used = history_of_files(
            self.project, used, history, [self.facts.versions[file] for file in self.asked]
        )
        if self.rests_on_size:
            caveat = "too few commits or files to compare, so the scores rest mostly on size and complexity"
            return replace(used, summary=f"{used.summary}; {caveat}")
        return used

    def ranked(self, files: Sequence[int]) -> list[int]:
        """Riskiest first, and by path where they tie."""
        risk = self.scores.risk.tolist()
        return sorted(files, key=lambda file: -risk[file])

    def regions(self, files: Sequence[int]) -> RegionScores:
        return score_regions(self.facts.lay_out(files), self.scores)


class TreeScorer:
    """Loads the model when made, so that a fault in it shows before the long work."""

    def __init__(self, settings: Settings) -> None:
        folder = model_folder(settings.model)
        self._method = settings.method
        self._static = load_static_model(folder)
        self._risk = read_part(folder / RISK_FILE, RiskModel)
        self._source: str | Table = settings.source
        table = Path(settings.source)
        if settings.source not in BUNDLED_SOURCES:
            is_name = not (table.suffix or os.path.exists(table))  # noqa: PTH110 (this never raises)
            self._source = table.name if is_name else read_table(table, settings.label)
        if settings.label and not isinstance(self._source, Table):
            raise DefectGuardError("--label names a column of your own table: give that table as --source")
        choose_sources(self._static, self._source)

    def score(self, project: Project, facts: TreeFacts) -> ScoredTree:
        measured = facts.measured
        asked = [file for file, path in enumerate(measured.paths) if project.was_asked(path)]
        if not asked:
            raise DefectGuardError(_why_nothing_to_scan(project, skipped_among_asked(project, facts)))
        static = static_scores(measured.files, self._static, self._method, self._source)
        evidence = gather_evidence(measured.paths, measured.files, static, facts.columns)
        notices = [*(self._source.notices if isinstance(self._source, Table) else []), *facts.notices]
        notices += idle_settings(project, [measured.paths[file] for file in asked])
        return ScoredTree(project, facts, score_files(evidence, self._risk), asked, notices)


def score_tree(project: Project, progress: Progress | None) -> ScoredTree:
    scorer = TreeScorer(project.settings)
    return scorer.score(project, gather_facts(project, progress))


def skipped_among_asked(project: Project, facts: TreeFacts) -> list[Skipped]:
    return [skipped for skipped in facts.measured.skipped if project.was_asked(skipped.path)]


def _why_nothing_to_scan(project: Project, skipped: list[Skipped]) -> str:
    where = project.where
    if not skipped:
        return f"no source files in {where}: docs/metrics.md lists the languages"
    kinds = Counter(each.kind for each in skipped)
    advice = "" if kinds.keys().isdisjoint(LEFT_OUT_BY_DEFAULT) else "; --include PATTERN brings files back"
    if len(skipped) == 1:
        return f"no source files to scan: {skipped[0].path} is skipped ({skipped[0].reason}){advice}"
    return f"no source files to scan in {where}: all are skipped ({tallied(kinds)}){advice}"
