"""From the revisions that users name to commits."""

from collections.abc import Sequence

from defectguard.errors import DefectGuardError
from defectguard.repo.git.repository import Repository

_FETCH_ADVICE = "; this clone is shallow: run `git fetch --unshallow`, or check out with `fetch-depth: 0`"


class UnrelatedHistoryError(DefectGuardError):
    """Two commits have no ancestor in common."""


def resolve(repository: Repository, revision: str) -> str:
    if commit := repository.commit_named(revision):
        return commit
    if repository.is_unborn():
        raise DefectGuardError(f"{repository.root} has no commits yet")
    remote = f"origin/{revision}"
    advice = f"; did you mean {remote}?" if repository.commit_named(remote) else _advice(repository)
    raise DefectGuardError(f"{revision!r} is not a commit, branch or tag of this repository{advice}")


def default_branch(repository: Repository) -> str | None:
    """The one that origin names, or else one with a usual name."""
    named = repository.git.answer("symbolic-ref", "--short", "-q", "refs/remotes/origin/HEAD")
    usual = ("origin/main", "origin/master", "main", "master")
    return next((name for name in (named, *usual) if name and repository.commit_named(name)), None)


def merge_base(repository: Repository, base: str, tip: str) -> str:
    if found := repository.git.answer("merge-base", resolve(repository, base), tip):
        return found
    message = f"{base} has no commit in common with {tip[:7]}"
    if repository.shallow_commits:  # the common commit may only be missing
        raise DefectGuardError(message + _FETCH_ADVICE)
    raise UnrelatedHistoryError(message)


def first_parent(repository: Repository, commit: str) -> str | None:
    if commit in repository.shallow_commits:
        raise DefectGuardError(f"the parent of {commit[:7]} is missing{_FETCH_ADVICE}")
    return repository.commit_named(f"{commit}^")


def unpushed_bases(repository: Repository, base: str, tip: str) -> list[str]:
    """The published commits that the unpublished ones build on, the nearest along first parents first."""
    rows = repository.git.run("rev-list", "--parents", tip, "--not", base, "--remotes").decode().splitlines()
    parents = {row.split()[0]: row.split()[1:] for row in rows}
    first = tip
    while parents.get(first):
        first = parents[first][0]
    edge = {parent for some in parents.values() for parent in some if parent not in parents}
    others = repository.git.run("merge-base", "--independent", *sorted(edge)).decode().split() if edge else []
    return list(dict.fromkeys([base if first in parents else first, *others]))


def range_arguments(repository: Repository, revisions: Sequence[str]) -> list[str]:
    """Revisions and ranges as ids, which need no branch names to be understood."""
    if repository.is_unborn() and not any(map(repository.commit_named, revisions)):
        raise DefectGuardError(f"{repository.root} has no commits yet")
    arguments = []
    for revision in revisions:
        answer = repository.git.answer("rev-parse", "--revs-only", "--end-of-options", revision, "--")
        words = [] if revision.startswith("-") else (answer or "").split()
        if not words or not all(repository.commit_named(word.removeprefix("^")) for word in words):
            raise DefectGuardError(
                f"{revision!r} is neither a revision nor a range (such as main..HEAD) of this repository"
                + _advice(repository)
            )
        arguments += words
    return arguments


def _advice(repository: Repository) -> str:
    return _FETCH_ADVICE if repository.shallow_commits else ""
