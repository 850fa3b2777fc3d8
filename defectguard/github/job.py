"""What the runner tells the Action: its inputs, and the event that started the job."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, cast

import msgspec
from msgspec import Meta, Struct

from defectguard.api.results import Level
from defectguard.errors import DefectGuardError
from defectguard.risk.levels import LEVELS

CommitId = Annotated[str, Meta(pattern=r"\A[0-9a-f]{40}([0-9a-f]{24})?\Z")]


class Tip(Struct, frozen=True):
    sha: CommitId


class PullRequest(Struct, frozen=True):
    number: int
    base: Tip
    head: Tip


class MergeGroup(Struct, frozen=True):
    base_sha: CommitId


class HostedRepository(Struct, frozen=True):
    default_branch: str | None = None


class Event(Struct, frozen=True):
    """The parts of a webhook payload that say what changed."""

    pull_request: PullRequest | None = None
    merge_group: MergeGroup | None = None
    repository: HostedRepository = HostedRepository()
    ref: str | None = None
    before: CommitId | None = None
    forced: bool = False
    deleted: bool = False


@dataclass(frozen=True)
class Inputs:
    """Those of action.yml, which passes them as INPUT_* variables."""

    path: Path
    paths: tuple[str, ...]  # from the checkout's root
    owners: tuple[str, ...]
    base: str | None
    method: str | None
    source: str | None
    coverage: tuple[str, ...]
    fail_on: Level | None
    sarif_file: Path | None
    comment: bool
    token: str | None = field(repr=False)


@dataclass(frozen=True)
class Job:
    inputs: Inputs
    event_name: str
    event: Event
    repository: str  # owner/name
    server_url: str
    api_url: str
    temporary_folder: Path
    output_file: Path
    summary_file: Path


def read_job() -> Job:
    return Job(
        inputs=_read_inputs(),
        event_name=_from_runner("GITHUB_EVENT_NAME"),
        event=_read_event(Path(_from_runner("GITHUB_EVENT_PATH"))),
        repository=_from_runner("GITHUB_REPOSITORY"),
        server_url=_from_runner("GITHUB_SERVER_URL").rstrip("/"),
        api_url=_from_runner("GITHUB_API_URL").rstrip("/"),
        temporary_folder=Path(_from_runner("RUNNER_TEMP")),
        output_file=Path(_from_runner("GITHUB_OUTPUT")),
        summary_file=Path(_from_runner("GITHUB_STEP_SUMMARY")),
    )


def _read_inputs() -> Inputs:
    gate = _choice("fail-on", ("never", *LEVELS))
    sarif_file = _input("sarif-file")
    return Inputs(
        path=Path(_input("path") or "."),
        paths=_lines("paths"),
        owners=tuple((_input("owner") or "").split()),
        base=_input("base"),
        method=_input("method"),
        source=_input("source"),
        coverage=_lines("coverage"),
        fail_on=None if gate == "never" else cast(Level, gate),
        sarif_file=Path(sarif_file) if sarif_file else None,
        comment=_choice("comment", ("false", "true")) == "true",
        token=_input("token"),
    )


def _input(name: str) -> str | None:
    return os.environ.get(f"INPUT_{name.upper().replace('-', '_')}", "").strip() or None


def _lines(name: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, (_input(name) or "").splitlines())))


def _choice(name: str, choices: tuple[str, ...]) -> str:
    """The first choice is the default."""
    given = _input(name) or choices[0]
    if given.lower() not in choices:
        raise DefectGuardError(f"the input {name} must be one of {', '.join(choices)}, not {given!r}")
    return given.lower()


def _from_runner(name: str) -> str:
    if not (value := os.environ.get(name)):
        raise DefectGuardError(f"{name} is not set; outside GitHub Actions, use `defectguard check`")
    return value


def _read_event(file: Path) -> Event:
    try:
        return msgspec.json.decode(file.read_bytes(), type=Event)
    except (OSError, msgspec.DecodeError) as error:
        raise DefectGuardError(f"cannot read the event in {file}: {error}") from error
