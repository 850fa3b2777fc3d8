"""Renames that git does not see, because the same change puts another file at the old path."""

from collections.abc import Iterable

from defectguard.repo.changes.hunks import FileHunks, diff_contents
from defectguard.repo.git.repository import Objects

_LEAST_LINES = 8  # different ones; fewer are shared by chance
_LEAST_SHARE = 0.8  # of either file's lines; with less, a part was split off
_MOST_FILES = 100  # as each new file is compared with each edited one


def with_hidden_renames(objects: Objects, files: list[FileHunks]) -> list[FileHunks]:
    """Where a new file is what an edited one used to be, that was renamed, and the edited one is new."""
    created = [file for file in files if not file.old_blob]
    if not created or len(files) > _MOST_FILES:
        return files
    edited = (file for file in files if file.old_blob and file.blob)
    emptied = [file for file in edited if sum(len(hunk.removed) for hunk in file.hunks) >= _LEAST_LINES]
    if not emptied:
        return files
    arrived = {file.path: _telling(line for hunk in file.hunks for line in hunk.added) for file in created}
    renames: dict[str, FileHunks] = {}
    reusers: dict[str, FileHunks] = {}
    for file in emptied:
        left = _telling(line for hunk in file.hunks for line in hunk.removed)
        heir = max(created, key=lambda each: len(left & arrived[each.path]))
        moved = len(left & arrived[heir.path])
        if heir.path in renames or moved < max(_LEAST_LINES, _LEAST_SHARE * len(arrived[heir.path])):
            continue
        old, new, inherited = (
            each or b"" for each in objects.contents([file.old_blob, file.blob, heir.blob])
        )
        had = _telling(line for hunk in diff_contents(file.path, old, b"") for line in hunk.removed)
        if moved >= _LEAST_SHARE * len(had):
            hunks = diff_contents(heir.path, old, inherited)
            renames[heir.path] = FileHunks(file.old_path, file.old_blob, heir.path, heir.blob, hunks)
            reusers[file.path] = FileHunks(
                file.path, "", file.path, file.blob, diff_contents(file.path, b"", new)
            )
    # A path is left before it is taken again.
    return [*renames.values(), *(reusers.get(file.path, file) for file in files if file.path not in renames)]


def _telling(lines: Iterable[bytes]) -> set[bytes]:
    return {line for line in lines if len(line) > 3}
