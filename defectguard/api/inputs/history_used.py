"""Saying which history was used."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING

from msgspec.structs import replace

from defectguard.api.project import Project
from defectguard.api.results import HistoryUsed
from defectguard.repo.changes.patches import Version
from defectguard.repo.git.command import GitError
from defectguard.repo.git.repository import Objects
from defectguard.repo.history.commits import PENDING, iso_date
from defectguard.repo.trees import CommitTree
from defectguard.risk.wording import counted

if TYPE_CHECKING:
    from defectguard.api.inputs.product_code import ProductCode
    from defectguard.repo.history.history import Extent, History

UNSHALLOW = "Run `git fetch --unshallow`, or check out with `fetch-depth: 0`."
_NOT_USED = "static metrics only"


def why_no_history(project: Project) -> tuple[HistoryUsed, list[str]]:
    if not project.settings.history:
        return HistoryUsed("off", f"history turned off: {_NOT_USED}"), []
    if not project.repository:
        return HistoryUsed("none", f"not in a git repository: {_NOT_USED}"), []
    if project.repository.is_unborn():
        return HistoryUsed("none", f"no commits yet: {_NOT_USED}"), []
    return describe_failure(None, GitError("the commit HEAD is missing"))


def describe_failure(head: str | None, error: GitError) -> tuple[HistoryUsed, list[str]]:
    notice = f"This clone lacks part of its history, so none was used ({error}). Scan a full clone."
    return HistoryUsed("partial", f"history is incomplete in this clone: {_NOT_USED}", head), [notice]


def describe(head: str, extent: Extent) -> tuple[HistoryUsed, list[str]]:
    commits, fixes, incomplete = extent.commits, extent.fixes, extent.incomplete
    notices = []
    if extent.shallow:
        notices.append(f"This is a shallow clone, so older history is missing from the scores. {UNSHALLOW}")
    if not commits:
        return HistoryUsed("shallow", f"shallow clone: {_NOT_USED}", head), notices
    if incomplete:
        notices.append(
            f"This clone lacks the file contents of {counted(incomplete, 'commit')}; those count by file "
            "name only, and functions lose their history from there back. A full clone has them."
        )
    since, until = iso_date(extent.since), iso_date(extent.until)
    length = counted(commits, "commit")
    if extent.changes < commits:
        length += f" in {counted(extent.changes, 'change')}"
    summary = f"{length} ({counted(fixes, 'fix', 'fixes')}), {since} to {until}"
    if extent.redated:
        notices.append(f"The date of commit {head[:7]} cannot be right, so history counts back from {until}.")
    if extent.shallow:
        summary += "; shallow clone"
    if incomplete:
        summary += f"; {incomplete:,} without contents"
    used = HistoryUsed(
        state="shallow" if extent.shallow else "partial" if incomplete else "complete",
        summary=summary,
        head=head,
        commits=commits,
        fixes=fixes,
        since=since,
        until=until,
        changes=extent.changes,
    )
    return used, notices


def history_of_files(
    project: Project, used: HistoryUsed, history: History, versions: Collection[Version]
) -> HistoryUsed:
    """Counts only these files. Each change to their logic counts once, as one commit of the main line."""
    if project.is_whole or not used.commits:
        return used
    visits = [
        visit
        for file_history in history.files(versions)
        for visit in file_history.visits
        if visit.change.id != PENDING
    ]
    changes = len({visit.position for visit in visits})
    fixes = len({visit.position for visit in visits if visit.is_fix})
    summary = f"no commit has changed the logic of {project.where}"
    if changes:
        counts = f"{counted(changes, 'change')} ({counted(fixes, 'fix', 'fixes')})"
        summary = f"{counts} to {project.where}, {used.since} to {used.until}"
    if used.state != "complete":
        summary += f"; {used.state} clone"
    return replace(used, summary=summary, commits=changes, changes=changes, fixes=fixes)


def asked_history(
    project: Project, used: HistoryUsed, history: History, objects: Objects, product: ProductCode
) -> HistoryUsed:
    """The same, for the asked product code of the history's newest commit."""
    if project.is_whole or not (used.commits and history.commit):
        return used
    blobs = CommitTree(objects, history.commit).blob_ids
    paths = [path for path in blobs if objects.is_source(path) and project.was_asked(path)]
    kinds = product.kinds(paths)
    return history_of_files(
        project, used, history, [(path, blobs[path]) for path in paths if not kinds[path]]
    )
