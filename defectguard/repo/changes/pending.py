"""A change that has not landed: which source files it touches, what they hold, and its diff."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from defectguard.cache.store import Store
from defectguard.repo.changes.committed import pending_diffs
from defectguard.repo.changes.patches import Diff
from defectguard.repo.conventions import left_out_as
from defectguard.repo.git.command import Git, path_text
from defectguard.repo.git.repository import LARGEST_DIFFED_BYTES, Objects, Repository, blob_id
from defectguard.repo.trees import CONTENT_MISSING, Blob, CommitTree, DiskTree, Tree, too_large

_RAW = ("-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=all")
_ON_DISK, _UNMERGED = "on disk", "unmerged"
_EMPTY_VARIABLE = "DEFECTGUARD_EMPTY"
_MOST_DELETED = 100  # files of other kinds that are read, to see whether they gained a suffix
_LARGEST_TEST_DATA = 64 * 2**20  # bytes; a larger file with a new timestamp counts as changed
_QUICK = ("-c", "core.compression=0", "-c", "fastimport.unpackLimit=0", "-c", "core.fsync=none")
_ANY_NAME = ("-c", "core.protectNTFS=false", "-c", "core.protectHFS=false")


class Versions(NamedTuple):
    """A file's content before and after. None where it does not exist."""

    old: bytes | None
    new: bytes | None


@dataclass(frozen=True)
class Pending:
    sides: list[dict[str, Versions]]  # the changed source files, against each parent
    unreadable: dict[str, str]  # with the reason
    tests_changed: bool  # of any kind of file


Content = bytes | str | None  # or why it cannot be read; None where there is no file
Listing = dict[bytes, tuple[str, str]]  # by path, the old and the new blob; "" where there is no file


def staged_change(repository: Repository, objects: Objects, parents: Sequence[str]) -> Pending:
    git = index_git(repository)
    listings = [
        _listing(git.run("diff-index", "--cached", *_RAW, tree)) for tree in _trees(repository, parents)
    ]
    return _read(objects, listings, {})


def committed_change(objects: Objects, parents: Sequence[str], head: str) -> Pending:
    comparisons = [[parent, head] for parent in parents] or [["--root", "--no-commit-id", head]]
    listings = [_listing(objects.git.run("diff-tree", *_RAW, *each)) for each in comparisons]
    return _read(objects, listings, {})


def work_tree_change(repository: Repository, objects: Objects, parents: Sequence[str]) -> Pending:
    """Staged or not, and with the untracked files that git does not ignore."""
    git = repository.git
    git = replace(git, environment={**git.environment, _EMPTY_VARIABLE: ""})
    unfiltered = _without_filters(git)
    untracked = git.run("ls-files", "-z", "--others", "--exclude-standard").split(b"\0")[:-1]
    listings = []
    for tree in _trees(repository, parents):
        listing = _listing(git.run(*unfiltered, "diff-index", *_RAW, tree))
        for name in untracked:
            listing[name] = (listing.get(name, ("", ""))[0], _ON_DISK)
        listings.append(listing)
    names = {name for listing in listings for name, (_, new) in listing.items() if new == _ON_DISK}
    disk = DiskTree.of_names(repository.root, Store(None), names)
    disk.hash_name = repository.hash_name
    found = disk.identify(list(filter(objects.is_source, disk.paths)), LARGEST_DIFFED_BYTES)
    contents: dict[str, Content] = {
        path: blob if isinstance(blob, str) else disk.read([path])[0] for path, blob in found.items()
    }
    for name in _only_touched(objects, disk, listings[0]):
        del listings[0][name]
    return _read(objects, listings, contents)


def unsaved_change(objects: Objects, parents: Sequence[str], path: str, content: bytes) -> Pending:
    name = os.fsencode(path)
    listings: list[Listing] = []
    for parent in parents:
        about = objects.git.run("--literal-pathspecs", "ls-tree", parent, "--", path).partition(b"\t")[0]
        listings.append({name: (about.split()[2].decode() if about.startswith(b"100") else "", _ON_DISK)})
    found = too_large(len(content), LARGEST_DIFFED_BYTES) or content
    return _read(objects, listings or [{name: ("", _ON_DISK)}], {path_text(name): found})


