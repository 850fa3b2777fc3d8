"""Fitting the order in which to read a change's lines.

Labels come from git alone: the new lines of a change that a fix rewrote within 12 months. Lines are compared
only with others of their change, so a change whose year is not yet over can teach as well.
"""

import dataclasses
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from defectguard.api.check import Checker, open_checker
from defectguard.api.progress import Progress, stage
from defectguard.api.project import find_root, repository_of
from defectguard.datasets.line_model import LineModel
from defectguard.repo.git.revisions import resolve
from defectguard.risk.changes.added_lines import ChangedFile
from defectguard.risk.changes.line_signals import LINE_SIGNALS, line_signals
from defectguard.study.training.change_fit import TooFewChangesError
from defectguard.study.training.regression import PoissonSample, fit_slopes
from defectguard.study.training.replay import Replay, training_settings

READ_CHANGES = 2_000  # of each repository, the newest
MOST_EXAMPLES = 120
FEWEST_EXAMPLES = 50
POOLS = 5
ADDED_LINES = range(20, 1_501)  # a smaller change is read whole, and a larger one is an import
LARGEST_FIX = 60  # lines of one change; a fix that rewrites more points at none of them

Place = tuple[str, int]  # a path, and a line from 0


class FixedChange(NamedTuple):
    files: list[ChangedFile]
    fixes: list[set[Place]]
    commit: str


def fit_lines(
    repositories: Sequence[Path],
    *,
    cache_dir: str | None = None,
    cache: bool = True,
    progress: Progress | None = None,
) -> LineModel:
    samples = []
    for path in repositories:
        settings = training_settings(find_root(path), cache, cache_dir)
        advance = stage(progress, f"Following the lines of {path.name}")
        with open_checker(path, settings=settings) as checker:
            for done, change in enumerate(fixed_changes(checker), 1):
                samples.append(sample_of(change, str(path)))
                advance(done, MOST_EXAMPLES)
    return fit_samples([sample for sample in samples if sample])


def fit_samples(samples: Sequence[PoissonSample]) -> LineModel:
    if len(samples) < FEWEST_EXAMPLES:
        raise TooFewChangesError(
            f"too little history to learn a reading order: fixes rewrote lines of {len(samples):,} changes, "
            f"and {FEWEST_EXAMPLES} are needed"
        )
    weights = dict(zip(LINE_SIGNALS, fit_slopes(_pooled(samples)).tolist(), strict=True))
    return LineModel(len(samples), len({sample.group for sample in samples}), weights)


def _pooled(samples: Sequence[PoissonSample]) -> list[PoissonSample]:
    """Whole repositories in groups of like size. With a vote each, those with few changes would add noise."""
    sizes, pool_of = [0] * POOLS, {}
    for repository, size in Counter(sample.group for sample in samples).most_common():
        pool_of[repository] = smallest = sizes.index(min(sizes))
        sizes[smallest] += size
    return [dataclasses.replace(sample, group=str(pool_of[sample.group])) for sample in samples]


def sample_of(change: FixedChange, repository: str) -> PoissonSample | None:
    """A fix counts 1, split over its lines. None if the fixes touched only comments and imports."""
    lines = [line for file in change.files for line in file.logic]
    places = [(line.file.edit.path, line.number) for line in lines]
    fixes = np.array([sum(1 / len(fix) for fix in change.fixes if place in fix) for place in places], float)
    if not fixes.any():
        return None
    signals = np.array(list(line_signals(lines).values()), float).T
    return PoissonSample(repository, signals, fixes, np.ones(len(lines)))


def fixed_changes(checker: Checker) -> Iterator[FixedChange]:
    """The newest changes of which a later fix rewrote lines."""
    head = resolve(repository_of(checker.project), "HEAD")
    replay = Replay(checker, checker.scorer.archive.graph.time(head), head, READ_CHANGES)
    labelled = ((position, fixes) for position in replay.positions if (fixes := _fixes(replay, position)))
    for position, fixes in islice(labelled, MOST_EXAMPLES):
        change = replay.history.change(position)
        yield FixedChange(
            checker.changed_files(change.id, checker.scorer.history(change.base)), fixes, change.id
        )


def _fixes(replay: Replay, position: int) -> list[set[Place]]:
    [diff] = replay.history.diffs([position])
    kinds: Mapping[str, str | None] = replay.checker.scorer.product.kinds(
        each.path for each in diff.footprints
    )
    if sum(each.added for each in diff.footprints if kinds[each.path] is None) not in ADDED_LINES:
        return []
    fixes: dict[int, set[Place]] = {}
    for fix, path, lines in replay.rewritten(position):
        fixes.setdefault(fix, set()).update((path, line) for line in lines)
    return [places for places in fixes.values() if 0 < len(places) <= LARGEST_FIX]
