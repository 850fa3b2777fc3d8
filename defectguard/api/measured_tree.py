"""Measuring a tree's source files, on all cores, unless the cache knows their content."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import msgspec

from defectguard.api.progress import Progress
from defectguard.api.results import Skipped
from defectguard.api.selection import Selector
from defectguard.api.settings import Settings
from defectguard.cache.store import Store
from defectguard.cache.versions import space_for
from defectguard.metrics.languages import MAX_BYTES, language_of, suffix_of
from defectguard.metrics.records import FileMetrics, Outline, Unmeasured
from defectguard.parallel import map_batches
from defectguard.repo.git.repository import blob_id
from defectguard.repo.trees import Blob, Tree

_BYTES_PER_BATCH = 150_000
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


@dataclass(frozen=True)
class MeasuredTree:
    """The measured files in path order. Their positions here number them everywhere else."""

    paths: list[str]
    blobs: dict[str, str]
    files: list[FileMetrics]
    skipped: list[Skipped]
    _packed_outlines: list[msgspec.Raw]

    def outline(self, file: int) -> Outline:
        return _OUTLINE_DECODER.decode(self._packed_outlines[file])


def measure_tree(tree: Tree, settings: Settings, store: Store, progress: Progress | None) -> MeasuredTree:
    selector = Selector(settings)
    sources = [path for path in tree.paths if language_of(path)]
    marks = tree.marks(sources)
    verdicts = {path: selector.left_out_as(path, marks.get(path, {})) for path in sources}
    reasons = tree.passed_over | {path: reason for path, reason in verdicts.items() if reason}
    identified = tree.identify([path for path in sources if path not in reasons], MAX_BYTES)
    reasons |= {path: found for path, found in identified.items() if isinstance(found, str)}
    blobs = {path: found for path, found in identified.items() if isinstance(found, Blob)}
    forced = {
        path for path in blobs if selector.is_included(path) or marks.get(path, {}).get("generated") is False
    }

    entries = _measure_all(tree, blobs, forced, store, progress)
    files = {}
    for path in blobs:
        found = entries[path].file if path in entries else "unreadable: it changed during the scan"
        if isinstance(found, str):
            reasons[path] = found
        else:
            files[path] = found
    return MeasuredTree(
        paths=list(files),
        blobs={path: blobs[path].id for path in files},
        files=list(files.values()),
        skipped=[Skipped(path, reasons[path]) for path in sorted(reasons)],
        _packed_outlines=[entries[path].packed_outline for path in files],
    )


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


def _measure_all(
    tree: Tree, blobs: Mapping[str, Blob], forced: set[str], store: Store, progress: Progress | None
) -> dict[str, _Entry]:
    space = metrics_space()
    keys = {path: _key(path, blob.id, path in forced) for path, blob in blobs.items()}
    entries = store.load(space, list(keys.values()), _ENTRY_DECODER.decode)
    unknown = {key: path for path, key in keys.items() if key not in entries}
    batches = _batches({path: blobs[path].size for path in unknown.values()})

    def jobs() -> Iterator[list[_Job]]:
        for batch in batches:
            contents = zip(batch, tree.read(batch), strict=True)
            yield [
                _Job(path, content, path in forced)
                for path, content in contents
                if content is not None and blob_id(content, tree.hash_name) == blobs[path].id
            ]

    if batches:
        from defectguard.metrics.measure import load_parsers

        load_parsers(unknown.values())  # once here, not in each forked worker
    fresh: dict[str, bytes] = {}
    for done, results in enumerate(map_batches(_measure_batch, jobs(), len(batches)), 1):
        fresh |= {keys[path]: entry for path, entry in results.items()}
        if done % _BATCHES_PER_WRITE == 0 or done == len(batches):
            store.put(space, fresh)
            entries |= {key: _ENTRY_DECODER.decode(packed) for key, packed in fresh.items()}
            fresh = {}
        if progress:
            progress("Measuring", done, len(batches))
    return {path: entries[key] for path, key in keys.items() if key in entries}


def _batches(sizes: Mapping[str, int]) -> list[list[str]]:
    """Largest files first, so that no core is left alone with one at the end."""
    batches: list[list[str]] = []
    filled = _BYTES_PER_BATCH
    for path in sorted(sizes, key=sizes.__getitem__, reverse=True):
        if filled >= _BYTES_PER_BATCH:
            batches.append([])
            filled = 0
        batches[-1].append(path)
        filled += sizes[path]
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
    """The parsers' versions are read from their folders' names: importing importlib.metadata is slow."""
    folders = {
        Path(spec.origin).parent.parent
        for spec in map(find_spec, ("lizard_ext", "tree_sitter"))
        if spec and spec.origin
    }
    names = [path.name for folder in folders for path in folder.iterdir()]
    return space_for(
        "metrics", *sorted(name for name in names if name.startswith(("lizard-", "tree_sitter")))
    )
