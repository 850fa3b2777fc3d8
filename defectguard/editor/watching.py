"""Keeps the results for one project's open files up to date with edits, saves, commits and settings."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pygls.workspace import PositionCodec

from defectguard.api.change_results import Finding
from defectguard.editor import lists, views
from defectguard.editor.analysis import Analysis, Basis, ScoredFile, Scores
from defectguard.editor.buffers import Buffer
from defectguard.editor.client import Client
from defectguard.editor.following import Following
from defectguard.editor.silencing import Insertion
from defectguard.errors import DefectGuardError
from defectguard.report.escaping import printable

# Not every editor can watch files for a server, and few of those watch git's folder.
SECONDS_BETWEEN_LOOKS = 2


@dataclass(eq=False)
class Document:
    uri: str
    file: Path
    buffer: Buffer
    version: int | None
    was_checked: bool = False  # the first check may read history, which no request should wait for


class Chore:
    """Runs once at a time. However often it is asked for meanwhile, it runs once more."""

    def __init__(self, work: Callable[[], Coroutine[None, None, None]], client: Client) -> None:
        self._work, self._client = work, client
        self._is_wanted = False
        self._task: asyncio.Task[None] | None = None

    @property
    def is_running(self) -> bool:
        return bool(self._task and not self._task.done())

    def start(self) -> None:
        self._is_wanted = True
        if not self.is_running:
            self._task = asyncio.create_task(self._run())

    async def finished(self) -> None:
        if self._task:
            await asyncio.wait([self._task])

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()

    async def _run(self) -> None:
        while self._is_wanted:
            self._is_wanted = False
            with self._client.reporting_failure():
                await self._work()


class Watcher:
    def __init__(self, analysis: Analysis, client: Client, codec: PositionCodec) -> None:
        self._analysis, self._client, self._codec = analysis, client, codec
        self._checks: dict[Document, Chore] = {}
        self._basis: Basis | None = None
        self._scores: Scores | None = None
        self._scored_stamps: dict[Path, tuple[int, int] | None] = {}
        self._looking, self._scoring = Chore(self._look, client), Chore(self._score, client)
        self._following: Following | None = None
        self._listing = {name: Chore(partial(self._list, name), client) for name in lists.NAMES}
        self._was_scored = False
        self._files_changed = True
        self._clock = asyncio.create_task(self._keep_looking())

    @property
    def is_idle(self) -> bool:
        return not (self._checks or self._following or self._scoring.is_running)

    def add(self, document: Document) -> None:
        self._checks[document] = Chore(lambda: self._publish(document), self._client)
        self._looking.start()
        self.check(document)

    def remove(self, document: Document) -> None:
        self._checks.pop(document).cancel()

    def check(self, document: Document) -> None:
        self._checks[document].start()

    def follow(self, following: Following | None) -> None:
        if following != self._following:
            self._following = following
            self._looking.start()
            if self._was_scored:  # or else both would read the history that is not cached yet
                self._list_again()

    def note_changed_files(self) -> None:
        """Any source file, open or not. The next look takes up all such changes at once."""
        self._files_changed = True

    def close(self) -> Future[None]:
        self._clock.cancel()
        for chore in (self._looking, self._scoring, *self._listing.values(), *self._checks.values()):
            chore.cancel()
        return self._analysis.close()

    async def findings(self, file: Path, buffer: Buffer) -> list[Finding]:
        with self._client.reporting_failure():
            if not self._basis:
                await self._looking.finished()
            if self._basis:
                return await self._analysis.findings(self._basis, file, buffer)
        return []

    async def silencing(self, file: Path, buffer: Buffer, finding: Finding) -> Insertion | None:
        return await self._analysis.silencing(self._basis, file, buffer, finding) if self._basis else None

    async def scored(self, file: Path, *, wait: bool) -> ScoredFile | None:
        """Without `wait`, the last scores serve until new ones are there."""
        if wait:
            await self._looking.finished()
            await self._scoring.finished()
        with self._client.reporting_failure():
            return await self._scores.of(file) if self._scores else None
        return None

    async def _publish(self, document: Document) -> None:
        buffer = document.buffer
        findings = await self.findings(document.file, buffer)
        document.was_checked = True
        if buffer is document.buffer:  # or else another run follows at once
            diagnostics = [views.diagnostic(finding, buffer, self._codec) for finding in findings]
            self._client.publish(document.uri, diagnostics, document.version)

    def _list_again(self) -> None:
        for chore in self._listing.values():
            chore.start()

    async def _list(self, name: str) -> None:
        if (following := self._following) and name in following.lists:
            try:
                listing = await self._listed(name, following)
            except DefectGuardError as error:
                listing = lists.Listing(name, printable(str(error)))
            if following == self._following:
                self._client.show_list(listing)

    async def _listed(self, name: str, following: Following) -> lists.Listing:
        if self._basis and name == lists.CHANGE:
            review = await self._analysis.review(self._basis, following.folder)
            return lists.change_listing(following.root, review)
        if self._basis and name == lists.RELATED:
            checked = await self._analysis.check(self._basis, following.folder)
            return lists.related_listing(following.root, checked)
        if self._scores and name == lists.RISKIEST:
            functions = await self._analysis.riskiest(self._scores, following.folder, lists.MOST_FUNCTIONS)
            return lists.riskiest_listing(following.root, functions)
        return lists.Listing(name, lists.NOT_SCORED)

    async def _keep_looking(self) -> None:
        while True:
            await asyncio.sleep(SECONDS_BETWEEN_LOOKS)
            if self._checks or self._following:
                self._looking.start()

    async def _look(self) -> None:
        basis = None
        with self._client.reporting_failure():
            basis = await self._analysis.basis()
        stamps = {document.file: _stamp(document.file) for document in self._checks}
        if basis != self._basis:
            self._basis, self._files_changed = basis, True
            if basis:
                self._client.forget_failures()
            for check in self._checks.values():
                check.start()
        if self._files_changed or not stamps.items() <= self._scored_stamps.items():
            self._files_changed = False
            self._scored_stamps |= stamps
            self._scoring.start()

    async def _score(self) -> None:
        scores = None
        if self._basis:
            with self._client.reporting_failure(), self._client.progress() as progress:
                scores = await self._analysis.scores(self._basis, progress)
        self._scores, self._was_scored = scores, True
        for notice in scores.notices if scores else []:
            self._client.log(notice)
        self._client.refresh_lenses()
        self._list_again()


def _stamp(file: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        status = file.stat()
        return status.st_mtime_ns, status.st_size
    return None
