"""Reading history if there is any, and saying which was used."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from defectguard.api.progress import Progress, stage
from defectguard.api.project import Project
from defectguard.api.results import HistoryUsed
from defectguard.repo.changes.patches import Extent
from defectguard.repo.git.command import GitError
from defectguard.repo.git.repository import Objects
from defectguard.repo.history.fix_rule import FixRule
from defectguard.repo.trees import Tree
from defectguard.risk.wording import counted

if TYPE_CHECKING:
    from defectguard.repo.history.events import History

_NOT_USED = "static metrics only"
TURNED_OFF = HistoryUsed("off", f"history turned off: {_NOT_USED}")
NO_COMMITS = HistoryUsed("none", f"no commits yet: {_NOT_USED}")


def load_history(
    project: Project,
    objects: Objects | None,
    commit: str | None,
    tree: Tree,
    blobs: Mapping[str, str],
    progress: Progress | None,
) -> tuple[History | None, HistoryUsed, list[str]]:
    """The history up to `commit` (by default HEAD), its description, and notices about gaps in it."""
    from defectguard.repo.history.events import read_history  # it loads numpy, which `check` can do without

    if not project.settings.history:
        return None, TURNED_OFF, []
    if not project.repository or not objects:
        return None, HistoryUsed("none", f"not in a git repository: {_NOT_USED}"), []
    head = commit or project.repository.commit_named("HEAD")
    if head is None and project.repository.is_unborn():
        return None, NO_COMMITS, []
    try:
        if head is None:
            raise GitError("the commit HEAD is missing")
        history = read_history(
            objects, head, tree, blobs, fix_rule(project), project.store, stage(progress, "Reading history")
        )
    except GitError as error:
        return None, *describe_failure(head, error)
    return history if history.extent.commits else None, *describe(head, history.extent)


def fix_rule(project: Project) -> FixRule:
    return FixRule(project.settings.fix_patterns, project.settings.not_fix_patterns)


def iso_date(time: int) -> str:
    return (datetime.fromtimestamp(0, UTC) + timedelta(seconds=time)).date().isoformat()


def describe_failure(head: str | None, error: GitError) -> tuple[HistoryUsed, list[str]]:
    notice = f"This clone lacks part of its history, so none was used ({error}). Scan a full clone."
    return HistoryUsed("partial", f"history is incomplete in this clone: {_NOT_USED}", head), [notice]


def describe(head: str, extent: Extent) -> tuple[HistoryUsed, list[str]]:
    commits, fixes, incomplete = extent.commits, extent.fixes, extent.incomplete
    notices = []
    if extent.shallow:
        notices.append(
            "This is a shallow clone, so older history is missing from the scores. "
            "Run `git fetch --unshallow`, or check out with `fetch-depth: 0`."
        )
    if not commits:
        return HistoryUsed("shallow", f"shallow clone: {_NOT_USED}", head), notices
    if incomplete:
        notices.append(
            f"This clone lacks the file contents of {counted(incomplete, 'commit')}; those count by file "
            "name only, and functions lose their history from there back. A full clone has them."
        )
    since, until = iso_date(extent.since), iso_date(extent.until)
    summary = f"{counted(commits, 'commit')} ({counted(fixes, 'fix', 'fixes')}), {since} to {until}"
    if extent.redated:
        notices.append(f"The date of commit {head[:7]} cannot be right, so history counts back from {until}.")
    gaps = ["shallow clone"] * extent.shallow + [f"{incomplete:,} without contents"] * bool(incomplete)
    used = HistoryUsed(
        state="shallow" if extent.shallow else "partial" if incomplete else "complete",
        summary="; ".join([summary, *gaps]),
        head=head,
        commits=commits,
        fixes=fixes,
        since=since,
        until=until,
    )
    return used, notices
