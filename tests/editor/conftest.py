import asyncio
import os
import sys
from collections import defaultdict
from pathlib import Path

import pytest
from lsprotocol import types
from pygls.lsp.client import LanguageClient

from defectguard.editor.lists import FOLLOW, LIST

ROOT = Path(__file__).parents[2]
PATIENCE = 60  # seconds; only a failing test waits this long


class Editor:
    """pygls's client, talking to a real server over standard input and output."""

    def __init__(
        self,
        folder,
        *flags,
        encoding="utf-16",
        refreshes=False,
        hovers=("markdown", "plaintext"),
        python=("-m", "defectguard"),
    ):
        self.folder = folder
        self.texts, self.versions, self.heard = {}, defaultdict(int), defaultdict(list)
        self._published = {}
        self._loop = asyncio.new_event_loop()
        self.client = LanguageClient("tests", "1")
        self.client.report_server_error = lambda error, _: self.heard["garbage"].append(error)
        self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(
            lambda params: self._published.update({params.uri: params})
        )
        for method in (
            types.WINDOW_SHOW_MESSAGE,
            types.WINDOW_LOG_MESSAGE,
            types.WORKSPACE_CODE_LENS_REFRESH,
            types.WINDOW_WORK_DONE_PROGRESS_CREATE,
            types.PROGRESS,
            LIST,
        ):
            self.client.feature(method)(lambda params, heard=self.heard[method]: heard.append(params))
        env = os.environ | {"PYTHONPATH": str(ROOT)}
        self.run(self.client.start_io(sys.executable, *python, "lsp", *flags, cwd=folder, env=env))
        self.process = self.client._server
        capabilities = types.ClientCapabilities(
            general=types.GeneralClientCapabilities(position_encodings=[encoding]),
            text_document=types.TextDocumentClientCapabilities(
                hover=types.HoverClientCapabilities(
                    content_format=hovers and list(map(types.MarkupKind, hovers))
                )
            ),
            window=types.WindowClientCapabilities(work_done_progress=True),
            workspace=types.WorkspaceClientCapabilities(
                code_lens=types.CodeLensWorkspaceClientCapabilities(refresh_support=refreshes)
            ),
        )
        self.run(self.client.initialize_async(types.InitializeParams(capabilities)))
        self.client.initialized(types.InitializedParams())

    def run(self, coroutine):
        return self._loop.run_until_complete(asyncio.wait_for(coroutine, PATIENCE))

    def until(self, condition):
        deadline = self._loop.time() + PATIENCE
        while not (found := condition()):
            assert self._loop.time() < deadline and self.process.returncode is None, self.errors
            self.run(asyncio.sleep(0.005))
        return found

    @property
    def errors(self):
        return [params.message for params in self.heard[types.WINDOW_SHOW_MESSAGE]]

    def uri(self, name):
        return name if str(name).startswith("untitled:") else (self.folder / name).as_uri()

    def open(self, name, text=None):
        self.texts[name] = (self.folder / name).read_bytes().decode() if text is None else text
        self.versions[name] += 1
        item = types.TextDocumentItem(self.uri(name), "any", self.versions[name], self.texts[name])
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def type(self, name, text):
        self.texts[name] = text
        self.versions[name] += 1
        document = types.VersionedTextDocumentIdentifier(self.versions[name], self.uri(name))
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def save(self, name):
        (self.folder / name).write_bytes(self.texts[name].encode())
        self.client.text_document_did_save(types.DidSaveTextDocumentParams(self._document(name)))

    def close(self, name):
        self.versions[name] = None
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self._document(name)))

    def diagnostics(self, name):
        """Those of the latest version."""
        uri = self.uri(name)
        self.until(lambda: uri in self._published and self._published[uri].version == self.versions[name])
        return list(self._published[uri].diagnostics)

    def lenses(self, name):
        """Titles by the text of their lines."""
        found = self.run(
            self.client.text_document_code_lens_async(types.CodeLensParams(self._document(name)))
        )
        lines = self.texts[name].split("\n")
        return {lines[lens.range.start.line].strip(): lens.command.title for lens in found}

    def hover(self, name, line):
        params = types.HoverParams(self._document(name), types.Position(line, 0))
        return self.run(self.client.text_document_hover_async(params))

    def follow(self, lists, *places):
        self.client.protocol.notify(FOLLOW, {"lists": lists, "places": [place.as_uri() for place in places]})

    def listed(self, name):
        return self.until(lambda: [each for each in self.heard[LIST] if each.name == name])[-1]

    def actions(self, name, where, only=None):
        params = types.CodeActionParams(self._document(name), where, types.CodeActionContext([], only))
        return list(self.run(self.client.text_document_code_action_async(params)))

    def apply(self, name, action):
        [edit] = action.edit.changes[self.uri(name)]
        assert edit.range.start == edit.range.end and edit.range.start.character == 0
        lines = self.texts[name].split("\n")
        lines[edit.range.start.line] = edit.new_text + lines[edit.range.start.line]
        self.type(name, "\n".join(lines))

    def leave(self, *, politely=True):
        """The server's exit code and log."""
        if politely:
            self.run(self.client.shutdown_async(None))
            self.client.exit(None)
        else:
            self.process.stdin.close()
        log = self.run(self.process.stderr.read()).decode()
        self.run(self.client.stop())
        self._loop.close()
        assert not self.heard["garbage"]
        return self.process.returncode, log

    def _document(self, name):
        return types.TextDocumentIdentifier(self.uri(name))


@pytest.fixture
def start():
    """Starts servers. Those that a test leaves running must end cleanly, with no error shown."""
    editors = []

    def start(*arguments, **options):
        editors.append(Editor(*arguments, **options))
        return editors[-1]

    yield start
    for editor in editors:
        if editor.process.returncode is None:
            assert (editor.leave(), editor.errors) == ((0, ""), [])
