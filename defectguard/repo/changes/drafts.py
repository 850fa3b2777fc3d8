"""A pending change as commits in a scratch repository, so that it is diffed exactly as history is."""

from collections.abc import Iterator, Mapping, Sequence

from defectguard.cache.store import Store
from defectguard.repo.changes.committed import read_commits
from defectguard.repo.changes.patches import Commit
from defectguard.repo.changes.pending import Versions
from defectguard.repo.git.repository import Repository

_QUICK = ("-c", "core.compression=0", "-c", "fastimport.unpackLimit=0", "-c", "core.fsync=none")
_ANY_NAME = ("-c", "core.protectNTFS=false", "-c", "core.protectHFS=false")


def draft_commits(
    repository: Repository, suffixes: Sequence[str], sides: Sequence[Mapping[str, Versions]]
) -> list[Commit]:
    """One commit for each side. Its parent holds the old versions of the changed files and nothing else."""
    stream = b"".join(part for mark, side in enumerate(sides, 1) for part in _two_commits(mark, side))
    with repository.objects(suffixes, borrowed=False) as scratch:
        ids = scratch.git.run(*_QUICK, *_ANY_NAME, "fast-import", "--quiet", stdin=stream).decode().split()
        return read_commits(scratch, ids, Store(None), lambda done, total: None)


def _two_commits(mark: int, side: Mapping[str, Versions]) -> Iterator[bytes]:
    for age in range(2):
        yield b"commit refs/heads/side%d\nmark :%d\ncommitter <> %d +0000\ndata 0\ndeleteall\n" % (
            mark,
            mark,
            mark,
        )
        for path, versions in side.items():
            if (content := versions[age]) is not None:
                quoted = path.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").encode()
                yield from (b'M 100644 inline "%s"\ndata %d\n' % (quoted, len(content)), content, b"\n")
    yield b"\nget-mark :%d\n" % mark
