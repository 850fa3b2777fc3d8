"""Finding a repository, and reading its objects apart from its settings."""

import hashlib
import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO

from msgspec import Struct

from defectguard.errors import DefectGuardError
from defectguard.repo.git.command import Git, lines_of
from defectguard.repo.git.scratch import scratch_parent

LARGEST_DIFFED_BYTES = 4 * 2**20
_LARGEST_READ_BYTES = 8 * 2**20  # above any file that is measured or diffed


class Repository(Struct, frozen=True):
    root: Path
    common_folder: Path
    object_folder: Path
    hash_name: str
    shallow_commits: frozenset[str]

    @property
    def git(self) -> Git:
        return Git.in_work_tree(self.root)

    def commit_named(self, revision: str) -> str | None:
        return self.git.answer("rev-parse", "--verify", "-q", "--end-of-options", f"{revision}^{{commit}}")

    def is_unborn(self) -> bool:
        return self.git.answer("rev-parse", "--verify", "-q", "HEAD") is None

    def ignores(self, path: Path) -> bool:
        return path != self.root and self.git.answer("check-ignore", "-q", "--", str(path)) is not None

    def fetched_packs(self) -> list[str]:
        """Names that change whenever a partial clone gets contents that it lacked."""
        return sorted(pack.name for pack in self.object_folder.glob("pack/*.pack"))

    @contextmanager
    def objects(self, source_suffixes: Iterable[str], *, borrowed: bool = True) -> Iterator["Objects"]:
        """A scratch git directory that borrows the objects, or else starts with none and may be written to.

        It has no remotes, attributes, grafts or settings but ours, so reading history through it
        downloads nothing, runs nothing and gives every user the same answer.
        """
        suffixes = tuple(sorted(source_suffixes))
        with tempfile.TemporaryDirectory(prefix="defectguard-", dir=scratch_parent()) as name:
            folder = Path(name)
            (folder / "refs").mkdir()
            (folder / "info").mkdir()
            (folder / "HEAD").write_bytes(b"ref: refs/heads/none\n")
            (folder / "config").write_bytes(
                "[core]\nrepositoryformatversion = 1\nbare = true\n"
                f"bigFileThreshold = {LARGEST_DIFFED_BYTES}\n"
                f"[extensions]\nobjectformat = {self.hash_name}\n".encode()
            )
            diffed = (f"*{_in_any_case(suffix)} !diff" for suffix in suffixes)
            (folder / "info" / "attributes").write_bytes(lines_of(["* -diff", *diffed]))
            if not borrowed:
                (folder / "objects" / "pack").mkdir(parents=True)
                yield Objects(Git.in_bare_folder(folder, folder / "objects"), suffixes, frozenset())
                return
            if self.shallow_commits:
                (folder / "shallow").write_bytes(lines_of(sorted(self.shallow_commits)))
            yield Objects(Git.in_bare_folder(folder, self.object_folder), suffixes, self.shallow_commits)


@dataclass(frozen=True)
class Objects:
    git: Git
    source_suffixes: tuple[str, ...]
    shallow_commits: frozenset[str]

    @cached_property
    def edition(self) -> tuple[str, ...]:
        """What a commit's reading depends on, besides the commit and our code."""
        return (self.git.run("version").decode(), *self.source_suffixes)

    def is_source(self, path: str) -> bool:
        return path.lower().endswith(self.source_suffixes)

    def sizes(self, names: Sequence[str]) -> list[int | None]:
        """None for a missing object."""
        rows = self.git.run("cat-file", "--batch-check=%(objectsize)", stdin=lines_of(names)).splitlines()
        return [int(row) if row.isdigit() else None for row in rows]

    def contents(self, names: Sequence[str]) -> list[bytes | None]:
        """None for an object that is missing or too large."""
        found: list[bytes | None] = []
        if not names:
            return found
        with self.git.output("cat-file", "--batch=%(objectsize)", stdin=lines_of(names)) as process:
            assert process.stdout
            for _ in names:
                size = process.stdout.readline().strip()
                found.append(_next_content(process.stdout, int(size)) if size.isdigit() else None)
        return found


def find_repository(folder: Path) -> Repository | None:
    if not any(_may_be_repository(parent) for parent in (folder, *folder.parents)):
        return None
    query = "--path-format=absolute --show-toplevel --git-common-dir --git-path objects --show-object-format"
    try:
        answer = Git.in_work_tree(folder).run("rev-parse", *query.split())
    except DefectGuardError as error:
        if "not a git repository (or any" in str(error):
            return None
        if "must be run in a work tree" in str(error):
            raise DefectGuardError(
                f"{folder} is in a bare repository or in git's own folder; name a work tree, "
                "or make one with `git clone` or `git worktree add`"
            ) from error
        raise
    *folders, hash_name = os.fsdecode(answer).removesuffix("\n").split("\n")
    if len(folders) != 3:
        raise DefectGuardError("git 2.32 or newer is needed, and a repository path without line breaks")
    root, common, objects = map(Path, folders)
    shallow = common / "shallow"
    boundary = shallow.read_text(errors="replace").split() if shallow.exists() else []
    return Repository(root.resolve(), common, objects, hash_name, frozenset(boundary))


def blob_id(content: bytes, hash_name: str) -> str:
    """git's name for this content, so that files on disk and in commits share cache entries."""
    return hashlib.new(hash_name, b"blob %d\0" % len(content) + content, usedforsecurity=False).hexdigest()


def _next_content(stream: IO[bytes], size: int) -> bytes | None:
    """git ends each content with a line break."""
    if size <= _LARGEST_READ_BYTES:
        return stream.read(size + 1)[:-1]
    for left in range(size + 1, 0, -_LARGEST_READ_BYTES):
        stream.read(min(left, _LARGEST_READ_BYTES))
    return None


def _may_be_repository(folder: Path) -> bool:
    is_bare = all(os.path.lexists(folder / name) for name in ("HEAD", "objects", "refs"))
    return is_bare or os.path.lexists(folder / ".git")


def _in_any_case(text: str) -> str:
    return "".join(f"[{letter}{letter.upper()}]" if letter.isalpha() else letter for letter in text)