def tree_change(objects: Objects, head: CommitTree, tree: Tree, blobs: Mapping[str, str]) -> Pending:
    """Of the files that `blobs` names by content, and of the deleted ones that they may have come from."""
    changed = [path for path, blob in blobs.items() if head.blob_ids.get(path) != blob]
    sources = filter(objects.is_source, head.paths if changed else ())
    gone = [path for path in sources if path not in blobs and not tree.holds(path)]
    listing = {path.encode(): (head.blob_ids.get(path, ""), _ON_DISK) for path in (*changed, *gone)}
    return _read(objects, [listing], dict(zip(changed, tree.read(changed), strict=True)))


def diffs_of(change: Pending, repository: Repository, suffixes: Sequence[str]) -> list[Diff]:
    """One for each side. They are committed to a scratch repository, so as to be diffed as history is."""
    stream = b"".join(part for mark, side in enumerate(change.sides, 1) for part in _two_commits(mark, side))
    with repository.objects(suffixes, borrowed=False) as scratch:
        ids = scratch.git.run(*_QUICK, *_ANY_NAME, "fast-import", "--quiet", stdin=stream).decode().split()
        diffs = pending_diffs(scratch, ids)
    return [diffs[name] for name in ids]


def next_parents(repository: Repository) -> list[str]:
    """Those of the commit that would be made now: none at first, and several during a merge."""
    answer = repository.git.run("rev-parse", "--git-path", "MERGE_HEAD", "--revs-only", "HEAD")
    place, *head = os.fsdecode(answer).splitlines()
    merge_head = repository.root / place
    return head + (merge_head.read_text(errors="replace").split() if head and merge_head.is_file() else [])


def index_git(repository: Repository) -> Git:
    """`commit -a` and `commit PATH` stage into a temporary index, which git names for its hooks."""
    git, index = repository.git, os.environ.get("GIT_INDEX_FILE")
    if index and (
        Path.cwd().is_relative_to(repository.root) or Path(index).is_relative_to(repository.common_folder)
    ):
        return replace(git, environment={**git.environment, "GIT_INDEX_FILE": index})
    return git


def _trees(repository: Repository, parents: Sequence[str]) -> Sequence[str]:
    return parents or [repository.git.run("hash-object", "-t", "tree", "--stdin").decode().strip()]


def _without_filters(git: Git) -> list[str]:
    """git runs a file's clean filter even to learn whether it changed, if its timestamp is too new."""
    keys = os.fsdecode(git.run("config", "-z", "--list", "--name-only")).split("\0")
    drivers = {key.rpartition(".")[0] for key in keys if key.startswith("filter.")}
    return [
        f"--config-env={driver}.{key}={_EMPTY_VARIABLE}"
        for driver in drivers
        for key in ("clean", "process", "required")
    ]


def _only_touched(objects: Objects, disk: DiskTree, listing: Listing) -> list[bytes]:
    """The files that are not source, such as a test's data, and have nothing new but their timestamp."""
    suspects = {
        path: name
        for name, (old, new) in listing.items()
        if old and new == _ON_DISK and not objects.is_source(path := path_text(name))
        if left_out_as(path) == "test"
    }
    same = []
    for path, blob in disk.identify(list(suspects), _LARGEST_TEST_DATA).items():
        old = listing[suspects[path]][0]
        if isinstance(blob, Blob) and (blob.id == old or _id_with_lf(disk, path) == old):
            same.append(suspects[path])
    return same


def _id_with_lf(disk: DiskTree, path: str) -> str:
    """What core.autocrlf would store."""
    return blob_id((disk.read([path])[0] or b"").replace(b"\r\n", b"\n"), disk.hash_name)


def _listing(output: bytes) -> Listing:
    listing = {}
    fields = iter(output.split(b"\0"))
    for about, name in zip(fields, fields, strict=False):
        old_mode, new_mode, old, new, status = about.decode().removeprefix(":").split()
        # Symlinks and submodules have no lines.
        old = old if old_mode.startswith("100") else ""
        new = (new if new.strip("0") else _ON_DISK) if new_mode.startswith("100") else ""
        if old != new or status == "U":
            listing[name] = (old, _UNMERGED if status == "U" else new)
    return listing


