"""The files of the commit that a change is compared with."""

from collections.abc import Collection, Sequence
from functools import cached_property
from posixpath import basename

from defectguard.repo.conventions import left_out_as
from defectguard.repo.git.command import path_text
from defectguard.repo.git.repository import Objects


class BaseFiles:
    def __init__(self, objects: Objects, commit: str | None) -> None:
        self._objects, self.commit = objects, commit

    @cached_property
    def _listing(self) -> bytes:
        """Each path stands between two NULs."""
        if not self.commit:
            return b"\0"
        return b"\0" + self._objects.git.run("ls-tree", "-r", "-z", "--name-only", self.commit)

    @cached_property
    def _lowered(self) -> bytes:
        return self._listing.lower()

    @cached_property
    def _paths(self) -> set[str]:
        return set(path_text(self._listing).split("\0"))

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name: dict[str, list[str]] = {}
        for path in self._paths:
            by_name.setdefault(path.rpartition("/")[2], []).append(path)
        return by_name

    def blob_name(self, path: str) -> str:
        """As git takes it on a line of its own, which a line break in the path would end."""
        return f"{self.commit}:{path}".replace("\n", " ")

    def blob(self, path: str) -> str:
        return self._objects.git.answer("rev-parse", "--verify", "-q", self.blob_name(path)) or ""

    def contents(self, paths: Sequence[str]) -> dict[str, bytes]:
        found = self._objects.contents(list(map(self.blob_name, paths)))
        return {path: content or b"" for path, content in zip(paths, found, strict=True)}

    def holding(self, path: str) -> str | None:
        return path if path in self._paths else None

    def test_today(self, path: str) -> str | None:
        """A test file that is gone is taken to have moved, if just one bears its name."""
        if left_out_as(path) != "test":
            return None
        found = [path] if path in self._paths else self._by_name.get(basename(path), [])
        return found[0] if len(found) == 1 and left_out_as(found[0]) == "test" else None

    def uses_of(self, word: str) -> int:
        """In all paths."""
        return self._lowered.count(word.encode())

    def tests_with(self, words: Collection[str]) -> list[str]:
        """Those whose path holds one of the words. Sorting all paths into kinds would take too long."""
        listing, lowered, found = self._listing, self._lowered, set()
        for word in map(str.encode, words):
            end = 0
            while (at := lowered.find(word, end)) >= 0:
                end = listing.index(b"\0", at)
                found.add(path_text(listing[listing.rindex(b"\0", 0, at) + 1 : end]))
        return [path for path in found if self._objects.is_source(path) and left_out_as(path) == "test"]
