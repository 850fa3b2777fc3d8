"""Fetching what a checkout lacks. The only git commands that may reach the network are here."""

import os
import re
from base64 import b64encode
from collections.abc import Callable, Mapping

from defectguard.repo.git.command import Git, GitError, lines_of
from defectguard.repo.git.repository import Repository

_TRANSPORT_VARIABLES = ("GIT_SSL_", "GIT_SSH", "GIT_PROXY_", "GIT_HTTP_")
_STALLED_SECONDS = 120
_FETCH = ("fetch", "--quiet", "--no-tags", "--refmap=", "--no-recurse-submodules", "--no-auto-gc")
_OBJECTS_IN_A_FETCH = 50_000  # as in `git backfill`
_COMMIT_ID = re.compile("[0-9a-f]{40}|[0-9a-f]{64}")
_REVISION = re.compile(r"(?P<remote>(?:refs/)?(?:remotes/)?origin/)?(?P<name>[^~^]*)(?P<steps>.*)", re.DOTALL)
_UNKNOWN_NAME = ("couldn't find remote ref", "invalid refspec")


def with_git_settings(environment: Mapping[str, str], settings: Mapping[str, str]) -> dict[str, str]:
    """Settings passed this way show in no process list and stay in no file."""
    extended = dict(environment)
    for index, (key, value) in enumerate(settings.items(), int(environment.get("GIT_CONFIG_COUNT") or 0)):
        extended[f"GIT_CONFIG_KEY_{index}"] = key
        extended[f"GIT_CONFIG_VALUE_{index}"] = value
        extended["GIT_CONFIG_COUNT"] = str(index + 1)
    return extended


class Origin:
    """The remote that actions/checkout set up. Fetching from it adds objects, and no branch or tag."""

    def __init__(
        self, repository: Repository, server_url: str, token: str | None, warn: Callable[[str], None]
    ) -> None:
        self._repository, self._warn = repository, warn
        local = repository.git
        settings = {"http.lowSpeedLimit": "1", "http.lowSpeedTime": str(_STALLED_SECONDS)}
        # checkout usually leaves its own credentials behind, and git would send both headers.
        headers = local.answer("config", "--get-urlmatch", "http.extraheader", f"{server_url}/") or ""
        if token and "authorization:" not in headers.lower():
            credentials = b64encode(f"x-access-token:{token}".encode()).decode()
            settings[f"http.{server_url}/.extraheader"] = f"AUTHORIZATION: basic {credentials}"
        online = {name: value for name, value in os.environ.items() if name.startswith(_TRANSPORT_VARIABLES)}
        online |= {
            "GIT_ALLOW_PROTOCOL": "https:http:ssh:file",
            "GIT_NO_LAZY_FETCH": "0",  # what arrives may be a delta of something that a filter left out
            "GIT_TERMINAL_PROMPT": "0",
            "GCM_INTERACTIVE": "never",
        }
        self._git = Git(local.folder, with_git_settings({**local.environment, **online}, settings))

    def fetch_history(self, commit: str) -> None:
        """Everything behind `commit`, if the checkout is shallow or lacks old file contents."""
        if self._repository.shallow_commits:
            self._fetch(commit, "--unshallow")
        if self._git.answer("config", "--type=bool", "remote.origin.promisor") == "true":
            self._fetch_left_out(commit)

    def commit_with_id(self, commit: str) -> str:
        """From the checkout if it is there, or else fetched."""
        return self._repository.commit_named(commit) or self._fetched(commit)

    def commit_named(self, revision: str) -> str:
        """A branch or tag is asked of origin, since a reused workspace has them as an old job left them."""
        parts = _REVISION.fullmatch(revision)
        assert parts
        name, steps = parts["name"], parts["steps"]
        if _COMMIT_ID.fullmatch(name):
            return self._local(self.commit_with_id(name) + steps)
        if name in ("", "@", "HEAD", "FETCH_HEAD", "ORIG_HEAD") and not parts["remote"]:
            return self._local(revision)
        try:
            tip = self._fetched(name)
        except GitError as error:
            return self._as_checked_out(revision, error)
        return self._local(tip + steps)

    def _as_checked_out(self, revision: str, error: GitError) -> str:
        local = self._repository.commit_named
        if any(words in str(error) for words in _UNKNOWN_NAME):
            found = local(revision)  # a short id, or a name that an earlier step made
        elif found := local(f"refs/remotes/origin/{revision}") or local(revision):
            self._warn(f"{revision} could not be fetched, and the checkout's copy may be old ({error}).")
        if not found:
            raise error
        return found

    def _local(self, revision: str) -> str:
        if found := self._repository.commit_named(revision):
            return found
        raise GitError(f"{revision} is not a commit")

    def _fetched(self, name: str) -> str:
        self._fetch(name)
        if found := self._repository.commit_named("FETCH_HEAD"):
            return found
        raise GitError(f"{name} is not a commit")

    def _fetch(self, name: str, *options: str) -> None:
        # By id or name alone: the ref that was checked out may have moved or gone since.
        self._git.run(*_FETCH, "--no-filter", *options, "--", "origin", name)

    def _fetch_left_out(self, commit: str) -> None:
        """By id, as git itself does. `--refetch` needs git 2.36, and downloads everything on every run."""
        by_id = ("-c", "fetch.negotiationAlgorithm=noop", *_FETCH, "--filter=blob:none", "--stdin", "origin")
        for _ in ("trees", "the contents that they name"):
            listed = self._repository.git.run("rev-list", "--objects", "--quiet", "--missing=print", commit)
            missing = listed.decode().replace("?", "").split()
            if not missing:
                return
            for start in range(0, len(missing), _OBJECTS_IN_A_FETCH):
                self._git.run(*by_id, stdin=lines_of(missing[start : start + _OBJECTS_IN_A_FETCH]))
