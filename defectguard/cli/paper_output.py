"""Where a benchmark's reports go: standard output, one file, or a folder with the figures."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from defectguard.cli.output import Output
from defectguard.cli.streams import tell
from defectguard.errors import DefectGuardError
from defectguard.extras import needs_extra
from defectguard.papers.protocol import check_choice
from defectguard.repo.paths import real_path

if TYPE_CHECKING:
    from defectguard.papers.results import BenchmarkResult

FORMATS = ("table", "json", "csv", "markdown")
FIGURE_FORMATS = ("png", "svg", "pdf")
FILE_SUFFIXES = (".txt", ".json", ".csv", ".md")


class BenchmarkOutput:
    """Checks its arguments when made, so that a mistake shows before the work and not after it."""

    def __init__(self, format: str | None, path: Path | None, figure_format: str, homes: list[Path]) -> None:
        """`homes` are the folders of the tables that will be read."""
        check_choice("figure format", figure_format, FIGURE_FORMATS)
        self.figure_format = figure_format
        self.folder = path if path and _is_folder(path) else None
        self.report = Output(format, None if self.folder else path, inputs=[], formats=FORMATS)
        if self.folder:
            _check_apart(self.folder, homes)
            _check_writable(self.folder)
            with needs_extra("research", "drawing figures"):
                import matplotlib  # noqa: F401
        elif self.report.file and _is_table(self.report.file):
            _check_apart(self.report.file.parent, homes)

    def deliver(self, result: BenchmarkResult, *, pairs: bool) -> None:
        from defectguard.papers.reports import formats

        for notice in result.notices:
            tell(f"note: {notice}")
        self.report.send([formats.render(result, self.report.format, pairs=pairs)])
        if self.folder:
            self._fill(self.folder, result)

    def _fill(self, path: Path, result: BenchmarkResult) -> None:
        from defectguard.papers.reports import folder
        from defectguard.writing import write_whole

        for name, content in folder.render(result, self.figure_format):
            with _writing(path / name):
                write_whole(path / name, content)
        tell(f"note: wrote the reports and figures; start with {path / 'report.md'}")


def _is_folder(path: Path) -> bool:
    if os.path.exists(path):  # noqa: PTH110 - unlike Path.exists, it never raises
        return path.is_dir()
    return path != Path("-") and path.suffix.lower() not in FILE_SUFFIXES


def _is_table(path: Path) -> bool:
    from defectguard.datasets.tables import SUFFIXES

    return path.suffix.lower() in SUFFIXES


def _check_apart(folder: Path, homes: list[Path]) -> None:
    """A CSV report among the projects would overwrite one, or be taken for one next time."""
    if real_path(folder) in map(real_path, homes):
        raise DefectGuardError(f"{folder} holds the projects' tables: give --output another place")


def _check_writable(folder: Path) -> None:
    with _writing(folder):
        tempfile.TemporaryFile(dir=next(each for each in (folder, *folder.parents) if each.exists())).close()


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise DefectGuardError(f"cannot write {path}: {error.strerror}") from error
