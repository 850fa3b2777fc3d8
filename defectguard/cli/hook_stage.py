"""Why pre-commit is running a hook. It says so only through the environment."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from defectguard.cli.advisory import STARTED_BY


class HookStage(NamedTuple):
    whole_tree: bool = False
    base: str | None = None  # None for the staged changes
    head: str = "HEAD"
    is_push: bool = False
    by_hand: bool = False  # `pre-commit run`, which means the whole tree if nothing is staged


def hook_stage(environment: Mapping[str, str]) -> HookStage:
    is_push = "PRE_COMMIT_REMOTE_NAME" in environment
    base, head = environment.get("PRE_COMMIT_FROM_REF"), environment.get("PRE_COMMIT_TO_REF")
    if base and head:
        return HookStage(base=base, head=head, is_push=is_push)
    if is_push:
        return HookStage(whole_tree=True)  # the push starts at the root commit
    if "GIT_INDEX_FILE" in environment:  # which `git commit` always sets
        return HookStage()
    return HookStage(whole_tree=_asked_for_all_files(), by_hand=True)


def _asked_for_all_files() -> bool:
    """Only pre-commit's own command line shows this, and only Linux lets it be read so simply."""
    with suppress(OSError):
        words = Path(f"/proc/{STARTED_BY}/cmdline").read_text(errors="replace").split("\0")
        return any(map(means_all_files, words))
    return False


def means_all_files(word: str) -> bool:
    """argparse takes any start of a long option, and short options run together."""
    return (word.startswith("--a") and "--all-files".startswith(word)) or bool(re.match(r"-v*a", word))
