"""The counts of a report's header, for the files that were asked for."""

from collections.abc import Collection

from msgspec.structs import replace

from defectguard.api.product_code import ProductCode
from defectguard.api.project import Project
from defectguard.api.results import HistoryUsed
from defectguard.repo.changes.patches import Version
from defectguard.repo.git.repository import Objects
from defectguard.repo.history.history import History
from defectguard.repo.history.rules import PENDING
from defectguard.repo.trees import CommitTree
from defectguard.risk.wording import counted


def history_of_files(
    project: Project, used: HistoryUsed, history: History, versions: Collection[Version]
) -> HistoryUsed:
    """Each change to their logic counts once, as the one commit that put it on the main line."""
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
