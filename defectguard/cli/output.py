"""Which format a result takes, and where it goes."""

import os
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Protocol

from defectguard.cli.streams import save, show, tell
from defectguard.errors import DefectGuardError
from defectguard.repo.paths import real_path
from defectguard.report.document import Document
from defectguard.report.layouts import lay_out, sheet

FORMATS = ("table", "json", "markdown")
CHECK_FORMATS = (*FORMATS, "github", "sarif", "gitlab", "html")
SCAN_FORMATS = (*CHECK_FORMATS, "csv")
BACKTEST_FORMATS = (*FORMATS, "html")
PIPED_WIDTH = 80
LONGEST_SUBJECT = 200
_ASKING_FOR_COLOUR = ("FORCE_COLOR", "TTY_COMPATIBLE")  # rich decides what they mean
_BY_SUFFIX = {
    ".json": "json",
    ".csv": "csv",
    ".md": "markdown",
    ".sarif": "sarif",
    ".html": "html",
    ".htm": "html",
}


class Result(Protocol):
    @property
    def notices(self) -> list[str]: ...


class Output:
    """Checks its arguments when made, so that a mistake shows before the work and not after it."""

    def __init__(
        self,
        format: str | None,
        file: Path | None,
        *,
        inputs: Sequence[Path | str | None],
        formats: Sequence[str] = FORMATS,
        plots: bool = True,
        embed_source: bool = False,
    ) -> None:
        self.file = None if file == Path("-") else file
        self.format = (format or _BY_SUFFIX.get(file.suffix.lower() if file else "", "table")).lower()
        if self.format not in formats:
            raise DefectGuardError(f"--format must be one of {', '.join(formats)}, not {self.format!r}")
        if self.file:
            _check_target(self.file, inputs)
        if self.format == "html":
            _check_page(file, plots)
        elif embed_source:
            raise DefectGuardError("--embed-source is for the HTML report: add --output report.html")

    def deliver(self, result: Result, about: Sequence[Path] = (), owners: Sequence[str] = ()) -> None:
        """`about` has the paths that were judged. A page names them and the `owners` in its heading."""
        for notice in result.notices:
            tell(f"note: {notice}")
        if self.format == "json":
            self.send(import_module("defectguard.report.formats.json").pieces(result))
        elif self.format == "html":
            self.send([_page(result, about, owners)])
        else:
            self.send([self._render(result, about)])

    def _render(self, result: Result, about: Sequence[Path]) -> str:
        if self.format == "table":
            return _table(lay_out(result), for_stdout=self.file is None)
        render: Callable[..., str] = import_module(f"defectguard.report.formats.{self.format}").render
        if self.format == "markdown":
            return render(_with_links(result, about))
        if self.format == "csv":
            return render(*sheet(result))
        return render(result)

    def send(self, pieces: Iterable[str]) -> None:
        if self.file:
            save(pieces, self.file)
            return
        for text in pieces:
            show(text, None if self.format == "table" else "utf-8")


def _check_target(file: Path, inputs: Sequence[Path | str | None]) -> None:
    target = real_path(file)
    try:
        if file.is_dir():
            raise DefectGuardError(f"cannot write {file}: it is a folder")
        if not file.parent.is_dir():
            raise DefectGuardError(f"cannot write {file}: there is no folder {file.parent}")
    except OSError as error:
        raise DefectGuardError(f"cannot write {file}: {error.strerror}") from error
    if any(given and real_path(given) == target for given in inputs):
        raise DefectGuardError(f"--output {file} would overwrite an input")


def _check_page(file: Path | None, plots: bool) -> None:
    from defectguard.report.html.document import plotting_library

    if plots:
        plotting_library()
    if file is None and sys.stdout and sys.stdout.isatty():
        raise DefectGuardError("the HTML report is too long for a terminal: add --output report.html")


def _with_links(result: object, about: Sequence[Path]) -> Document:
    """A committed change's places link to its host, if the commit can be there."""
    from defectguard.api.browsable.permalinks import commit_permalinks
    from defectguard.api.change_results import CheckResult
    from defectguard.report.layouts import check

    if not (isinstance(result, CheckResult) and result.head and about):
        return lay_out(result)
    links = commit_permalinks(real_path(about[0]), result.head)
    return check.lay_out(result, links.host if links and not links.unpushed else None)


def _page(result: object, about: Sequence[Path], owners: Sequence[str]) -> str:
    from defectguard.api.project import find_root
    from defectguard.report.formats import html

    root = find_root(about)
    names = dict.fromkeys(path.resolve().relative_to(root.parent).as_posix() for path in about)
    subject = textwrap.shorten(", ".join(names), LONGEST_SUBJECT, placeholder=" ...")
    if owners:
        subject += f" (the files of {', '.join(owners)})"
    return html.render(result, subject, root)


def _table(document: Document, *, for_stdout: bool) -> str:
    from defectguard.report.formats import terminal

    stdout = sys.stdout if for_stdout else None
    at_terminal = bool(stdout and stdout.isatty())
    width = shutil.get_terminal_size().columns if at_terminal else PIPED_WIDTH
    encoding = getattr(stdout, "encoding", None) or "utf-8"
    text = terminal.render(document, width, unicode=encoding.lower().startswith("utf"))
    may_colour = at_terminal or any(map(os.environ.get, _ASKING_FOR_COLOUR))
    if not stdout or not may_colour or os.environ.get("NO_COLOR"):
        return text.plain + "\n"

    from rich.console import Console
    from rich.text import Text
    from rich.theme import Theme

    console = Console(file=stdout, theme=Theme(terminal.STYLES))
    if console.legacy_windows or not console.is_terminal:
        return text.plain + "\n"
    with console.capture() as capture:
        console.print(Text.assemble(*((span.text, span.style) for span in text)), soft_wrap=True)
    return capture.get()
