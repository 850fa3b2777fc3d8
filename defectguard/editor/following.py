"""Which repository an editor's side bar is about."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pygls.uris import to_fs_path

from defectguard.api.project import open_project
from defectguard.api.settings import Settings


@dataclass(frozen=True)
class Following:
    lists: frozenset[str]
    folder: Path  # the part of the repository that is listed
    root: Path


def first_in_git(lists: frozenset[str], uris: Sequence[str]) -> Following | None:
    """A folder stands for itself, and a file for its whole repository."""
    for place in map(Path, filter(None, map(to_fs_path, uris))):
        project = open_project(place, Settings()) if place.exists() else None
        if project and project.repository:
            # To an editor, the same file through a link is another one, which would open twice.
            root = next(
                (each for each in (place, *place.parents) if each.samefile(project.root)), project.root
            )
            return Following(lists, place if place.is_dir() else root, root)
    return None
