"""The results on a tree, with what its coverage reports say. Coverage changes no score there."""

from __future__ import annotations

import sys
from collections.abc import Collection
from typing import TYPE_CHECKING, TypeVar

from msgspec.structs import replace

from defectguard.api.project import Project
from defectguard.api.results import (
    Entry,
    Explanation,
    FileRisk,
    FunctionRisk,
    Region,
    ReviewResult,
    ScanResult,
)

if TYPE_CHECKING:
    from defectguard.api.inputs.coverage import FileCoverage

Lines = TypeVar("Lines", Region, Entry)


def covered_scan(result: ScanResult, project: Project) -> ScanResult:
    found, notices = _read(project, [file.path for file in result.files])
    files = [_file(file, found[file.path]) if file.path in found else file for file in result.files]
    return replace(result, files=files, notices=result.notices + notices)


def covered_review(result: ReviewResult, project: Project) -> ReviewResult:
    found, notices = _read(project, dict.fromkeys(region.path for region in result.regions))

    def covered(item: Lines) -> Lines:
        if item.path not in found:
            return item
        return replace(item, uncovered_lines=found[item.path].uncovered_in(item.start_line, item.end_line))

    return replace(
        result,
        regions=[covered(region) for region in result.regions],
        entries=[covered(entry) for entry in result.entries],
        notices=result.notices + notices,
    )


def covered_explanation(result: Explanation, project: Project) -> Explanation:
    found, notices = _read(project, [result.file.path])
    if coverage := found.get(result.file.path):
        story = result.story and replace(result.story, function=_function(result.story.function, coverage))
        result = replace(result, file=_file(result.file, coverage), story=story)
    return replace(result, notices=result.notices + notices)


def _read(project: Project, paths: Collection[str]) -> tuple[dict[str, FileCoverage], list[str]]:
    if not project.settings.coverage:
        return {}, []
    from defectguard.api.inputs.coverage import Coverage  # its readers are slow to import

    tree = project.disk_tree()
    coverage = Coverage(project, tree.paths)
    found = {path: coverage.of(path, tree.read([path])[0] or b"") for path in paths}
    return {path: each for path, each in found.items() if each}, coverage.notices()


def _file(file: FileRisk, coverage: FileCoverage) -> FileRisk:
    functions = [_function(function, coverage) for function in file.functions]
    return replace(file, coverage=coverage.share_run(1, sys.maxsize), functions=functions)


def _function(function: FunctionRisk, coverage: FileCoverage) -> FunctionRisk:
    first, last = function.start_line, function.end_line
    return replace(
        function, coverage=coverage.share_run(first, last), uncovered_lines=coverage.uncovered_in(first, last)
    )
