"""Reading commits: each is parsed once from git's stream, then comes from the cache."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from defectguard.cache.store import Store
from defectguard.cache.versions import space_for
from defectguard.parallel import map_batches, most_workers
from defectguard.repo.changes.hunks import (
    FileDiff,
    diff_contents,
    parse_combined_hunks,
    parse_hunks,
    summarise,
)
from defectguard.repo.changes.patches import Change, Commit, Patch, pack
from defectguard.repo.conventions import left_out_as
from defectguard.repo.git.command import GitError, lines_of, path_text
from defectguard.repo.git.dates import LAST_DAY
from defectguard.repo.git.repository import LARGEST_DIFFED_BYTES, Objects
from defectguard.repo.history import messages

LARGEST_PATCH_BYTES = 32 * 2**20
_LONGEST_MESSAGE_BYTES = 2**20
_SMALLEST_BATCH, _LARGEST_BATCH = 150, 4000  # commits
_NAMES = ("-r", "-z", "--raw", "--no-abbrev", "--always", "--root", "-c", "--combined-all-paths")
# The default algorithm pairs stray braces across a long deletion, which hands history to the wrong function.
_PATCHES = ("-p", "-U0", "--histogram", "--full-index", "-M", "-l1000")
_EXACT_RENAMES = ("-M100%",)  # unlike -M, this needs no file contents
_INDEX_LINE = re.compile(rb"\nindex ([0-9a-f,]+\.\.[0-9a-f]+)")
_DECODER = msgspec.msgpack.Decoder(Commit)


class _Entry(NamedTuple):
    """One line of git's raw listing, with an old version per parent."""

    old_paths: list[str]
    old_blobs: list[str]
    path: str
    blob: str
    patch_key: bytes


class _Record(NamedTuple):
    id: str
    parents: int
    time: int
    author: str
    message: str
    entries: list[_Entry]
    patch: bytes | None  # None where only names were read


def read_commits(
    objects: Objects, ids: Sequence[str], store: Store, advance: Callable[[int, int], None]
) -> list[Commit]:
    space = space_for("repo", *objects.edition)
    commits = store.load(space, ids, _DECODER.decode)
    unread = [name for name in ids if name not in commits]
    batches = list(_batches(unread))
    for batch in map_batches(partial(_read_batch, objects), batches, len(batches)):
        fresh = [(_DECODER.decode(packed), packed) for packed in batch]
        # What a clone lacks today it may have tomorrow.
        store.put(space, {commit.id: packed for commit, packed in fresh if commit.complete})
        commits |= {commit.id: commit for commit, _ in fresh}
        advance(len(commits) - len(ids) + len(unread), len(unread))
    return [_dated(objects, commits[name]) for name in ids]


