"""Measuring a tree's source files, on all cores, unless the cache knows their content."""

from collections.abc import Mapping
from contextlib import ExitStack
from functools import cache
from typing import NamedTuple

import msgspec

from defectguard.api.inputs.selection import Selector
from defectguard.api.progress import Progress
from defectguard.api.results import Skipped
from defectguard.api.settings import Settings
from defectguard.cache.store import Store
from defectguard.cache.versions import installed_packages, space_for
from defectguard.metrics.languages import MAX_BYTES, language_of, suffix_of
from defectguard.metrics.records import FileMetrics, Outline, Unmeasured
from defectguard.parallel import most_workers, start_batches
from defectguard.repo.git.repository import blob_id
from defectguard.repo.trees import Blob, Tree

_SMALLEST_BATCH, _LARGEST_BATCH = 20_000, 200_000  # bytes
_BATCHES_PER_WRITE = 100


class _Entry(msgspec.Struct, frozen=True, array_like=True, gc=False):
    file: FileMetrics | str  # or why it was not measured
    packed_outline: msgspec.Raw


class _Job(NamedTuple):
    path: str
    content: bytes
    forced: bool


_ENTRY_DECODER = msgspec.msgpack.Decoder(_Entry)
_OUTLINE_DECODER = msgspec.msgpack.Decoder(Outline)


class MeasuredTree(msgspec.Struct, frozen=True):
    """The measured files in path order. Their positions here number them everywhere else."""

    paths: list[str]
    blobs: dict[str, str]
    files: list[FileMetrics]
    skipped: list[Skipped]
    _packed_outlines: list[msgspec.Raw]

    def outline(self, file: int) -> Outline:
        return _OUTLINE_DECODER.decode(self._packed_outlines[file])


class Sources(NamedTuple):
    """A tree's source files by content, which is known without measuring them."""

    tree: Tree
    found: dict[str, Blob | str]  # or why one cannot be read
    left_out: dict[str, str]
    forced: set[str]  # measured even if they look generated

    @property
    def blobs(self) -> dict[str, Blob]:
        return {path: each for path, each in self.found.items() if isinstance(each, Blob)}

    def are_unchanged(self) -> bool:
        return self.tree.identify(list(self.found), MAX_BYTES) == self.found


def find_sources(tree: Tree, settings: Settings) -> Sources:
    selector = Selector(settings)
    paths = [path for path in tree.paths if language_of(path)]
    marks = tree.marks(paths)
    verdicts = {path: selector.left_out_as(path, marks.get(path, {})) for path in paths}
    left_out = tree.passed_over | {path: reason for path, reason in verdicts.items() if reason}
    found = tree.identify([path for path in paths if path not in left_out], MAX_BYTES)
    forced = {path for path in found if selector.is_forced(path, marks.get(path, {}))}
    return Sources(tree, found, left_out, forced)


def measure_tree(tree: Tree, settings: Settings, store: Store, progress: Progress | None) -> MeasuredTree:
    with Measuring(find_sources(tree, settings), store, progress) as measuring:
        return measuring.finish()


class Measuring(ExitStack):
    """The workers begin when it is made. Until `finish`, its caller is free, but should start no others."""

    def __init__(self, sources: Sources, store: Store, progress: Progress | None) -> None:
        super().__init__()
        self.sources, self._store, self._progress = sources, store, progress
        self._blobs = blobs = sources.blobs
        self._keys = {path: _key(path, blob.id, path in sources.forced) for path, blob in blobs.items()}
        self._entries = store.load(metrics_space(), list(self._keys.values()), _ENTRY_DECODER.decode)
        unknown = {key: path for path, key in self._keys.items() if key not in self._entries}
        batches = _batches({path: blobs[path].size for path in unknown.values()})
        if batches:
            from defectguard.metrics.measure import load_parsers

            load_parsers(unknown.values())  # once here, not in each forked worker
        self._count = len(batches)
        self._results = self.enter_context(
            start_batches(_measure_batch, map(self._jobs, batches), len(batches))
        )

    def finish(self) -> MeasuredTree:
        self._collect()
        self.close()
        reasons = self.sources.left_out | {
            path: found for path, found in self.sources.found.items() if isinstance(found, str)
        }
        files, outlines = {}, []
        for path, key in self._keys.items():
            entry = self._entries.get(key)
            if entry is None or isinstance(entry.file, str):
                reasons[path] = str(entry.file) if entry else "unreadable: it changed during the scan"
            else:
                files[path] = entry.file
                outlines.append(entry.packed_outline)
        return MeasuredTree(
            paths=list(files),
            blobs={path: self._blobs[path].id for path in files},
            files=list(files.values()),
            skipped=[Skipped(path, reasons[path]) for path in sorted(reasons)],
            _packed_outlines=outlines,
        )

    def _jobs(self, paths: list[str]) -> list[_Job]:
        tree = self.sources.tree
        return [
            _Job(path, content, path in self.sources.forced)
            for path, content in zip(paths, tree.read(paths), strict=True)
            if content is not None and blob_id(content, tree.hash_name) == self._blobs[path].id
        ]

    def _collect(self) -> None:
        fresh: dict[str, bytes] = {}
        for done, results in enumerate(self._results, 1):
            fresh |= {self._keys[path]: entry for path, entry in results.items()}
            if done % _BATCHES_PER_WRITE == 0 or done == self._count:
                self._store.put(metrics_space(), fresh)
                self._entries |= {key: _ENTRY_DECODER.decode(packed) for key, packed in fresh.items()}
                fresh = {}
            if self._progress:
                self._progress("Measuring", done, self._count)


def outline_of(path: str, blob: str, content: bytes, forced: bool, store: Store) -> Outline | str:
    """Of one version of one file, or why there is none. It shares the scan's cache."""
    space, key = metrics_space(), _key(path, blob, forced)
    entry = store.load(space, [key], _ENTRY_DECODER.decode).get(key)
    if entry is None:
        packed = _measure_batch([_Job(path, content, forced)])[path]
        store.put(space, {key: packed})
        entry = _ENTRY_DECODER.decode(packed)
    return entry.file if isinstance(entry.file, str) else _OUTLINE_DECODER.decode(entry.packed_outline)


def _key(path: str, blob: str, forced: bool) -> str:
    key = blob + suffix_of(path)
    return f"{key}!" if forced else key


def _batches(sizes: Mapping[str, int]) -> list[list[str]]:
    """Largest files and batches first, so that no core is left alone with one at the end."""
    batches: list[list[str]] = []
    left, room = sum(sizes.values()), 0
    for path in sorted(sizes, key=sizes.__getitem__, reverse=True):
        if room <= 0:
            batches.append([])
            room = min(max(left // (2 * most_workers()), _SMALLEST_BATCH), _LARGEST_BATCH)
        batches[-1].append(path)
        left, room = left - sizes[path], room - sizes[path]
    return batches


def _measure_batch(jobs: list[_Job]) -> dict[str, bytes]:
    from defectguard.metrics.measure import measure

    results = {}
    for path, content, forced in jobs:
        found = measure(path, content, forced=forced)
        entry = (found.reason, None) if isinstance(found, Unmeasured) else (found.file, found.outline)
        results[path] = msgspec.msgpack.encode(entry)
    return results


@cache
def metrics_space() -> str:
    parsers = (name for name in installed_packages() if name.startswith(("lizard-", "tree_sitter")))
    return space_for("metrics", *parsers)
