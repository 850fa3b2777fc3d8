"""A past commit, what was known at it, and the fixes of the year that followed."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime

from defectguard.api.inputs.archive import open_archive
from defectguard.api.inputs.product_code import ProductCode
from defectguard.api.progress import Progress
from defectguard.api.project import Project
from defectguard.api.trees.tree_facts import TreeFacts, gather_facts
from defectguard.errors import DefectGuardError
from defectguard.metrics.languages import SUFFIXES
from defectguard.repo.git.repository import Repository
from defectguard.repo.history.commits import YEAR, Graph, iso_date
from defectguard.repo.trees import CommitTree
from defectguard.study.labels import Labels, LaterFix


@dataclass(frozen=True)
class Period:
    """From a snapshot to the last commit of the year after it."""

    start: str
    start_time: int
    end: str
    end_time: int


@dataclass(frozen=True)
class Snapshot:
    period: Period
    facts: TreeFacts
    fixes: list[LaterFix]


class MainLine:
    """The commits along HEAD's first parents, which are the states that the branch really had."""

    def __init__(self, project: Project) -> None:
        if not project.repository:
            raise DefectGuardError(
                f"{project.root} is not in a git repository, so it has no past to learn from"
            )
        self._project = project
        self._repository: Repository = project.repository
        head = self._repository.commit_named("HEAD")
        if head is None:
            raise DefectGuardError(f"{project.root} has no commits yet")
        with self._repository.objects(SUFFIXES) as objects:
            graph = Graph(objects.git)
            self._commits = [(graph.time(each.id), each.id) for each in graph.listed("--first-parent", head)]
        self._now, self.head = self._commits[0]

    def years_back(self, years: int) -> Period | None:
        return self._period_from(self._now - years * YEAR)

    def period_at(self, at: str | None) -> Period:
        """`at` is a date or a revision; by default, a year before the last commit."""
        if at is None:
            period = self.years_back(1)
        elif re.fullmatch(r"\d{4}-\d\d-\d\d", at):
            period = self._period_from(_midnight(at))
        else:
            period = self._period_after(at)
        if period is None:
            cause = "this shallow clone" if self._repository.shallow_commits else "the history"
            advice = "run `git fetch --unshallow` or " if self._repository.shallow_commits else ""
            raise DefectGuardError(
                f"{cause} starts on {iso_date(self._commits[-1][0])}, after {at or 'this time last year'}; "
                f"{advice}name a later date or commit with --at"
            )
        if period.start == self.head:
            raise DefectGuardError(f"no commit follows {at}; the last is from {iso_date(self._now)}")
        return period

    def snapshot(self, period: Period, progress: Progress | None) -> Snapshot:
        known = gather_facts(self._project, progress, period.start)
        lengths = {
            version: len(known.measured.outline(file).line_tokens)
            for file, version in enumerate(known.measured.blobs.items())
        }
        with self._repository.objects(SUFFIXES) as objects:
            tree = CommitTree(objects, period.end)
            product = ProductCode(self._project.settings, tree, objects)
            [history] = open_archive(self._project, product, progress).histories([period.end])
            later = set(objects.git.run("rev-list", period.end, f"^{period.start}").decode().split())
        positions = [position for position, change in enumerate(history.changes()) if change.id in later]
        return Snapshot(period, known, Labels(history, positions).later_fixes(lengths))

    def _last_commit_by(self, time: int) -> str | None:
        return next((commit for when, commit in self._commits if when <= time), None)

    def _period_from(self, time: int, start: str | None = None) -> Period | None:
        start = start or self._last_commit_by(time)
        if start is None:
            return None
        return Period(start, time, self._last_commit_by(time + YEAR) or start, min(time + YEAR, self._now))

    def _period_after(self, revision: str) -> Period | None:
        commit = self._repository.commit_named(revision)
        if commit is None:
            raise DefectGuardError(
                f"--at {revision} is neither a date (YYYY-MM-DD) nor a commit of this repository"
            )
        with self._repository.objects(SUFFIXES) as objects:
            if objects.git.answer("merge-base", "--is-ancestor", commit, self.head) is None:
                raise DefectGuardError(f"--at {revision} is not in the history of the current branch")
            return self._period_from(Graph(objects.git).time(commit), commit)


def _midnight(date: str) -> int:
    try:
        return int(datetime.fromisoformat(date).replace(tzinfo=UTC).timestamp())
    except ValueError as error:
        raise DefectGuardError(f"--at {date} is not a real date: {error}") from error
