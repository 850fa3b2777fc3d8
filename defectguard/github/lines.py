"""Line numbers of a pull request's trial merge, as those of its tip."""

from functools import cache

from msgspec.structs import replace

from defectguard.api.change_results import CheckResult, Finding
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

    return replace(result, findings=list(map(moved, result.findings)))


def _follow(line: int, hunks: list[Lines]) -> int:
    passed = [hunk for hunk in hunks if hunk.old_start < line]  # hunks count from 0
    if not passed:
        return line
    last = passed[-1]
    beyond = line - last.old_start - len(last.removed)
    if beyond > 0:
        return last.new_start + len(last.added) + beyond
    return max(1, last.new_start + min(line - last.old_start, len(last.added)))
