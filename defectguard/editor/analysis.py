"""The slow work for one project, kept warm and off the thread that speaks the protocol."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

import defectguard.api.changes.judged_functions  # noqa: F401 (two threads must not race to import lizard)
from defectguard.api.change_results import ChangeReview, CheckResult, Finding
from defectguard.api.check import Checker, check, open_checker
from defectguard.api.explain import explanation
from defectguard.api.progress import Progress
from defectguard.api.project import open_project
from defectguard.api.results import Explanation
from defectguard.api.review_change import review_change
from defectguard.api.settings import Settings
from defectguard.api.trees.riskiest_functions import RankedFunction, riskiest_functions
from defectguard.api.trees.scored_tree import ScoredTree, TreeScorer
from defectguard.api.trees.tree_facts import gather_facts
from defectguard.editor.buffers import Buffer
from defectguard.editor.silencing import Insertion, silencing
from defectguard.repo.changes.pending import next_parents
from defectguard.repo.git.command import path_text
from defectguard.repo.git.repository import Repository, blob_id
from defectguard.repo.git.revisions import default_branch
from defectguard.repo.trees import DiskTree
from defectguard.text import decode

SettingsFor = Callable[[Path], Settings]
Result = TypeVar("Result")
Judged = TypeVar("Judged", ChangeReview, CheckResult)

_CHECKS_KEPT = 16


class Basis(NamedTuple):
    """What every result depends on, besides the files."""

    settings: Settings
    repository: Repository | None
    parents: list[str]


class ScoredFile(NamedTuple):
    explained: Explanation
    lines: list[str]  # as they were on disk


def home_of(file: Path) -> Path | None:
    """The repository's root. Outside git it is the file alone, whose folder could be a user's whole home."""
    nearest = next(place for place in (file, *file.parents) if place.exists())
    project = open_project(nearest, Settings())
    return project.root if project.repository else file if nearest == file else None


class Analysis:
    """Checking, scoring, looking up and listing have a thread each, so that none waits for another."""

    def __init__(self, home: Path, settings_for: SettingsFor) -> None:
        self.home, self._settings_for = home, settings_for
        self._threads = [ThreadPoolExecutor(1) for _ in range(4)]
        self._checking, self._scoring, self._looking, self._listing = self._threads
        self._is_closed = False
        self._open = ExitStack()
        self._checker: Checker | None = None
        self._basis: Basis | None = None
        self._check = lru_cache(_CHECKS_KEPT)(self._check_afresh)

    async def basis(self) -> Basis | None:
        return await _on(self._looking, self._read_basis)

    async def findings(self, basis: Basis, file: Path, buffer: Buffer) -> list[Finding]:
        return await _on(self._checking, lambda: self._checks(basis, file)(buffer))

    async def silencing(self, basis: Basis, file: Path, buffer: Buffer, finding: Finding) -> Insertion | None:
        return await _on(self._checking, lambda: silencing(finding, buffer, self._checks(basis, file)))

    async def scores(self, basis: Basis, progress: Progress) -> "Scores | None":
        """None where a scan would skip every file, which in an editor is no fault."""
        return await _on(self._scoring, lambda: self._score(basis.settings, progress))

    async def review(self, basis: Basis, folder: Path) -> ChangeReview:
        whole = partial(review_change, folder, budget="100%")
        return await _on(self._listing, lambda: self._of_current_change(whole, basis))

    async def check(self, basis: Basis, folder: Path) -> CheckResult:
        return await _on(self._listing, lambda: self._of_current_change(partial(check, folder), basis))

    async def riskiest(self, scores: "Scores", folder: Path, top: int) -> list[RankedFunction]:
        return await _on(self._listing, lambda: scores.riskiest(folder, top))

    def close(self) -> Future[None]:
        """Long work stops at its next step. The future is done when the scratch files are gone."""
        self._is_closed = True
        tidied = self._checking.submit(self._open.close)
        for thread in self._threads:
            thread.shutdown(wait=False)
        return tidied

    def _stop_if_closed(self, *_: object) -> None:
        if self._is_closed:
            raise asyncio.CancelledError

    def _score(self, settings: Settings, progress: Progress) -> "Scores | None":
        def advance(stage: str, done: int, total: int) -> None:
            self._stop_if_closed()
            progress(stage, done, total)

        project, scorer = open_project(self.home, settings), TreeScorer(settings)
        facts = gather_facts(project, advance)
        return Scores(scorer.score(project, facts), self._looking) if facts.measured.paths else None

    def _of_current_change(self, judge: Callable[..., Judged], basis: Basis) -> Judged:
        """Uncommitted work. Without any, the branch, as when a pull request is checked out for review."""
        judge = partial(judge, settings=basis.settings, progress=self._stop_if_closed)
        uncommitted = judge()
        if uncommitted.regions or not (base := basis.repository and default_branch(basis.repository)):
            return uncommitted
        branch = judge(base=base)
        return branch if branch.regions else uncommitted

    def _read_basis(self) -> Basis | None:
        if not self.home.exists():  # deleted while it is open
            return None
        project = open_project(self.home, self._settings_for(self.home))
        repository = project.repository
        return Basis(project.settings, repository, next_parents(repository) if repository else [])

    def _checks(self, basis: Basis, file: Path) -> Callable[[Buffer], list[Finding]]:
        if basis != self._basis:
            self._check.cache_clear()
            # A checker follows HEAD by itself.
            if not self._basis or self._basis._replace(parents=basis.parents) != basis:
                self._open.close()
                self._basis = self._checker = None
                if basis.repository:
                    opened = open_checker(self.home, settings=basis.settings, progress=self._stop_if_closed)
                    self._checker = self._open.enter_context(opened)
            self._basis = basis
        return partial(self._check, file)

    def _check_afresh(self, file: Path, buffer: Buffer) -> list[Finding]:
        return self._checker.check_text(file, buffer.content(_saved(file))) if self._checker else []


class Scores:
    """One scored tree. A file is explained when it is first asked for."""

    def __init__(self, scored: ScoredTree, thread: ThreadPoolExecutor) -> None:
        self.notices = scored.notices
        self._scored, self._thread = scored, thread
        self._files: dict[Path, ScoredFile | None] = {}

    async def of(self, file: Path) -> ScoredFile | None:
        """None for a file that a scan skips, or that has changed on disk since."""
        return await _on(self._thread, lambda: self._explained(file))

    def riskiest(self, folder: Path, top: int) -> list[RankedFunction]:
        project = replace(self._scored.project, asked=open_project(folder, Settings()).asked)
        paths = self._scored.facts.measured.paths
        files = [file for file, path in enumerate(paths) if project.was_asked(path)]
        return riskiest_functions(self._scored, files, top)

    def _explained(self, file: Path) -> ScoredFile | None:
        if file not in self._files:
            self._files[file] = self._explain(file)
        return self._files[file]

    def _explain(self, file: Path) -> ScoredFile | None:
        project, measured = self._scored.project, self._scored.facts.measured
        path = path_text(os.fsencode(file.relative_to(project.root).as_posix()))
        if path not in measured.blobs:
            return None
        content, hash_name = _saved(file), (project.repository or DiskTree).hash_name
        if blob_id(content, hash_name) != measured.blobs[path]:
            return None
        explained = explanation(self._scored, measured.paths.index(path))
        return ScoredFile(explained, Buffer(decode(content)).lines)


def _saved(file: Path) -> bytes:
    try:
        return file.read_bytes() if file.is_file() else b""
    except OSError:
        return b""


async def _on(thread: ThreadPoolExecutor, work: Callable[[], Result]) -> Result:
    return await asyncio.get_running_loop().run_in_executor(thread, work)
