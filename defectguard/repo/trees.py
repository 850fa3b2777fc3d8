"""The files to scan: those on disk, or those of a commit."""

import os
import stat
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple, Protocol

import msgspec

from defectguard.cache.store import Store
from defectguard.cache.versions import space_for
from defectguard.disk import read_file
from defectguard.repo.git.command import Git, path_text
from defectguard.repo.git.repository import Objects, Repository, blob_id

_MARKS = {b"linguist-generated": "generated", b"linguist-vendored": "vendored"}
_SUBMODULE, _SYMLINK = b"160000", b"120000"
_SETTLED_NANOSECONDS = 3 * 10**9  # a younger file could change again within one tick of its timestamps
CONTENT_MISSING = "unreadable: its content is not in this clone"


class Blob(NamedTuple):
    id: str
    size: int


class Tree(Protocol):
    """`paths` are the files. `passed_over` are things that are not looked into, with the reason."""

    paths: list[str]
    passed_over: dict[str, str]
    hash_name: str

    def marks(self, paths: Sequence[str]) -> dict[str, dict[str, bool]]:
        """What .gitattributes says: per path, whether it is "generated" or "vendored"."""

    def identify(self, paths: Sequence[str], max_bytes: int) -> dict[str, Blob | str]:
        """Per path its content's name, or why it cannot be read. Deleted files are left out."""

    def holds(self, path: str) -> bool: ...

    def read(self, paths: Sequence[str]) -> list[bytes | None]: ...


@dataclass
class DiskTree:
    root: Path
    store: Store
    git: Git | None = None
    hash_name: str = "sha1"
    paths: list[str] = field(default_factory=list)
    passed_over: dict[str, str] = field(default_factory=dict)
    held: dict[str, bool] = field(default_factory=dict)  # what `holds` has answered, for caches
    _raw_names: dict[str, bytes] = field(default_factory=dict)
    _plain_folders: dict[str, bool] = field(default_factory=dict)
    _outside_sparse_checkout: set[str] = field(default_factory=set)

    @classmethod
    def of_repository(cls, repository: Repository, store: Store) -> "DiskTree":
        tree = cls(repository.root, store, repository.git, repository.hash_name)
        listed = repository.git.run("ls-files", "-z", "-t", "--stage", "--others", "--exclude-standard")
        for row in listed.split(b"\0")[:-1]:
            name = row[2:] if row.startswith(b"?") else row.partition(b"\t")[2]
            if row.startswith(_SUBMODULE, 2) and not row.startswith(b"?"):
                tree.passed_over[path_text(name)] = "submodule"
            elif row.startswith(b"S") and not os.path.lexists(repository.root / os.fsdecode(name)):
                tree._outside_sparse_checkout.add(path_text(name))
            elif name.endswith(b"/"):
                tree.passed_over[path_text(name[:-1])] = "nested repository"
            else:
                tree._raw_names[path_text(name)] = name
        tree.paths = sorted(tree._raw_names)
        tree._note_sparse_checkout()
        return tree

    @classmethod
    def of_folder(
        cls, root: Path, asked: Sequence[Path], store: Store, pruned_as: Callable[[str], str | None]
    ) -> "DiskTree":
        tree = cls(root, store)
        for start in asked:
            for file in tree._walk(start, pruned_as) if start.is_dir() else [start]:
                name = os.fsencode(file.relative_to(root).as_posix())
                tree._raw_names[path_text(name)] = name
        tree.paths = sorted(tree._raw_names)
        return tree

    @classmethod
    def of_names(cls, root: Path, store: Store, names: Iterable[bytes]) -> "DiskTree":
        raw_names = {path_text(name): name for name in names}
        return cls(root, store, paths=sorted(raw_names), _raw_names=raw_names)

    @classmethod
    def of_attributes(cls, repository: Repository) -> "DiskTree":
        """Only the .gitattributes files, for those who have no time to list the rest."""
        names = repository.git.run("ls-files", "-z", "--", "*.gitattributes").split(b"\0")[:-1]
        tree = cls.of_names(repository.root, Store(None), {b".gitattributes", *names})
        tree.git = repository.git
        return tree

    def marks(self, paths: Sequence[str]) -> dict[str, dict[str, bool]]:
        names = [self._raw_names.get(path) or path.encode() for path in paths]
        return linguist_marks(self.git, names) if self.git else {}

    def identify(self, paths: Sequence[str], max_bytes: int) -> dict[str, Blob | str]:
        space, key = space_for("repo", "stat", self.hash_name), path_text(os.fsencode(self.root))
        decoder = msgspec.msgpack.Decoder(dict[str, tuple[str, str]])
        known = self.store.load(space, [key], decoder.decode).get(key, {})
        settled_before = time.time_ns() - _SETTLED_NANOSECONDS
        settled: dict[str, tuple[str, str]] = {}
        found: dict[str, Blob | str] = {}
        for path in paths:
            try:
                status = self._status(path)
                if refusal := _refusal(status, max_bytes):
                    found[path] = refusal
                    continue
                assert status
                signature = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
                last_signature, name = known.get(path, ("", ""))
                if last_signature != signature:
                    name = blob_id(read_file(self._name_on_disk(path)), self.hash_name)
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError as error:
                found[path] = f"unreadable: {error.strerror}"
                continue
            found[path] = Blob(name, status.st_size)
            if max(status.st_mtime_ns, status.st_ctime_ns) < settled_before:
                settled[path] = (signature, name)
        if settled != known:
            self.store.put(space, {key: msgspec.msgpack.encode(settled)})
        return found

    def holds(self, path: str) -> bool:
        self.held[path] = path in self._outside_sparse_checkout or os.path.lexists(self._name_on_disk(path))
        return self.held[path]

    def read(self, paths: Sequence[str]) -> list[bytes | None]:
        return [self._content(path) for path in paths]

    def _note_sparse_checkout(self) -> None:
        """Once for each absent folder, which may hold most of a monorepo."""
        exists = cache(lambda path: os.path.lexists(self._name_on_disk(path)))
        for path in self._outside_sparse_checkout:
            steps = accumulate(path.split("/"), "{}/{}".format)
            absent = next((step for step in steps if not exists(step)), path)
            self.passed_over[absent] = "outside the sparse checkout"

    def _content(self, path: str) -> bytes | None:
        try:
            status = self._status(path)
            return read_file(self._name_on_disk(path)) if status and stat.S_ISREG(status.st_mode) else None
        except OSError:
            return None

    def _name_on_disk(self, path: str) -> str:
        name = self._raw_names.get(path)
        return self._prefix + (path if name is None or name.isascii() else os.fsdecode(name))

    @cached_property
    def _prefix(self) -> str:
        return os.path.join(self.root, "")  # noqa: PTH118

    def _status(self, path: str) -> os.stat_result | None:
        """None behind a linked folder, which git still lists if it once was a real one."""
        folder = path.rpartition("/")[0]
        if folder not in self._plain_folders:
            parent = Path(self._name_on_disk(path)).parent
            self._plain_folders[folder] = Path(os.path.realpath(parent)) == parent
        if not self._plain_folders[folder]:
            return None
        return os.lstat(self._name_on_disk(path))

    def _walk(self, start: Path, pruned_as: Callable[[str], str | None]) -> Iterator[Path]:
        def name_of(path: Path) -> str:
            return path_text(os.fsencode(path.relative_to(self.root).as_posix()))

        def note(error: OSError) -> None:
            self.passed_over[name_of(Path(error.filename))] = f"unreadable: {error.strerror}"

        for parent, folders, files in os.walk(start, onerror=note):
            for folder in list(folders):
                path = Path(parent, folder)
                reason = "symlink" if path.is_symlink() else pruned_as(name_of(path))
                if reason:
                    self.passed_over[name_of(path)] = reason
                if reason or folder in (".git", ".hg", ".svn"):
                    folders.remove(folder)
            yield from (Path(parent, file) for file in files)


