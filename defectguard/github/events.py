"""From the event that started the job to the commit that its change is compared with."""

from dataclasses import dataclass

from defectguard.errors import DefectGuardError
from defectguard.github.job import Event, Job, PullRequest
from defectguard.github.origin import Origin
from defectguard.repo.git.command import GitError
from defectguard.repo.git.repository import Repository


class NoBaseError(DefectGuardError):
    """There is a change to judge, but what it started from is out of reach."""


@dataclass(frozen=True)
class Comparison:
    base: str
    # The tip of a pull request whose trial merge is checked out. Reviewers see the tip's line numbers.
    shown: str | None = None
    notice: str | None = None


def find_comparison(job: Job, repository: Repository, origin: Origin) -> Comparison | None:
    """None if the event brings no change, as a schedule or a repository's first push does not."""
    try:
        comparison = _of_event(job, repository, origin)
    except GitError as error:
        raise NoBaseError(f"the commit to compare with could not be fetched ({error})") from error
    if comparison and not _fork_point(repository, comparison.base):
        raise NoBaseError(f"the checkout has no history in common with {comparison.base[:7]}")
    return comparison


def _of_event(job: Job, repository: Repository, origin: Origin) -> Comparison | None:
    event = job.event
    if job.inputs.base:
        pull = event.pull_request
        shown = pull.head.sha if pull and _is_trial_merge(pull, repository) else None
        return Comparison(origin.commit_named(job.inputs.base), shown)
    if event.pull_request:
        return _of_pull_request(event.pull_request, repository, origin)
    if event.merge_group:
        return Comparison(origin.commit_with_id(event.merge_group.base_sha))
    if job.event_name == "push" and not event.deleted:
        return _of_push(event, repository, origin)
    return None


def _of_pull_request(pull: PullRequest, repository: Repository, origin: Origin) -> Comparison:
    if _is_trial_merge(pull, repository):
        # The payload's base can be older than the merge's, and would add other people's commits.
        return Comparison(origin.commit_named("HEAD^1"), shown=pull.head.sha)
    base = origin.commit_with_id(pull.base.sha)
    if not _is_ancestor(repository, pull.head.sha, "HEAD"):
        raise NoBaseError("the checkout lacks the pull request's commits; run on the pull_request event")
    return Comparison(base)


def _is_trial_merge(pull: PullRequest, repository: Repository) -> bool:
    return repository.commit_named("HEAD^2") == pull.head.sha


def _of_push(event: Event, repository: Repository, origin: Origin) -> Comparison | None:
    before = event.before if event.before and event.before.strip("0") else None
    default = event.repository.default_branch
    if default and event.ref != f"refs/heads/{default}":
        trunk = origin.commit_named(default)
        # After a rebase or a merge, the commits since `before` include the default branch's own.
        if before is None or event.forced or _brings_in(repository, trunk, origin.commit_with_id(before)):
            is_whole = repository.git.answer("rev-parse", "--is-shallow-repository") == "false"
            is_unrelated = is_whole and not _fork_point(repository, trunk)
            return None if is_unrelated else Comparison(trunk)
    if before is None:
        return None
    try:
        return Comparison(origin.commit_with_id(before))
    except GitError:
        if not event.forced or not (parent := repository.commit_named("HEAD^")):
            raise
        return Comparison(
            parent, notice="The force push's old tip is gone, so only its last commit is judged."
        )


def _brings_in(repository: Repository, trunk: str, before: str) -> bool:
    fork = _fork_point(repository, trunk)
    return fork is not None and not _is_ancestor(repository, fork, before)


def _fork_point(repository: Repository, commit: str) -> str | None:
    return repository.git.answer("merge-base", commit, "HEAD")


def _is_ancestor(repository: Repository, older: str, newer: str) -> bool:
    return repository.git.answer("merge-base", "--is-ancestor", older, newer) is not None
