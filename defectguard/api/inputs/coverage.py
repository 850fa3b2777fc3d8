"""What the tests run, from the coverage reports that the settings name. Lines count from 1."""

import os
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from defectguard.api.project import Project
from defectguard.datasets.coverage_paths import match_paths
from defectguard.datasets.coverage_reports import FileReport, read_report
from defectguard.metrics.languages import suffix_of
from defectguard.repo.changes.comments import code_lines
from defectguard.repo.paths import real_path
from defectguard.risk.wording import first_few
from defectguard.text import split_lines

_FEWEST_TO_BE_WHOLE = 20  # a report that lists this many lines with no gap lists every line of the file


@dataclass(frozen=True)
class FileCoverage:
    """Lines that hold only a comment or brackets are in neither list."""

    run: list[int]
    uncovered: list[int]

    def uncovered_in(self, first: int, last: int) -> list[int]:
        return self.uncovered[bisect_left(self.uncovered, first) : bisect_right(self.uncovered, last)]

    def share_run(self, first: int, last: int) -> float | None:
        run = bisect_right(self.run, last) - bisect_left(self.run, first)
        measured = run + len(self.uncovered_in(first, last))
        return run / measured if measured else None


@dataclass
class _Source:
    name: str  # for people
    written_at: float
    files: dict[str, list[FileReport]]
    stale: list[str] = field(default_factory=list)


class Coverage:
    """`paths` are all the files of the tree, so that a namesake elsewhere in it misleads no one."""

    def __init__(self, project: Project, paths: Collection[str]) -> None:
        self._root = project.root
        self._sources: list[_Source] = []
        self._problems: list[str] = []
        self._absent: list[str] = []
        for report in dict.fromkeys(project.settings.coverage):
            self._read(Path(report), paths)
        self._suffixes = {suffix_of(path) for source in self._sources for path in source.files}

    def of(self, path: str, content: bytes, *, uncommitted: bool = False) -> FileCoverage | None:
        """None where no report knows this version of the file.

        Only of uncommitted work do the dates tell: a checkout may well be newer than a report on it.
        """
        sources = [source for source in self._sources if path in source.files]
        if not sources:
            if suffix_of(path) in self._suffixes:
                self._absent.append(path)
            return None
        lines = split_lines(content)
        saved_at = _saved_at(self._root / path) if uncommitted else 0.0
        fitting: list[FileReport] = []
        for source in sources:
            if saved_at <= source.written_at and all(_fits(each, lines) for each in source.files[path]):
                fitting += source.files[path]
            else:
                source.stale.append(path)
        if not fitting:
            return None
        code = code_lines(path, content)
        measured = {line for each in fitting for line in each.measured if _is_statement(code, line)}
        run = measured & set().union(*(each.run for each in fitting))
        return FileCoverage(sorted(run), sorted(measured - run))

    def notices(self) -> list[str]:
        """On the reports, and on the files asked about so far."""
        notices = self._problems + [
            f"The coverage report {source.name} is stale for {_some(source.stale)}: it describes other "
            "code, so it was not used there. Run the tests again."
            for source in self._sources
            if source.stale
        ]
        if self._absent:
            notices.append(f"No coverage report measures {_some(self._absent)}.")
        return notices

    def _read(self, file: Path, paths: Iterable[str]) -> None:
        place = real_path(file)
        name = place.relative_to(self._root).as_posix() if place.is_relative_to(self._root) else str(file)
        if not os.path.lexists(file):
            self._problems.append(f"The coverage report {name} does not exist yet, so it was not used.")
            return
        report = read_report(file)
        files: dict[str, list[FileReport]] = {}
        for listed, path in match_paths(report.files, report.folders, paths, name).items():
            files.setdefault(path, []).append(report.files[listed])
        if files:
            self._sources.append(_Source(name, _saved_at(file), files))
        elif report.files:
            self._problems.append(
                f"The coverage report {name} matches no file here, so it was not used. It lists "
                f"{_some(list(report.files))}."
            )
        else:
            self._problems.append(f"The coverage report {name} lists no file: did the tests run?")


def _fits(report: FileReport, lines: Sequence[str]) -> bool:
    """Whether the report can be of this text. Reports hold no checksums, but code never starts on a blank."""
    measured = report.measured
    last = max(measured, default=0)
    if last > len(lines):
        return False
    starts = set(report.starts)
    if len(measured) < last:
        starts |= {line for line in measured if line - 1 not in measured}
    elif _FEWEST_TO_BE_WHOLE <= last < len(lines) and not all(map(str.strip, lines[:last])):
        return False
    return all(line <= len(lines) and lines[line - 1].strip() for line in starts if line > 1)


def _is_statement(code: Sequence[str], line: int) -> bool:
    return 0 < line <= len(code) and bool(code[line - 1].strip(" \t\r{}()[],;"))


def _saved_at(file: Path) -> float:
    try:
        return file.stat().st_mtime
    except OSError:
        return 0.0


def _some(paths: Sequence[str]) -> str:
    return first_few(paths, "more file")
