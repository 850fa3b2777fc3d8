"""Batches of work on all cores."""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from itertools import islice
from typing import TypeVar

from defectguard.errors import DefectGuardError

Batch = TypeVar("Batch")
Result = TypeVar("Result")

_BATCHES_AHEAD = 16  # of each worker
_SAFE_PATH = "PYTHONSAFEPATH"
_ENVIRONMENT_LOCK = threading.Lock()


def most_workers() -> int:
    return min(len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1, 32)


def map_batches(work: Callable[[Batch], Result], batches: Iterable[Batch], count: int) -> Iterator[Result]:
    """Results in order. `batches` is consumed a little ahead of the workers, which bounds memory."""
    with start_batches(work, batches, count) as results:
        yield from results


@contextmanager
def start_batches(
    work: Callable[[Batch], Result], batches: Iterable[Batch], count: int
) -> Iterator[Iterator[Result]]:
    """The same, but the workers begin at once, so the caller can do other things before it takes results."""
    workers = min(count, most_workers())
    # Forked workers start with everything imported, but also with the locks that other threads hold.
    forks = sys.platform == "linux" and threading.active_count() == 1
    spawns_safely = sys.flags.safe_path or not sys.flags.ignore_environment
    if workers <= 1 or not (forks or spawns_safely):
        yield map(work, batches)
        return

    import multiprocessing
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

    starting = nullcontext if forks else _without_current_folder
    context = multiprocessing.get_context("fork" if forks else "spawn")
    try:
        with starting():
            pool = ProcessPoolExecutor(workers, context, _begin)
    except (OSError, NotImplementedError):  # its locks need shared memory, which some containers lack
        yield map(work, batches)
        return

    def submit(batch: Batch) -> Future[Result]:
        with starting():
            return pool.submit(work, batch)

    def results(pending: deque[Future[Result]]) -> Iterator[Result]:
        while pending:
            pending.extend(islice(unsent, 1))
            yield pending.popleft().result()

    unsent = map(submit, batches)
    try:
        yield results(deque(islice(unsent, _BATCHES_AHEAD * workers)))
    except BrokenExecutor as error:
        raise DefectGuardError(
            "a worker process died, perhaps for lack of memory; run again to go on from what is cached"
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _without_current_folder() -> Iterator[None]:
    """Spawning runs `python -c`, which would import a scanned project's own signal.py or random.py."""
    with _ENVIRONMENT_LOCK:
        before = os.environ.get(_SAFE_PATH)
        os.environ[_SAFE_PATH] = "1"
        try:
            yield
        finally:
            if before is None:
                del os.environ[_SAFE_PATH]
            else:
                os.environ[_SAFE_PATH] = before


def _begin() -> None:
    import signal

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """Editors kill their servers, and a worker would wait for its next batch for ever."""
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