class CommitTree:
    def __init__(self, objects: Objects, commit: str) -> None:
        self._objects, self._commit = objects, commit
        self.hash_name = "sha1" if len(commit) == 40 else "sha256"
        self.passed_over: dict[str, str] = {}
        self.blob_ids: dict[str, str] = {}
        for row in objects.git.run("ls-tree", "-r", "-z", commit).split(b"\0")[:-1]:
            about, _, name = row.partition(b"\t")
            if about.startswith(_SUBMODULE):
                self.passed_over[path_text(name)] = "submodule"
            elif not about.startswith(_SYMLINK):
                self.blob_ids[path_text(name)] = about.rpartition(b" ")[2].decode()
        self.paths = sorted(self.blob_ids)

    def marks(self, paths: Sequence[str]) -> dict[str, dict[str, bool]]:
        self._objects.git.run("read-tree", self._commit)  # into the scratch directory's own index
        return linguist_marks(self._objects.git, [path.encode() for path in paths], "--cached")

    def identify(self, paths: Sequence[str], max_bytes: int) -> dict[str, Blob | str]:
        names = [self.blob_ids[path] for path in paths]
        return {
            path: CONTENT_MISSING if size is None else too_large(size, max_bytes) or Blob(name, size)
            for path, name, size in zip(paths, names, self._objects.sizes(names), strict=True)
        }

    def holds(self, path: str) -> bool:
        return path in self.blob_ids

    def read(self, paths: Sequence[str]) -> list[bytes | None]:
        held = [path for path in paths if path in self.blob_ids]
        contents = dict(
            zip(held, self._objects.contents([self.blob_ids[path] for path in held]), strict=True)
        )
        return [contents.get(path) for path in paths]


def linguist_marks(git: Git, names: Sequence[bytes], *options: str) -> dict[str, dict[str, bool]]:
    given = b"".join(name + b"\0" for name in names)
    words = iter(git.run("check-attr", *options, "-z", "--stdin", "--all", stdin=given).split(b"\0"))
    marks: dict[str, dict[str, bool]] = {}
    for name, attribute, value in zip(words, words, words, strict=False):
        if attribute in _MARKS:
            marks.setdefault(path_text(name), {})[_MARKS[attribute]] = value not in (b"unset", b"false")
    return marks


def _refusal(status: os.stat_result | None, max_bytes: int) -> str | None:
    if status is None or stat.S_ISLNK(status.st_mode):
        return "symlink"
    if not stat.S_ISREG(status.st_mode):
        return "unreadable: not a regular file"
    return too_large(status.st_size, max_bytes)


def too_large(size: int, max_bytes: int) -> str | None:
    return f"too large: over {max_bytes / 2**20:g} MiB" if size > max_bytes else None
