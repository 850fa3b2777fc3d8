"""What files held in the recent ancestors of a commit, even if they were deleted since."""

from collections.abc import Collection, Iterator
from itertools import islice

from defectguard.repo.git.command import GitError, path_text
from defectguard.repo.git.repository import Objects

RECENT_COMMITS = 1_000
MOST_VERSIONS = 50  # of one file
_MOST_NAMED_PATHS = 50  # a command line has a limit; past this, git lists every changed file


def earlier_versions(objects: Objects, commit: str, paths: Collection[str]) -> Iterator[tuple[str, bytes]]:
    """Each path with each content that a commit replaced or deleted, as far as this clone has them."""
    try:
        blobs = _replaced_blobs(objects, commit, paths)
    except GitError:  # a clone without old trees
        return
    for path, some in blobs.items():
        yield from ((path, content) for content in objects.contents(some) if content)


def _replaced_blobs(objects: Objects, commit: str, paths: Collection[str]) -> dict[str, list[str]]:
    commits = objects.git.run("rev-list", f"--max-count={RECENT_COMMITS}", commit)
    options = ("--stdin", "-r", "-z", "--raw", "--no-commit-id", "--no-abbrev", "--diff-filter=MD")
    named = paths if len(paths) <= _MOST_NAMED_PATHS else ()
    listing = objects.git.run("--literal-pathspecs", "diff-tree", *options, "--", *named, stdin=commits)
    blobs: dict[str, dict[str, None]] = {path: {} for path in paths}
    fields = iter(listing.split(b"\0"))
    for about, name in zip(fields, fields, strict=False):
        if (path := path_text(name)) in blobs:
            blobs[path][about.split()[2].decode()] = None
    return {path: list(islice(some, MOST_VERSIONS)) for path, some in blobs.items()}
