"""Fetching what a checkout lacks. The only git commands that may reach the network are here."""

import os
from base64 import b64encode
from collections.abc import Mapping

from defectguard.repo.git.command import Git, GitError
from defectguard.repo.git.repository import Repository

_TRANSPORT_VARIABLES = ("GIT_SSL_", "GIT_SSH", "GIT_PROXY_", "GIT_HTTP_")
_STALLED_SECONDS = 120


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

    def __init__(self, repository: Repository, server_url: str, token: str | None) -> None:
        self._repository = repository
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
            "GIT_TERMINAL_PROMPT": "0",
            "GCM_INTERACTIVE": "never",
        }
        self._git = Git(local.folder, with_git_settings({**local.environment, **online}, settings))

    def fetch_history(self, commit: str) -> None:
        """Everything behind `commit`, if the checkout is shallow or lacks old file contents."""
        options = ["--unshallow"] if self._repository.shallow_commits else []
        if self._git.answer("config", "--type=bool", "remote.origin.promisor") == "true":
            options.append("--refetch")
        if options:
            self._fetch(commit, *options)

    def commit_named(self, name: str) -> str:
        """A commit, branch or tag: from the checkout if it is there, or else fetched."""
        local = self._repository.commit_named
        if found := local(f"refs/remotes/origin/{name}") or local(name):
            return found
        self._fetch(name.removeprefix("origin/"))
        if found := local("FETCH_HEAD"):
            return found
        raise GitError(f"{name} is not a commit")

    def _fetch(self, name: str, *options: str) -> None:
        # By id or name alone: the ref that was checked out may have moved or gone since.
        only_objects = "--no-tags --refmap= --no-recurse-submodules --no-auto-gc --no-filter"
        self._git.run("fetch", "--quiet", *only_objects.split(), *options, "--", "origin", name)