def _read(objects: Objects, listings: Sequence[Listing], disk: Mapping[str, Content]) -> Pending:
    sides, problems, unchanged = [], {}, set()
    for listing in listings:
        side = {}
        for path, old, new in _source_contents(objects, listing, disk):
            if isinstance(old, str) or isinstance(new, str):
                problems[path] = new if isinstance(new, str) else str(old)
            elif old == new:
                unchanged.add(path)  # only its timestamp is new
            else:
                side[path] = Versions(old, new)
        sides.append(side | _with_new_suffix(objects, listing, side))
    changed = set(map(path_text, set(listings[0]).intersection(*listings[1:]))) - unchanged
    unreadable = {path: problems[path] for path in changed & problems.keys()}
    return Pending(sides, unreadable, "test" in map(left_out_as, changed))


def _with_new_suffix(objects: Objects, listing: Listing, side: Mapping[str, Versions]) -> dict[str, Versions]:
    """The new source files that are deleted files of another kind, such as a script without a suffix."""
    created = {path: new for path, (old, new) in side.items() if old is None and new}
    deleted = [
        old
        for name, (old, new) in listing.items()
        if old and not new and not objects.is_source(path_text(name))
    ]
    if not (created and deleted):
        return {}
    lines = {path: set(map(bytes.strip, new.splitlines())) for path, new in created.items()}
    renamed = {}
    for old in _blobs(objects, deleted[:_MOST_DELETED]).values():
        if isinstance(old, bytes) and lines:
            had = set(map(bytes.strip, old.splitlines()))
            kept, path = max((len(had & has), path) for path, has in lines.items())
            if 2 * kept > len(had):
                renamed[path] = Versions(old, created[path])
                del lines[path]
    return renamed


def _source_contents(
    objects: Objects, listing: Listing, disk: Mapping[str, Content]
) -> Iterator[tuple[str, Content, Content]]:
    sources = {path: blobs for name, blobs in listing.items() if objects.is_source(path := path_text(name))}
    stored = _blobs(objects, chain.from_iterable(sources.values()))
    with_crlf = {
        blob for blob, content in stored.items() if isinstance(content, bytes) and b"\r\n" in content
    }
    for path, (old_blob, new_blob) in sorted(sources.items()):
        old, new = stored[old_blob], disk.get(path) if new_blob == _ON_DISK else stored[new_blob]
        had_crlf = old_blob in with_crlf if old_blob else bool(with_crlf)  # a new file may be a renamed one
        if new_blob == _ON_DISK and isinstance(new, bytes) and not had_crlf:
            new = new.replace(b"\r\n", b"\n")  # as core.autocrlf would
        yield path, old, new


def _blobs(objects: Objects, blobs: Iterable[str]) -> dict[str, Content]:
    found: dict[str, Content] = {"": None, _ON_DISK: None, _UNMERGED: "unmerged: it has conflicts"}
    names = sorted(set(blobs) - found.keys())
    for name, size in zip(names, objects.sizes(names) if names else [], strict=True):
        if refusal := CONTENT_MISSING if size is None else too_large(size, LARGEST_DIFFED_BYTES):
            found[name] = refusal
    readable = [name for name in names if name not in found]
    return found | dict(zip(readable, objects.contents(readable), strict=True))


def _two_commits(mark: int, side: Mapping[str, Versions]) -> Iterator[bytes]:
    header = f"commit refs/heads/side{mark}\nmark :{mark}\ncommitter <> {mark} +0000\ndata 0\ndeleteall\n"
    for age in range(2):
        yield header.encode()
        for path, versions in side.items():
            if (content := versions[age]) is not None:
                quoted = path.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").encode()
                yield from (b'M 100644 inline "%s"\ndata %d\n' % (quoted, len(content)), content, b"\n")
    yield b"\nget-mark :%d\n" % mark
