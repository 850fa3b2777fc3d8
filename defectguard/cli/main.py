"""The entry point, and the one place where errors become messages and exit codes."""

import atexit
import errno
import gc
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

from defectguard import __version__
from defectguard.cli.advisory import is_advisory_hook, status_apart
from defectguard.cli.streams import tell
from defectguard.errors import DefectGuardError

AGENT_HOOK_FAILED = 1  # an agent takes 2 for an order to go on, which would loop for as long as a fault lasts
BAD_INPUT = 2
BUG = 3
INTERRUPTED = 130
_SHORTAGES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EAGAIN)


def run() -> NoReturn:
    """The program. Once all else has had its turn at exit, it skips freeing each object."""
    statuses: list[int] = []
    atexit.register(_leave, statuses)  # the first to register is the last to run
    statuses.append(main())
    sys.exit(statuses[0])


def _leave(statuses: Sequence[int]) -> None:
    with suppress(OSError, ValueError):
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
    if statuses:
        os._exit(statuses[0])


def main(arguments: Sequence[str] | None = None) -> int:
    # Our matrices are small and our workers are processes, so BLAS threads would only cost their start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Collecting garbage while modules load is a tenth of a short run.
    gc.set_threshold(200_000)
    words = list(sys.argv[1:] if arguments is None else arguments)
    if words[:1] == ["agent-hook"]:
        return AGENT_HOOK_FAILED if _status(arguments) else 0
    if not is_advisory_hook(words):
        return _status(arguments)
    try:
        # A caller that passes arguments keeps its own process.
        status = status_apart(lambda: _status(None)) if arguments is None else _status(arguments)
    except KeyboardInterrupt:
        return INTERRUPTED
    if status == INTERRUPTED:
        return status
    if status:
        tell("note: this change was not judged; the hook only advises, so it passes")
    return 0


def _status(arguments: Sequence[str] | None) -> int:
    try:
        return _run(arguments)
    except DefectGuardError as error:
        tell(f"error: {error}")
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except MemoryError:
        tell("error: out of memory; run again to go on from what is cached")
        return BAD_INPUT
    except Exception as error:
        if isinstance(error, OSError) and error.errno in _SHORTAGES:
            tell(
                f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error.strerror}"
            )
            return BAD_INPUT
        _report_bug(error)
        return BUG


def _run(arguments: Sequence[str] | None) -> int:
    # Imported inside the boundary, so that an early Ctrl-C is as quiet as a late one.
    import typer

    from defectguard.cli.app import make_app

    first_word = next(iter(sys.argv[1:] if arguments is None else arguments), "")
    command = typer.main.get_command(make_app(first_word))
    try:
        return command.main(arguments, prog_name="defectguard", standalone_mode=False) or 0
    except typer.TyperException as error:
        context = getattr(error, "ctx", None)
        usage = f"{context.command_path if context else 'defectguard'} --help"
        raise DefectGuardError(f"{error.format_message()} (see `{usage}`)") from error


def _report_bug(error: Exception) -> None:
    import traceback

    for line in "".join(traceback.format_exception(error)).splitlines():
        tell(line)
    tell(
        f"error: this is a bug in defectguard {__version__} (Python {sys.version.split()[0]}, "
        f"{sys.platform}); please report it with the lines above"
    )
