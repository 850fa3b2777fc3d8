"""The language server: which message of the protocol leads to which result."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import wait
from pathlib import Path
from typing import BinaryIO

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from defectguard import __version__
from defectguard.editor import hovers, lists, views
from defectguard.editor.analysis import Analysis, SettingsFor, home_of
from defectguard.editor.buffers import Buffer
from defectguard.editor.client import Client
from defectguard.editor.following import first_in_git
from defectguard.editor.placing import place
from defectguard.editor.watching import Document, Watcher
from defectguard.metrics.languages import language_of
from defectguard.repo.paths import real_path

_QUICK_FIX = types.CodeActionKind.QuickFix
_SECONDS_TO_TIDY = 1


def serve(settings_for: SettingsFor, reader: BinaryIO, writer: BinaryIO) -> int:
    """Until the editor leaves. The exit code is the one that the protocol asks for."""
    # Whole texts, since pygls would apply edits by its own count of lines.
    server = LanguageServer(views.NAME, __version__, types.TextDocumentSyncKind.Full)
    session = Session(server, settings_for)
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(lambda params: session.open(params))
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(lambda params: session.change(params))
    server.feature(types.TEXT_DOCUMENT_DID_SAVE)(lambda params: session.save(params))
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(lambda params: session.close(params))
    server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(
        lambda params: session.note_changed_files(params)
    )
    server.feature(lists.FOLLOW)(lambda params: session.follow(params.lists, params.places))
    server.feature(types.SHUTDOWN)(lambda _: session.shut_down())

    @server.feature(types.TEXT_DOCUMENT_CODE_LENS)
    async def lenses(params: types.CodeLensParams) -> list[types.CodeLens]:
        return await session.lenses(params)

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def hover(params: types.HoverParams) -> types.Hover | None:
        return await session.hover(params)

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([_QUICK_FIX]))
    async def actions(params: types.CodeActionParams) -> list[types.CodeAction]:
        return await session.actions(params)

    try:
        server.start_io(reader, writer)
        return 0 if session.is_shut_down else 1
    finally:
        session.shut_down()


class Session:
    """The open documents, each with the watcher of its project. Used by the protocol's thread alone."""

    def __init__(self, server: LanguageServer, settings_for: SettingsFor) -> None:
        self._server, self._settings_for, self._client = server, settings_for, Client(server)
        self._documents: dict[str, Document] = {}
        self._watchers: dict[Path, Watcher] = {}
        self._watcher_of: dict[str, Watcher] = {}
        self._followed: Watcher | None = None
        self.is_shut_down = False

    def open(self, params: types.DidOpenTextDocumentParams) -> None:
        given = params.text_document
        self._release(given.uri)
        with self._client.reporting_failure():
            path = to_fs_path(given.uri)
            file = real_path(path) if path else None
            if file and language_of(file.name):
                self._documents[given.uri] = Document(given.uri, file, Buffer(given.text), given.version)
                self._watch(self._documents[given.uri])

    def change(self, params: types.DidChangeTextDocumentParams) -> None:
        uri = params.text_document.uri
        if document := self._documents.get(uri):
            document.buffer = Buffer(self._server.workspace.get_text_document(uri).source)
            document.version = params.text_document.version
            if watcher := self._watcher_of.get(uri):
                watcher.check(document)

    def save(self, params: types.DidSaveTextDocumentParams) -> None:
        """Saving may have made the file, and a repository may have been made around it."""
        if document := self._documents.get(params.text_document.uri):
            with self._client.reporting_failure():
                self._watch(document)

    def close(self, params: types.DidCloseTextDocumentParams) -> None:
        uri = params.text_document.uri
        self._release(uri)
        if self._documents.pop(uri, None):
            self._client.publish(uri, [], None)

    def note_changed_files(self, params: types.DidChangeWatchedFilesParams) -> None:
        paths = [Path(path) for change in params.changes if (path := to_fs_path(change.uri))]
        # A folder that is deleted or renamed is reported without its files.
        sources = [real_path(path) for path in paths if language_of(path.name) or not path.suffix]
        for home, watcher in self._watchers.items():
            if any(path.is_relative_to(home) and ".git" not in path.parts for path in sources):
                watcher.note_changed_files()

    def follow(self, names: Sequence[str], places: Sequence[str]) -> None:
        with self._client.reporting_failure():
            following = first_in_git(frozenset(names), places) if names else None
            watcher = self._watcher(real_path(following.root)) if following else None
            if watcher is not self._followed and self._followed:
                self._followed.follow(None)
            if watcher is not self._followed or not watcher:
                for name in names:
                    self._client.show_list(
                        lists.Listing(name, lists.WORKING if watcher else lists.NO_REPOSITORY)
                    )
            self._followed = watcher
            if watcher:
                watcher.follow(following)

    def shut_down(self) -> None:
        self.is_shut_down = True
        tidying = [watcher.close() for watcher in self._watchers.values()]
        self._watchers.clear()
        wait(tidying, _SECONDS_TO_TIDY)  # Helix kills a server as soon as it has answered

    async def lenses(self, params: types.CodeLensParams) -> list[types.CodeLens]:
        if not (watcher := self._watcher_of.get(params.text_document.uri)):
            return []
        document = self._documents[params.text_document.uri]
        # An editor may hold back other servers' lenses for ours, so only one that won't ask again waits.
        if not (scored := await watcher.scored(document.file, wait=not self._client.refreshes_lenses)):
            return []
        buffer = document.buffer
        placed = await asyncio.to_thread(place, scored.explained.file.functions, scored.lines, buffer.lines)
        return [
            views.lens(function, self._range(buffer, line))
            for line, function in placed.items()
            if function.level != "low"
        ]

    async def hover(self, params: types.HoverParams) -> types.Hover | None:
        """Only on a function's first line and the file's: elsewhere, other servers have more to say."""
        if not (watcher := self._watcher_of.get(params.text_document.uri)):
            return None
        document = self._documents[params.text_document.uri]
        buffer, line = document.buffer, params.position.line
        if not (scored := await watcher.scored(document.file, wait=False)):
            return None
        placed = await asyncio.to_thread(place, scored.explained.file.functions, scored.lines, buffer.lines)
        if line and line not in placed:
            return None
        content = hovers.hover(placed.get(line), scored.explained, self._client.hover_kinds)
        return types.Hover(content, self._range(buffer, line))

    async def actions(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        uri, asked, only = params.text_document.uri, params.range, params.context.only
        if not (watcher := self._watcher_of.get(uri)) or (only and not {_QUICK_FIX, ""} & set(only)):
            return []
        document = self._documents[uri]
        buffer, actions = document.buffer, []
        for finding in await watcher.findings(document.file, buffer) if document.was_checked else []:
            if asked.start.line <= finding.line - 1 <= asked.end.line and (
                insertion := await watcher.silencing(document.file, buffer, finding)
            ):
                shown = views.diagnostic(finding, buffer, self._server.workspace.position_codec)
                actions.append(views.ignore_action(uri, finding, shown, insertion))
        return actions

    def _range(self, buffer: Buffer, line: int) -> types.Range:
        return views.line_range(buffer, line, self._server.workspace.position_codec)

    def _watch(self, document: Document) -> None:
        home = home_of(document.file)
        watcher = self._watcher(home) if home else None
        self._release(document.uri)
        if watcher:
            self._watcher_of[document.uri] = watcher
            watcher.add(document)
        else:
            self._client.publish(document.uri, [], document.version)

    def _watcher(self, home: Path) -> Watcher:
        if home not in self._watchers:
            for idle in [each for each, watcher in self._watchers.items() if watcher.is_idle]:
                self._watchers.pop(idle).close()
            codec = self._server.workspace.position_codec
            self._watchers[home] = Watcher(Analysis(home, self._settings_for), self._client, codec)
        return self._watchers[home]

    def _release(self, uri: str) -> None:
        if watcher := self._watcher_of.pop(uri, None):
            watcher.remove(self._documents[uri])