def _batches(ids: list[str]) -> Iterator[list[str]]:
    """Long ones first, as each git process unpacks the files anew; short ones last, so cores end together."""
    while ids:
        size = min(max(len(ids) // (most_workers() + 1), _SMALLEST_BATCH), _LARGEST_BATCH)
        yield ids[:size]
        ids = ids[size:]


def _dated(objects: Objects, commit: Commit) -> Commit:
    time = objects.dates.of(commit.id, commit.time)
    return commit if time == commit.time else replace(commit, time=time)


def _read_batch(objects: Objects, ids: list[str]) -> list[bytes]:
    try:
        return [_pack(objects, record, complete=True) for record in _with_patches(objects, ids)]
    except GitError:
        return list(_read_despite_missing_contents(objects, ids))


def _read_despite_missing_contents(objects: Objects, ids: list[str]) -> Iterator[bytes]:
    records = list(_records(objects, ids, _EXACT_RENAMES))
    needed = {
        record.id: {blob for entry in record.entries for blob in (*entry.old_blobs, entry.blob) if blob}
        for record in records
    }
    blobs = sorted(set().union(*needed.values()))
    missing = {blob for blob, size in zip(blobs, objects.sizes(blobs), strict=True) if size is None}
    for record in records:
        try:
            # A missing picture or lock file often leaves the source files' diff readable.
            absent = needed[record.id] & missing
            sources = (entry for entry in record.entries if objects.is_source(entry.path))
            if not any(absent.intersection((*entry.old_blobs, entry.blob)) for entry in sources):
                [whole] = _with_patches(objects, [record.id])
                yield _pack(objects, whole, complete=True)
                continue
        except GitError:
            pass
        yield _pack(objects, record, complete=False)


def _with_patches(objects: Objects, ids: Sequence[str]) -> Iterator[_Record]:
    """Merges come last, read again with context: without it, git hides the line after a deletion."""
    merges = []
    for record in _records(objects, ids, _PATCHES):
        if record.parents > 1 and record.patch and b"\n@@@" in record.patch:
            merges.append(record.id)
        else:
            yield record
    if merges:
        yield from _records(objects, merges, (*_PATCHES, "-U1"))


def _records(objects: Objects, ids: Sequence[str], options: Sequence[str]) -> Iterator[_Record]:
    marker = os.urandom(16).hex()  # no message or file can hold it
    layout = f"--format={marker}%H%x00%P%x00%ct%x00%an <%ae>%x00%B%x00"
    stream = objects.git.stream("diff-tree", "--stdin", *_NAMES, *options, layout, stdin=lines_of(ids))
    count = 0
    most = LARGEST_PATCH_BYTES if "-p" in options else sys.maxsize
    for count, text in enumerate(_split_stream(stream, marker.encode(), most), 1):
        if text is None:
            yield from _records(objects, [ids[count - 1]], _EXACT_RENAMES)
            continue
        name, parents, time, author, message, rest = text.split(b"\0", 5)
        entries, patch = _parse_entries(rest.lstrip(b"\0\n"))
        texts = (author.decode(errors="replace"), message[:_LONGEST_MESSAGE_BYTES].decode(errors="replace"))
        claimed = int(time) if time.isdigit() and float(time) <= LAST_DAY else 0
        yield _Record(
            name.decode(),
            len(parents.split()),
            claimed,
            *texts,
            entries,
            patch if "-p" in options else None,
        )
    if count != len(ids):
        raise GitError("git failed: a commit is missing from this clone")


def _split_stream(blocks: Iterable[bytes], marker: bytes, most: int = sys.maxsize) -> Iterator[bytes | None]:
    """What follows each marker, or None where that is over `most` bytes, which are then never held."""

    def parts(text: bytearray) -> Iterator[bytes | None]:
        return (part if len(part) <= most else None for part in bytes(text).split(marker)[1:])

    held = bytearray()
    for block in blocks:
        searched = max(len(held) - len(marker), 1)
        held += block
        if (last := held.rfind(marker, searched)) > 0:
            yield from parts(held[:last])
            del held[:last]
        if len(held) > most + 3 * len(marker):
            del held[most + 2 * len(marker) : -len(marker)]  # the end may be the start of the next marker
    yield from parts(held)


def _parse_entries(text: bytes) -> tuple[list[_Entry], bytes]:
    entries, position = [], 0

    def field() -> bytes:
        nonlocal position
        start, position = position, text.index(b"\0", position) + 1
        return text[start : position - 1]

    while text.startswith(b":", position):
        about = field().decode()
        parents = about.count(":")
        *words, status = about.lstrip(":").split()
        modes, names = words[: parents + 1], words[parents + 1 :]
        paths = [path_text(field()) for _ in range(parents + 1 if parents > 1 or status[0] == "R" else 1)]
        # Symlinks and submodules have no lines.
        blobs = [name if mode.startswith("100") else "" for mode, name in zip(modes, names, strict=True)]
        key = f"{','.join(names[:-1])}..{names[-1]}".encode()
        if any(blobs):
            entries.append(_Entry(paths[:-1] or paths, blobs[:-1], paths[-1], blobs[-1], key))
    return entries, b"\n" + text[position:].lstrip(b"\0")


def _pack(objects: Objects, record: _Record, *, complete: bool) -> bytes:
    subject, _, body = record.message.strip().partition("\n")
    is_merge = record.parents > 1
    evidence = None if is_merge else messages.fix_evidence(messages.Message(subject, body))
    entries = [entry for entry in record.entries if objects.is_source(entry.path)]
    diffs = _diffs(objects, record, entries)
    changes, patch = _names(entries) if diffs is None else _changes(diffs, is_merge, evidence is not None)
    kinds = [left_out_as(change.path) for change in changes if change.added or change.deleted]
    commit = Commit(
        id=record.id,
        time=record.time,
        author=record.author,
        subject=subject.strip()[:300],
        trailers=messages.trailers(body),
        is_merge=is_merge,
        complete=complete,
        fix_evidence=evidence,
        housekeeping="bot" if messages.is_bot(record.author) else None,
        tests_changed="test" in kinds,
        product_files=kinds.count(None),
        changes=changes,
        packed_patch=pack(patch),
    )
    return msgspec.msgpack.encode(commit)


def _diffs(objects: Objects, record: _Record, entries: list[_Entry]) -> list[FileDiff] | None:
    """None where the contents are missing or past the limit."""
    if record.patch is None:
        return None
    # Blob names, unlike the quoted paths of a patch header, pair patches with entries without doubt.
    patches = {
        found[1]: part
        for part in record.patch.split(b"\ndiff --")
        if (found := _INDEX_LINE.search(part)) and (b"\n@@" in part)
    }
    diffs, undiffed = [], []
    for entry in entries:
        patch = patches.get(entry.patch_key)
        for parent, (old_path, old_blob) in enumerate(zip(entry.old_paths, entry.old_blobs, strict=True)):
            diff = FileDiff(old_path, old_blob, entry.path, entry.blob, [])
            diffs.append(diff)
            if old_blob == entry.blob or (record.parents > 1 and not (old_blob and entry.blob)):
                continue
            if patch is None:
                undiffed.append(diff)
            elif record.parents > 1:
                diff.hunks = parse_combined_hunks(patch, parent, record.parents)
            else:
                diff.hunks = parse_hunks(patch)
    return diffs if not undiffed or _fill_from_contents(objects, undiffed) else None


def _changes(diffs: list[FileDiff], is_merge: bool, is_fix: bool) -> tuple[list[Change], Patch]:
    if is_merge:
        changes, summary = summarise(diffs, literal=True)
        return [change for change in changes if change.renamed_from], summary
    changes, summary = summarise(diffs)
    if is_fix and not any(change.added or change.deleted for change in changes):
        return summarise(diffs, literal=True)  # the indentation or order was the bug
    return changes, summary


def _fill_from_contents(objects: Objects, diffs: list[FileDiff]) -> bool:
    """Gives hunks to the files that git did not diff, unless together they are past the limit."""
    blobs = _blobs_of(diffs)
    sizes = {blob: size for blob, size in zip(blobs, objects.sizes(blobs), strict=True) if size is not None}
    if len(sizes) < len(blobs):
        raise GitError("git failed: a file is missing from this clone")
    lengths = [(sizes.get(diff.old_blob, 0), sizes.get(diff.blob, 0)) for diff in diffs]
    if sum(sum(pair) for pair in lengths if max(pair) <= LARGEST_DIFFED_BYTES) > LARGEST_PATCH_BYTES:
        return False
    small = [diff for diff, pair in zip(diffs, lengths, strict=True) if max(pair) <= LARGEST_DIFFED_BYTES]
    blobs = _blobs_of(small)
    contents = dict(zip(blobs, objects.contents(blobs), strict=True))
    for diff in small:
        diff.hunks = diff_contents(contents.get(diff.old_blob) or b"", contents.get(diff.blob) or b"")
    return True


def _blobs_of(diffs: list[FileDiff]) -> list[str]:
    return sorted({blob for diff in diffs for blob in (diff.old_blob, diff.blob) if blob})


def _names(entries: list[_Entry]) -> tuple[list[Change], Patch]:
    """With contents unread, every changed file is taken to have a typical small edit."""
    changes = []
    for entry in entries:
        for old_path, old_blob in zip(entry.old_paths, entry.old_blobs, strict=True):
            size = 0 if old_blob == entry.blob else 3
            changes.append(
                Change(entry.path, old_path if old_path != entry.path else None, not old_blob, size, size)
            )
    return changes, Patch([], [])
