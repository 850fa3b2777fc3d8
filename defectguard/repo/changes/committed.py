"""The diffs of commits: each is made once, then comes from the cache.

A comparison is a commit's id or, to compare it with something other than its parents, two ids.
"""

import re
from collections import Counter
from collections.abc import Callable, Container, Generator, Iterator, Mapping, Sequence
from functools import partial

import msgspec

from defectguard.cache.store import Store
from defectguard.cache.versions import space_for
from defectguard.parallel import map_batches, most_workers
from defectguard.repo.changes import diff_tree
from defectguard.repo.changes.diff_tree import Entry, RawDiff
from defectguard.repo.changes.hunks import FileHunks, diff_contents, parse_combined_hunks, parse_hunks
from defectguard.repo.changes.patches import Diff, Footprint, Patch, pack
from defectguard.repo.changes.reused_paths import with_hidden_renames
from defectguard.repo.changes.substance import summarise
from defectguard.repo.git.command import GitError
from defectguard.repo.git.repository import LARGEST_DIFFED_BYTES, Objects, Repository
from defectguard.repo.trees import CommitTree

_SMALLEST_BATCH, _LARGEST_BATCH = 150, 4000  # commits
_TYPICAL_EDIT = 3  # lines added, and as many deleted
_INDEX_LINE = re.compile(rb"\nindex ([0-9a-f,]+\.\.[0-9a-f]+)")
_CR_LINE_ENDS = rb"\n[+-][^\r\n]*+\r[^\n]++\n\\ No newline"  # git sees one long line
_DECODER = msgspec.msgpack.Decoder(Diff)


class Diffs:
    """It outlives `objects`, and opens the repository again for what the cache lacks."""

    def __init__(
        self, repository: Repository, objects: Objects, store: Store, advance: Callable[[int, int], None]
    ) -> None:
        self._open = partial(repository.objects, objects.source_suffixes)
        self._store, self._advance = store, advance
        self._space = space_for("repo/changes", space_for("repo/conventions.py"), *objects.edition)
        self._known: dict[str, Diff] = {}

    def of(self, comparisons: Sequence[str]) -> list[Diff]:
        for _ in self.read(comparisons):
            continue
        return [self._known[each] for each in comparisons]

    def read(self, comparisons: Sequence[str]) -> Generator[Container[str], None, None]:
        """Yields all that are ready, at first and after each batch. The workers go on meanwhile."""
        wanted = [each for each in dict.fromkeys(comparisons) if each not in self._known]
        stored = self._store.load(self._space, wanted, _DECODER.decode)
        arrived = self.arrived([diff.missing for diff in stored.values() if diff.missing])
        self._known |= {key: diff for key, diff in stored.items() if diff.missing not in arrived}
        yield self._known
        if not (unread := [each for each in wanted if each not in self._known]):
            return
        batches, done = list(_batches(unread)), 0
        with self._open() as objects:
            for packed in map_batches(partial(_packed_diffs, objects), batches, len(batches)):
                self._store.put(self._space, packed)
                self._known |= {key: _DECODER.decode(diff) for key, diff in packed.items()}
                done += len(packed)
                self._advance(done, len(unread))
                yield self._known

    def arrived(self, missing: Sequence[str]) -> set[str]:
        """Those of these blobs that the clone has by now."""
        if not missing:
            return set()
        with self._open() as objects:
            return {
                blob for blob, size in zip(missing, objects.sizes(missing), strict=True) if size is not None
            }


def pending_diffs(scratch: Objects, comparisons: Sequence[str]) -> dict[str, Diff]:
    """Without hidden renames, as a pending change's contents are looked up by path."""
    return {
        raw.comparison: _diff(scratch, raw, landed=False)
        for raw in diff_tree.with_patches(scratch, comparisons)
    }


def make_diffs(objects: Objects, comparisons: Sequence[str]) -> dict[str, Diff]:
    try:
        return {raw.comparison: _diff(objects, raw) for raw in diff_tree.with_patches(objects, comparisons)}
    except GitError:
        return _despite_missing_contents(objects, comparisons)


def _packed_diffs(objects: Objects, comparisons: Sequence[str]) -> dict[str, bytes]:
    return {key: msgspec.msgpack.encode(diff) for key, diff in make_diffs(objects, comparisons).items()}


