"""Each file's risk, and what it is made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from defectguard.datasets.risk_model import Heads, RiskModel
from defectguard.metrics.records import FileMetrics
from defectguard.risk.activity import Array, Tally
from defectguard.risk.events import HistoryColumns
from defectguard.risk.files.anchor import PastRate, anchor_signals, past_rate, repository_size
from defectguard.risk.files.signals import STATIC, file_signals
from defectguard.risk.files.static import StaticScores
from defectguard.risk.files.topics import FileFacts
from defectguard.risk.levels import Bounds, file_bounds
from defectguard.risk.weighing import Signals, between, mixed, weigh
from defectguard.transfer.logistic import sigmoid

ANCHOR = "anchor"
# History compares files with each other, which says little with fewer commits or files than these.
AMPLE_COMMITS, AMPLE_FILES = 100, 30


@dataclass(frozen=True)
class FileEvidence:
    """All that the weights are applied to, in scoring and in training alike."""

    facts: FileFacts
    static: StaticScores
    rate: PastRate | None
    signals: Signals

    @property
    def files(self) -> Sequence[FileMetrics]:
        return self.facts.files

    @property
    def tally(self) -> Tally | None:
        return self.facts.optional_tally


@dataclass(frozen=True)
class FileScores:
    evidence: FileEvidence
    heads: Heads
    contributions: Signals  # by signal or static metric; with the bias they add up to the log-odds
    risk: Array

    @property
    def fix_probability(self) -> Array | None:
        return self.risk if self.evidence.rate else None

    @property
    def history_share(self) -> float:
        return _history_share(self.evidence.tally)

    @cached_property
    def bounds(self) -> Bounds:
        return file_bounds(self.risk.tolist())


def gather_evidence(
    paths: Sequence[str], files: Sequence[FileMetrics], static: StaticScores, history: HistoryColumns | None
) -> FileEvidence:
    tally = Tally(history, history.events, len(files)) if history and len(history.events.commit) else None
    facts = FileFacts(paths, files, tally)
    return FileEvidence(
        facts, static, past_rate(tally) if tally else None, file_signals(facts, static.scores)
    )


def score_files(evidence: FileEvidence, model: RiskModel) -> FileScores:
    heads = _heads(model, evidence.tally)
    parts = weigh(evidence.signals, heads.files)
    log_odds = sum(parts.values(), np.full(len(evidence.files), heads.files.bias))
    if evidence.rate:
        shift = sum(weigh(anchor_signals(log_odds, evidence.rate), model.anchor).values(), model.anchor.bias)
    else:
        shift = heads.size_slope * repository_size(len(log_odds))
    parts[ANCHOR] = np.full_like(log_odds, shift)
    parts.pop(STATIC, None)
    slope = heads.files.slopes.get(STATIC, 0.0)
    by_metric = {f"{STATIC}.{name}": part * slope for name, part in evidence.static.contributions.items()}
    return FileScores(evidence, heads, by_metric | parts, sigmoid(log_odds + parts[ANCHOR]))


def _history_share(tally: Tally | None) -> float:
    """From 0 to 1, as history grows. A first commit counts for nothing."""
    if tally is None:
        return 0.0
    commits = int(np.count_nonzero(np.bincount(tally.events.commit))) - 1
    return min(commits / AMPLE_COMMITS, 1) * min(tally.size / AMPLE_FILES, 1)


def _heads(model: RiskModel, tally: Tally | None) -> Heads:
    """Between the static weights and those with history."""
    static, full = model.static, model.with_history
    if tally is None:
        return static
    share = _history_share(tally)
    return Heads(
        files=mixed(static.files, full.files, share),
        size_slope=between(static.size_slope, full.size_slope, share),
        regions=mixed(static.regions, full.regions, share),
        function_exponent=between(static.function_exponent, full.function_exponent, share),
    )
