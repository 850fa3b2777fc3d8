"""What the server tells the editor of its own accord."""

import asyncio
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from uuid import uuid4

from lsprotocol import types
from pygls.capabilities import get_capability
from pygls.lsp.server import LanguageServer

from defectguard.api.progress import Progress
from defectguard.editor.lists import LIST, Listing
from defectguard.editor.views import NAME
from defectguard.errors import DefectGuardError
from defectguard.report.escaping import printable

_SECONDS_PER_REPORT = 1  # quicker work shows no progress at all


class _Work:
    stage = "Scoring"
    is_done = False

    def note(self, stage: str, done: int, total: int) -> None:
        self.stage = f"{stage} {done:,}/{total:,}"


class Client:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._notices: set[str] = set()
        self._failures: set[str] = set()
        self._tasks: set[asyncio.Task[None]] = set()  # asyncio itself holds them only weakly

    @property
    def refreshes_lenses(self) -> bool:
        return self._supports("workspace.code_lens.refresh_support")

    @property
    def hover_kinds(self) -> Sequence[str]:
        return get_capability(self._server.client_capabilities, "text_document.hover.content_format") or ()

    def refresh_lenses(self) -> None:
        if self.refreshes_lenses:
            self._server.workspace_code_lens_refresh(None)

    def publish(self, uri: str, diagnostics: list[types.Diagnostic], version: int | None) -> None:
        params = types.PublishDiagnosticsParams(uri, diagnostics, version)
        self._server.text_document_publish_diagnostics(params)

    def show_list(self, listing: Listing) -> None:
        self._server.protocol.notify(LIST, listing)

    def log(self, notice: str) -> None:
        if notice not in self._notices:
            self._notices.add(notice)
            self._server.window_log_message(types.LogMessageParams(types.MessageType.Info, printable(notice)))

    @contextmanager
    def reporting_failure(self) -> Iterator[None]:
        """The server's error boundary. A fault that every keystroke meets is shown once."""
        try:
            yield
        except Exception as error:
            is_bug = not isinstance(error, DefectGuardError)
            cause = f"this is a bug ({error!r:.200}); please report it with the log" if is_bug else str(error)
            if cause not in self._failures:
                self._failures.add(cause)
                if is_bug:
                    traceback.print_exception(error)
                message = printable(f"{NAME}: {cause}")
                self._server.window_show_message(types.ShowMessageParams(types.MessageType.Error, message))

    def forget_failures(self) -> None:
        self._failures.clear()

    @contextmanager
    def progress(self) -> Iterator[Progress]:
        """Any thread may call what this gives."""
        work = _Work()
        if self._supports("window.work_done_progress"):
            showing = asyncio.create_task(self._show(work))
            self._tasks.add(showing)
            showing.add_done_callback(self._tasks.remove)
        try:
            yield work.note
        finally:
            work.is_done = True

    async def _show(self, work: _Work) -> None:
        await asyncio.sleep(_SECONDS_PER_REPORT)
        if work.is_done:
            return
        bar, token = self._server.work_done_progress, str(uuid4())
        await bar.create_async(token)
        bar.begin(token, types.WorkDoneProgressBegin(title=NAME))
        while not work.is_done:
            bar.report(token, types.WorkDoneProgressReport(message=work.stage))
            await asyncio.sleep(_SECONDS_PER_REPORT)
        bar.end(token, types.WorkDoneProgressEnd())

    def _supports(self, capability: str) -> bool:
        return bool(get_capability(self._server.client_capabilities, capability, False))
