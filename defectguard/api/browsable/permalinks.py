"""Where on the web the scanned lines can be read."""

from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from defectguard.api.project import Project
from defectguard.repo.git.repository import Repository, find_repository
from defectguard.repo.hosts import Host, find_host
from defectguard.repo.trees import CommitTree

_FILES_PER_READ = 500


class Permalinks(Struct, frozen=True):
    host: Host
    commit: str
    unpushed: bool  # the clone knows of remote branches, and none of them holds the commit
    edited: list[str]  # paths whose lines on disk are not the commit's, so that a link would mislead


def commit_permalinks(root: Path, commit: str) -> Permalinks | None:
    repository = find_repository(root)
    if not (repository and (host := find_host(repository))):
        return None
    branches = ("for-each-ref", "--count=1", "refs/remotes")
    unpushed = repository.git.answer(*branches) and not repository.git.answer(*branches, "--contains", commit)
    return Permalinks(host, commit, bool(unpushed), edited=[])


def disk_permalinks(project: Project, blobs: Mapping[str, str]) -> Permalinks | None:
    """For the files on disk. `blobs` names the scanned content of each."""
    repository = project.repository
    if not (repository and (head := repository.commit_named("HEAD"))):
        return None
    links = commit_permalinks(repository.root, head)
    return replace(links, edited=_edited(project, repository, head, blobs)) if links else None


def _edited(project: Project, repository: Repository, commit: str, blobs: Mapping[str, str]) -> list[str]:
    """Other line endings, as in every file of a checkout on Windows, are no edit."""
    with repository.objects(()) as objects:
        committed = CommitTree(objects, commit)
        unlike = [path for path, blob in blobs.items() if committed.blob_ids.get(path) != blob]
        if not unlike:
            return []
        disk, edited = project.disk_tree(), []
        for start in range(0, len(unlike), _FILES_PER_READ):
            paths = unlike[start : start + _FILES_PER_READ]
            for path, before, now in zip(paths, committed.read(paths), disk.read(paths), strict=True):
                if before is None or now is None or before.splitlines() != now.splitlines():
                    edited.append(path)
        return edited
