"""The hook without `--fail-on` only advises. Nothing that goes wrong in it may stop a commit or a push."""

import os
import sys
from collections.abc import Callable, Sequence

from defectguard.cli.streams import tell

STARTED_BY = os.getppid()  # read before any fork


def is_advisory_hook(words: Sequence[str]) -> bool:
    """Read from the bare words, since a mistake in the other options must not block either."""
    if list(words[:1]) != ["hook"]:
        return False
    level = "never"
    for word, following in zip(words, [*words[1:], ""], strict=True):
        if word == "--fail-on":
            level = following
        elif word.startswith("--fail-on="):
            level = word.partition("=")[2]
    return level.lower() == "never"


def status_apart(run: Callable[[], int]) -> int:
    """Runs in a child process where there is `fork`, to outlive a crash in a parser or a kill for memory."""
    if sys.platform == "win32":
        return run()
    try:
        child = os.fork()
    except OSError:
        return run()
    if not child:
        os._exit(run())  # all that it wrote is flushed, and tearing Python down would only delay the commit
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if status < 0:
        tell(f"error: defectguard was ended by signal {-status}")
    return status
