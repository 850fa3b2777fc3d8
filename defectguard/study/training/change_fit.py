"""Fitting the model of changes to git repositories.

Labels come from git alone. A commit is positive if a fix changed lines that it wrote within the next
12 months, and a changed function if a fix changed any of its lines in that time. The last 12 months
of a repository therefore give labels but no examples.
"""

from collections.abc import Mapping, Sequence
from math import ceil
from pathlib import Path

import numpy as np

from defectguard.api.check import open_checker
from defectguard.api.progress import Progress, stage
from defectguard.api.project import find_root, repository_of
from defectguard.datasets.change_model import ChangeModel, Logistic
from defectguard.errors import DefectGuardError
from defectguard.repo.git.revisions import resolve
from defectguard.repo.history.commits import YEAR
from defectguard.study.training.replay import Replay, training_settings
from defectguard.transfer.logistic import fit_logistic

SCORED_COMMITS = 2_000  # of each repository
PARSED_COMMITS = 200
FUNCTIONS_PER_COMMIT = 20  # so that one sweep cannot outweigh the other commits
FEWEST_OF_A_KIND = 10
PENALTY = 3.0

Example = tuple[Mapping[str, float], bool]


class TooFewChangesError(DefectGuardError):
    """The repositories have too short a history, or too few fixes, to learn from."""


def fit_changes(
    repositories: Sequence[Path],
    *,
    cache_dir: str | None = None,
    cache: bool = True,
    progress: Progress | None = None,
) -> ChangeModel:
    commits: list[Example] = []
    functions: list[Example] = []
    for path in repositories:
        settings = training_settings(find_root(path), cache, cache_dir)
        with open_checker(path, settings=settings) as checker:
            head = resolve(repository_of(checker.project), "HEAD")
            replay = Replay(checker, checker.scorer.archive.graph.time(head) - YEAR, head, SCORED_COMMITS)
            commits += _commit_examples(replay)
            functions += _function_examples(replay, path.name, progress)
    return ChangeModel(fit_examples(commits, "commits"), fit_examples(functions, "changed functions"))


def fit_examples(examples: Sequence[Example], what: str) -> Logistic:
    positives = sum(label for _, label in examples)
    if min(positives, len(examples) - positives) < FEWEST_OF_A_KIND:
        raise TooFewChangesError(
            f"too little history to learn the risk of changes: {positives:,} of {len(examples):,} {what} "
            f"over a year old were fixed later, and {FEWEST_OF_A_KIND} of each kind are needed"
        )
    names = list(examples[0][0])
    table = np.array([[signals[name] for name in names] for signals, _ in examples])
    *weights, intercept = fit_logistic(table, np.array([label for _, label in examples]), PENALTY).tolist()
    return Logistic(len(examples), positives, intercept, dict(zip(names, weights, strict=True)))


def _commit_examples(replay: Replay) -> list[Example]:
    changes = {position: replay.history.change(position) for position in replay.positions}
    facts = replay.checker.scorer.committed_facts(
        {each.comparison: each.base for each in changes.values()}, replay.history
    )
    return [
        (facts[each.comparison].signals(), replay.needed_a_fix(position))
        for position, each in changes.items()
        if not facts[each.comparison].is_empty
    ]


def _function_examples(replay: Replay, name: str, progress: Progress | None) -> list[Example]:
    commits, advance = replay.positions[:PARSED_COMMITS], stage(progress, f"Replaying {name}")
    examples: list[Example] = []
    for done, outcomes in enumerate(replay.edited_functions(commits), 1):
        stride = max(ceil(len(outcomes) / FUNCTIONS_PER_COMMIT), 1)
        examples += [(each.signals, each.fixed_later) for each in outcomes[::stride]]
        advance(done, len(commits))
    return examples
