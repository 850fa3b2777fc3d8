"""Line numbers of a pull request's trial merge, as those of its tip."""

from collections.abc import Iterable
from functools import cache

from msgspec.structs import replace

from defectguard.api.change_results import CheckResult, Finding, FunctionToRead
from defectguard.api.results import Region
from defectguard.repo.changes.hunks import Lines, diff_contents
from defectguard.repo.git.command import GitError
from defectguard.repo.git.repository import Repository


def with_lines_of(commit: str, result: CheckResult, repository: Repository) -> CheckResult:
    @cache
    def hunks(path: str) -> list[Lines]:
        try:
            merged, shown = (
                repository.git.run("cat-file", "blob", f"{at}:{path}") for at in ("HEAD", commit)
            )
        except GitError:
            return []  # the base branch renamed the file
        return diff_contents(path, merged, shown)

    def moved(finding: Finding) -> Finding:
        changes = hunks(finding.path)
        return replace(
            finding,
            line=_follow(finding.line, changes),
            start_line=_follow(finding.start_line, changes),
            end_line=_follow(finding.end_line, changes),
        )

    def shown(path: str, lines: Iterable[int]) -> list[int]:
        return [_follow(line, hunks(path)) for line in lines]

    def moved_region(region: Region) -> Region:
        added = shown(region.path, region.added_lines)
        uncovered = shown(region.path, region.uncovered_lines)
        return replace(
            region, start_line=added[0], end_line=added[-1], added_lines=added, uncovered_lines=uncovered
        )

    def moved_function(each: FunctionToRead) -> FunctionToRead:
        changes = hunks(each.path)
        hot_lines = [(_follow(first, changes), _follow(last, changes)) for first, last in each.hot_lines]
        return replace(each, hot_lines=hot_lines, uncovered_lines=shown(each.path, each.uncovered_lines))

    return replace(
        result,
        head=commit,
        findings=list(map(moved, result.findings)),
        over_limit=list(map(moved, result.over_limit)),
        regions=list(map(moved_region, result.regions)),
        read_first=list(map(moved_function, result.read_first)),
    )


def _follow(line: int, hunks: list[Lines]) -> int:
    passed = [hunk for hunk in hunks if hunk.old_start < line]  # hunks count from 0
    if not passed:
        return line
    last = passed[-1]
    beyond = line - last.old_start - len(last.removed)
    if beyond > 0:
        return last.new_start + len(last.added) + beyond
    return max(1, last.new_start + min(line - last.old_start, len(last.added)))
