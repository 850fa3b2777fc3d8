"""From the paths that were asked for to the project around them."""

import os
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from defectguard.api.inputs.code_owners import Team, read_team
from defectguard.api.inputs.selection import Selector
from defectguard.api.settings import Settings, load_settings
from defectguard.cache.store import Store
from defectguard.errors import DefectGuardError
from defectguard.repo.git.command import path_text
from defectguard.repo.git.repository import Repository, find_repository
from defectguard.repo.paths import real_path
from defectguard.repo.trees import DiskTree
from defectguard.risk.wording import listed

PathLike = str | os.PathLike[str]
_MOST_NAMED = 3


class Project(Struct, frozen=True):
    root: Path
    repository: Repository | None
    asked: tuple[str, ...]  # relative to the root, which itself is ""
    settings: Settings
    store: Store
    team: Team | None = None  # narrows what was asked to its files

    @property
    def is_whole(self) -> bool:
        return "" in self.asked and not self.team

    @property
    def where(self) -> str:
        """What was asked for, in words."""
        paths = listed(self.asked) if len(self.asked) <= _MOST_NAMED else f"{len(self.asked):,} paths"
        if not self.team:
            return str(self.root) if self.is_whole else paths
        owned = f"the files of {listed(self.team.owners)}"
        return owned if "" in self.asked else f"{owned} in {paths}"

    @property
    def selection_key(self) -> str:
        """Names all that `was_asked` depends on, for caches."""
        return ascii(self.asked) + (self.team.key if self.team else "")

    def was_asked(self, path: str) -> bool:
        is_inside = "" in self.asked or any(
            path == each or path.startswith(f"{each}/") for each in self.asked
        )
        return is_inside and (not self.team or self.team.owns(path))

    def narrowing(self, phrase: str) -> str:
        """A phrase such as "staged changes", with what was asked for."""
        return phrase if self.is_whole else f"{phrase} to {self.where}"

    def head(self) -> str | None:
        """The commit at which the history ends, if one is to be read."""
        return self.repository.commit_named("HEAD") if self.repository and self.settings.history else None

    def disk_tree(self) -> DiskTree:
        if self.repository:
            return DiskTree.of_repository(self.repository, self.store)
        starts = [self.root / asked for asked in self.asked]
        return DiskTree.of_folder(self.root, starts, self.store, Selector(self.settings).pruned_as)


def open_project(paths: PathLike | Sequence[PathLike], settings: Settings | None) -> Project:
    root, repository, resolved = _locate(paths)
    settings = settings or load_settings(root)
    store = Store(_cache_folder(repository, settings))
    team = read_team(settings.owner, root) if settings.owner else None
    return Project(root, repository, _relative(resolved, root), settings, store, team)


def open_around(place: PathLike, paths: PathLike | Sequence[PathLike], settings: Settings | None) -> Project:
    """For changes: the whole project that holds `place`, or `paths` as seen from there.

    A change may delete them, so a path need not be on disk if git has known it.
    """
    project, start = open_project(place, settings), _existing(Path(place))
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    resolved = [real_path(start / path if start.is_dir() else start.parent / path) for path in given]
    for path, found in zip(given, resolved, strict=True):
        if not found.is_relative_to(project.root):
            raise DefectGuardError(f"{path} is outside the repository's work tree, {project.root}")
        if not (os.path.lexists(found) or _was_committed(project.repository, found)):
            raise DefectGuardError(f"{path}: no such file or folder")
    return replace(project, asked=_relative(resolved or [project.root], project.root))


def _was_committed(repository: Repository | None, path: Path) -> bool:
    question = ("--literal-pathspecs", "rev-list", "-1", "--all", "--", str(path))
    return bool(repository and repository.git.answer(*question))


def _relative(paths: Sequence[Path], root: Path) -> tuple[str, ...]:
    relative = (path_text(os.fsencode(path.relative_to(root).as_posix())) for path in paths)
    return tuple(dict.fromkeys("" if path == "." else path for path in relative))


def repository_of(project: Project) -> Repository:
    if not project.repository:
        raise DefectGuardError(
            f"{project.root} is not in a git repository, so it has no changes to judge; "
            "`defectguard scan` works anywhere"
        )
    return project.repository


def find_root(paths: PathLike | Sequence[PathLike]) -> Path:
    """The repository's top folder or, outside git, the folder that holds all of the paths."""
    return _locate(paths)[0]


def _locate(paths: PathLike | Sequence[PathLike]) -> tuple[Path, Repository | None, list[Path]]:
    given = [paths] if isinstance(paths, str | os.PathLike) else list(paths) or ["."]
    resolved = [_existing(Path(path)) for path in given]
    folders = [path if path.is_dir() else path.parent for path in resolved]
    found = {folder: find_repository(folder) for folder in dict.fromkeys(folders)}
    # An ignored folder, such as a download under a home folder that is in git, is no part of the repository.
    repositories = {
        None if repository is None or repository.ignores(path) else repository
        for path, repository in zip(resolved, map(found.get, folders), strict=True)
    }
    if len(repositories) > 1:
        raise DefectGuardError("the paths are not all part of one repository; scan them one at a time")
    repository = repositories.pop()
    root = repository.root if repository else Path(os.path.commonpath(folders))
    if outside := [path for path in resolved if not path.is_relative_to(root)]:
        raise DefectGuardError(f"{outside[0]} is outside the repository's work tree, {root}")
    return root, repository, resolved


def _existing(path: Path) -> Path:
    try:
        return real_path(path, strict=True)
    except FileNotFoundError as error:
        raise DefectGuardError(f"{path}: no such file or folder") from error
    except OSError as error:
        raise DefectGuardError(f"{path}: {error.strerror}") from error


def _cache_folder(repository: Repository | None, settings: Settings) -> Path | None:
    if not settings.cache:
        return None
    if settings.cache_dir:
        return Path(settings.cache_dir).absolute()
    if repository:
        return repository.common_folder / "defectguard"
    from platformdirs import user_cache_path

    return user_cache_path("defectguard", appauthor=False)