def _batches(comparisons: list[str]) -> Iterator[list[str]]:
    """Long ones first, as each git process unpacks the files anew; short ones last, so cores end together."""
    while comparisons:
        size = min(max(len(comparisons) // (most_workers() + 1), _SMALLEST_BATCH), _LARGEST_BATCH)
        yield comparisons[:size]
        comparisons = comparisons[size:]


def _despite_missing_contents(objects: Objects, comparisons: Sequence[str]) -> dict[str, Diff]:
    listed = {raw.comparison: _sources(objects, raw) for raw in diff_tree.names_only(objects, comparisons)}
    needed = {
        key: [blob for entry in entries for blob in (*entry.old_blobs, entry.blob) if blob]
        for key, entries in listed.items()
    }
    blobs = sorted(set().union(*needed.values()))
    missing = {blob for blob, size in zip(blobs, objects.sizes(blobs), strict=True) if size is None}
    diffs = {
        key: _by_name(listed[key], min(absent))
        for key in listed
        if (absent := missing.intersection(needed[key]))
    }
    return diffs | _of_sources(objects, [key for key in listed if key not in diffs], listed)


def _of_sources(
    objects: Objects, comparisons: Sequence[str], listed: Mapping[str, list[Entry]]
) -> dict[str, Diff]:
    """A missing picture or lock file is no obstacle once git looks at source files alone."""
    sources = [f":(icase)*{suffix}" for suffix in objects.source_suffixes]
    try:
        raws = diff_tree.with_patches(objects, comparisons, "--", *sources)
        return {raw.comparison: _diff(objects, raw) for raw in raws}
    except GitError as error:
        # To find a merge's renames, git also reads files that it does not list.
        if not (unread := re.search(r"unable to read ([0-9a-f]{40,})", str(error))):
            raise
    if len(comparisons) == 1:
        return {comparisons[0]: _by_name(listed[comparisons[0]], unread[1])}
    half = len(comparisons) // 2
    return _of_sources(objects, comparisons[:half], listed) | _of_sources(objects, comparisons[half:], listed)


def _sources(objects: Objects, raw: RawDiff) -> list[Entry]:
    return [entry for entry in raw.entries if objects.is_source(entry.path)]


def _diff(objects: Objects, raw: RawDiff, *, landed: bool = True) -> Diff:
    files = file_hunks(objects, raw)
    if files is None:
        return _by_name(_sources(objects, raw))
    if len(raw.parents) > 1:
        return summarise(files, is_merge=True)
    return summarise(with_hidden_renames(objects, files) if landed else files)


def file_hunks(objects: Objects, raw: RawDiff) -> list[FileHunks] | None:
    """None past the limit."""
    if raw.patch is None:
        return None
    # Blob names, unlike the quoted paths of a patch header, pair patches with entries without doubt.
    patches = {
        found[1]: part
        for part in raw.patch.split(b"\ndiff --")
        if (found := _INDEX_LINE.search(part)) and (b"\n@@" in part)
    }
    files, undiffed, is_merge = [], [], len(raw.parents) > 1
    strangers: dict[str, list[FileHunks]] = {}  # by the merged parent that lacks them
    for entry in _sources(objects, raw):
        patch = patches.get(entry.patch_key)
        for parent, (old_path, old_blob) in enumerate(zip(entry.old_paths, entry.old_blobs, strict=True)):
            file = FileHunks(old_path, old_blob, entry.path, entry.blob, [])
            files.append(file)
            if parent and entry.blob and not old_blob:
                strangers.setdefault(raw.parents[parent], []).append(file)
            if old_blob == entry.blob or (is_merge and not (old_blob and entry.blob)):
                continue
            if patch is None or (b"\n\\ No" in patch and re.search(_CR_LINE_ENDS, patch)):
                undiffed.append(file)
            elif is_merge:
                file.hunks = parse_combined_hunks(patch, parent, len(raw.parents))
            else:
                file.hunks = parse_hunks(entry.path, patch)
    for commit, some in strangers.items():
        undiffed += [file for file in _from_subtree(objects, commit, some) if file.old_blob != file.blob]
    return files if not undiffed or _fill_from_contents(objects, undiffed) else None


def _from_subtree(objects: Objects, parent: str, files: list[FileHunks]) -> Iterator[FileHunks]:
    """Gives them their old versions. git sees no rename where the host has a file at the old path."""
    blobs = CommitTree(objects, parent).blob_ids
    folders = Counter(
        file.path[: slash.end()]
        for file in files
        for slash in re.finditer("/", file.path)
        if blobs.get(file.path[slash.end() :]) == file.blob
    )
    for folder, _ in folders.most_common(1):
        for file in files:
            if file.path.startswith(folder) and (old_path := file.path.removeprefix(folder)) in blobs:
                file.old_path, file.old_blob = old_path, blobs[old_path]
                yield file


def _fill_from_contents(objects: Objects, files: list[FileHunks]) -> bool:
    """Gives hunks to the files that git did not diff, unless together they are past the limit."""
    blobs = _blobs_of(files)
    sizes = {blob: size for blob, size in zip(blobs, objects.sizes(blobs), strict=True) if size is not None}
    if len(sizes) < len(blobs):
        raise GitError("git failed: a file is missing from this clone")
    lengths = [(sizes.get(file.old_blob, 0), sizes.get(file.blob, 0)) for file in files]
    if (
        sum(sum(pair) for pair in lengths if max(pair) <= LARGEST_DIFFED_BYTES)
        > diff_tree.LARGEST_PATCH_BYTES
    ):
        return False
    small = [file for file, pair in zip(files, lengths, strict=True) if max(pair) <= LARGEST_DIFFED_BYTES]
    blobs = _blobs_of(small)
    contents = dict(zip(blobs, objects.contents(blobs), strict=True))
    for file in small:
        file.hunks = diff_contents(
            file.path, contents.get(file.old_blob) or b"", contents.get(file.blob) or b""
        )
    return True


def _blobs_of(files: list[FileHunks]) -> list[str]:
    return sorted({blob for file in files for blob in (file.old_blob, file.blob) if blob})


def _by_name(entries: list[Entry], missing: str = "") -> Diff:
    """With contents unread, every changed file is taken to have a typical small edit."""
    footprints = []
    for entry in entries:
        for old_path, old_blob in zip(entry.old_paths, entry.old_blobs, strict=True):
            size = 0 if old_blob == entry.blob else _TYPICAL_EDIT
            footprints.append(Footprint(old_path, old_blob, entry.path, entry.blob, size, size))
    is_merge = any(len(entry.old_paths) > 1 for entry in entries)
    return Diff(footprints, pack(Patch([], [])), is_merge=is_merge, missing=missing)
