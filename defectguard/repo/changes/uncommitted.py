"""What differs between the last commit and the files on disk, as one more commit."""

from collections import Counter
from collections.abc import Mapping

from defectguard.repo.changes.hunks import FileDiff, diff_contents, summarise, text_lines
from defectguard.repo.changes.patches import Commit, pack
from defectguard.repo.git.repository import Objects
from defectguard.repo.trees import CommitTree, Tree

UNCOMMITTED = "uncommitted"
_LIKE_A_RENAME = 0.5  # git's own threshold


def uncommitted_work(
    objects: Objects, head: CommitTree, tree: Tree, blobs: Mapping[str, str], time: int
) -> Commit:
    """`blobs` names the content of each scanned file. The work is dated like the last commit."""
    changed = [path for path, blob in blobs.items() if head.blob_ids.get(path) != blob]
    created = [path for path in changed if path not in head.blob_ids]
    gone = _deleted_sources(objects, head, tree, blobs) if changed else []
    new = dict(zip(changed, tree.read(changed), strict=True))
    old = dict(zip([*changed, *gone], head.read([*changed, *gone]), strict=True))
    origins = _renames(
        {path: old[path] or b"" for path in gone}, {path: new[path] or b"" for path in created}
    )
    diffs = []
    for path in [*changed, *sorted(set(gone) - set(origins.values()))]:
        origin = origins.get(path, path)
        hunks = diff_contents(old[origin] or b"", new.get(path) or b"")
        diffs.append(FileDiff(origin, head.blob_ids.get(origin, ""), path, blobs.get(path, ""), hunks))
    changes, patch = summarise(diffs)
    return Commit(
        id=UNCOMMITTED,
        time=time,
        author="",
        subject="",
        trailers="",
        is_merge=False,
        complete=True,
        fix_evidence=None,
        housekeeping=None,
        tests_changed=False,
        product_files=sum(bool(change.added or change.deleted) for change in changes),
        changes=changes,
        packed_patch=pack(patch),
    )


def _deleted_sources(objects: Objects, head: CommitTree, tree: Tree, blobs: Mapping[str, str]) -> list[str]:
    return [
        path for path in head.paths if path not in blobs and objects.is_source(path) and not tree.holds(path)
    ]


def _renames(gone: Mapping[str, bytes], created: Mapping[str, bytes]) -> dict[str, str]:
    """For each new file, the deleted one that most of its lines came from."""
    if not gone:
        return {}
    holders: dict[bytes, list[str]] = {}
    sizes = {}
    for path, content in gone.items():
        lines = set(text_lines(content))
        sizes[path] = len(lines)
        for line in lines:
            holders.setdefault(line, []).append(path)
    pairs = []
    for path, content in created.items():
        lines = set(text_lines(content))
        # Lines that many files hold (braces, licences) say nothing, and would make this quadratic.
        common = sum(len(holders.get(line, ())) > 20 for line in lines)
        shared = Counter(
            old for line in lines if len(holders.get(line, ())) <= 20 for old in holders.get(line, ())
        )
        pairs += [
            ((count + common) / max(len(lines), sizes[old]), path, old) for old, count in shared.items()
        ]
    origins: dict[str, str] = {}
    taken = set()
    for likeness, path, old in sorted(pairs, reverse=True):
        if likeness >= _LIKE_A_RENAME and path not in origins and old not in taken:
            origins[path] = old
            taken.add(old)
    return origins
