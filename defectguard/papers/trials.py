"""Fits methods on all cores. A trial holds no label of its target, so no method can see one."""

import time
from collections.abc import Callable, Sequence
from copy import copy
from typing import NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

from defectguard.papers.catalogue import build
from defectguard.papers.measures import measure, sum_up
from defectguard.papers.projects import Pair, Project
from defectguard.papers.protocol import BY_SIZE, WITHOUT_SOURCE, Protocol
from defectguard.papers.results import Measures, PairResult
from defectguard.parallel import map_batches
from defectguard.transfer.base import Array, Labels, Method, log_scale
from defectguard.transfer.classifiers import vote

_THREADS = ThreadpoolController()


class Variant(NamedTuple):
    method: str
    changes: tuple[tuple[str, float], ...] = ()


class Trial(NamedTuple):
    method: Method
    inputs: list[tuple[Array, Labels, Array]]  # the arguments of `fit`, for each source


class _Job(NamedTuple):
    variant: Variant
    pair: Pair
    seed: int


def run_variants(
    variants: Sequence[Variant], pairs: Sequence[Pair], protocol: Protocol, report: Callable[[int, int], None]
) -> dict[Variant, list[PairResult]]:
    """Each variant's result on each pair. Work that would only repeat itself is done once."""
    wanted = {(variant, pair): _jobs(variant, pair, protocol) for pair in pairs for variant in variants}
    jobs = list(dict.fromkeys(job for repeats in wanted.values() for job in repeats))
    outcomes = map_batches(fit, (_trial(job, protocol) for job in jobs), len(jobs))
    done: dict[_Job, tuple[Measures, float]] = {}
    for job, (scores, seconds) in zip(jobs, outcomes, strict=True):
        done[job] = measure(scores, job.pair.target.defective), seconds
        report(len(done), len(jobs))

    def result(variant: Variant, pair: Pair) -> PairResult:
        runs, seconds = zip(*(done[job] for job in wanted[variant, pair]), strict=True)
        dataset, source, target = pair.names
        return PairResult(
            dataset,
            source,
            target,
            variant.method,
            float(np.mean(seconds)),
            Measures(**sum_up(runs, np.std)) if protocol.repeats > 1 else None,
            **sum_up(runs),
        )

    return {variant: [result(variant, pair) for pair in pairs] for variant in variants}


def fit(trial: Trial) -> tuple[Array, float]:
    """The target's scores, with one vote for each source, and the processor time that they took."""
    with _THREADS.limit(limits=1):
        start = time.process_time()
        margins = [_tie_copies(copy(trial.method).fit(*each).scores_, each[2]) for each in trial.inputs]
        return vote(*margins) if len(margins) > 1 else margins[0], time.process_time() - start


def _tie_copies(scores: Array, rows: Array) -> Array:
    """Identical rows get one score. Otherwise their position, or rounding, could tell them apart."""
    _, first, kinds = np.unique(rows, axis=0, return_index=True, return_inverse=True)
    return scores[first[kinds.ravel()]]


def _jobs(variant: Variant, pair: Pair, protocol: Protocol) -> list[_Job]:
    if variant.method in WITHOUT_SOURCE:
        pair = Pair((), pair.target)
    # A method's repr lists its parameters, so it changes with the seed only if the method uses one.
    seeded = len({repr(build(variant.method, protocol, seed)) for seed in (0, 1)}) > 1
    return [_Job(variant, pair, protocol.seed + step) for step in range(protocol.repeats if seeded else 1)]


def _trial(job: _Job, protocol: Protocol) -> Trial:
    name, target = job.variant.method, job.pair.target
    method = build(name, protocol, job.seed, **dict(job.variant.changes))
    log = protocol.takes_log(name)
    if name in WITHOUT_SOURCE:
        columns = [target.size_column] if name in BY_SIZE and target.size_column else target.columns
        rows = _metrics(target, columns, log)
        return Trial(method, [(rows[:0], np.zeros(0, dtype=bool), rows)])
    return Trial(method, [fit_arguments(source, target, log) for source in job.pair.sources])


def fit_arguments(source: Project, target: Project, log: bool) -> tuple[Array, Labels, Array]:
    columns = source.shared_with(target)
    return _metrics(source, columns, log), source.defective, _metrics(target, columns, log)


def _metrics(project: Project, columns: Sequence[str], log: bool) -> Array:
    return log_scale(project.select(columns)) if log else project.select(columns)
