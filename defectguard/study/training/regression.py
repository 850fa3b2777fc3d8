"""Shrunk logistic and Poisson fits in which every snapshot has an intercept of its own.

The slopes then learn only what tells the files or regions of one snapshot apart.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from defectguard.extras import needs_extra
from defectguard.risk.activity import Array
from defectguard.transfer.logistic import sigmoid

PENALTIES = (0.003, 0.01, 0.03, 0.1, 0.3, 1.0)
_MOST_STEPS = 60
_CONVERGED = 1e-9
_LONGEST_STEP = 0.5


class Curve(NamedTuple):
    """A loss near some slopes, with the intercept at its best."""

    loss: float
    gradient: Array
    curvature: Array


class Sample(Protocol):
    @property
    def group(self) -> str:
        """Each group has one vote, and is left out whole when the penalty is chosen."""

    @property
    def signals(self) -> Array: ...

    def curve(self, slopes: Array) -> Curve: ...


@dataclass(frozen=True)
class LogisticSample:
    group: str
    signals: Array
    fixed: Array

    def curve(self, slopes: Array) -> Curve:
        scores = self.signals @ slopes
        scores = scores + best_intercept(scores, self.fixed)
        chance = sigmoid(scores)
        # Rare fixes would otherwise give a snapshot little say.
        scale = 1 / (len(scores) * self.fixed.var())
        loss = float(np.sum(np.logaddexp(0, scores) - self.fixed * scores))
        return _curve(
            self.signals, loss * scale, (chance - self.fixed) * scale, chance * (1 - chance) * scale
        )


@dataclass(frozen=True)
class PoissonSample:
    group: str
    signals: Array
    fixes: Array
    exposure: Array

    def curve(self, slopes: Array) -> Curve:
        scores = self.signals @ slopes
        scores = scores - scores.max()
        expected = self.exposure * np.exp(scores)
        share = self.fixes / self.fixes.sum()
        loss = float(np.log(expected.sum()) - share @ scores)
        return _curve(self.signals, loss, expected / expected.sum() - share, expected / expected.sum())


def fit_slopes(samples: Sequence[Sample], *, rising: bool = False) -> Array:
    """With `rising`, no slope is negative. The penalty is the one that best predicts each group left out."""
    spread = np.mean([sample.signals.var(axis=0) for sample in samples], axis=0) + 1e-6
    slopes = _minimise(samples, PENALTIES[3] * spread, np.zeros(len(spread)), rising)
    groups = {sample.group for sample in samples}
    if len(groups) == 1:
        return slopes
    curves = _by_group(samples, slopes)

    def held_out_loss(penalty: float) -> float:
        # One Newton step from the fit on all groups stands in for a fit without each.
        total = 0.0
        for group in sorted(groups):
            others = [curve for name, curve in curves.items() if name != group]
            without = _newton_target(others, penalty * spread, slopes, rising)
            total += _by_group([sample for sample in samples if sample.group == group], without)[group].loss
        return total

    return _minimise(samples, min(PENALTIES, key=held_out_loss) * spread, slopes, rising)


def best_intercept(scores: Array, fixed: Array, weights: Array | float = 1.0) -> float:
    intercept = -float(scores.mean())
    for _ in range(_MOST_STEPS):
        chance = sigmoid(scores + intercept)
        step = float(np.sum(weights * (chance - fixed)) / max(np.sum(weights * chance * (1 - chance)), 1e-12))
        intercept -= max(min(step, 2.0), -2.0)
        if abs(step) < _CONVERGED:
            break
    return intercept


def _curve(signals: Array, loss: float, residuals: Array, variances: Array) -> Curve:
    centred = signals - variances @ signals / variances.sum()
    return Curve(loss, residuals @ centred, (centred.T * variances) @ centred)


def _by_group(samples: Sequence[Sample], slopes: Array) -> dict[str, Curve]:
    sizes = Counter(sample.group for sample in samples)
    curves: dict[str, list[Curve]] = {group: [] for group in sizes}
    for sample in samples:
        curves[sample.group].append(sample.curve(slopes))
    return {group: _mean(own) for group, own in curves.items()}


def _mean(curves: Sequence[Curve]) -> Curve:
    return Curve(*(np.mean(part, axis=0) for part in zip(*curves, strict=True)))


def _minimise(samples: Sequence[Sample], ridge: Array, slopes: Array, rising: bool) -> Array:
    for _ in range(_MOST_STEPS):
        step = _newton_target(list(_by_group(samples, slopes).values()), ridge, slopes, rising) - slopes
        longest = float(np.abs(step).max())
        slopes = slopes + step * min(1.0, _LONGEST_STEP / max(longest, _CONVERGED))
        if longest < _CONVERGED:
            break
    return slopes


def _newton_target(curves: Sequence[Curve], ridge: Array, slopes: Array, rising: bool) -> Array:
    with needs_extra("research", "training"):
        from scipy.optimize import nnls

    _, gradient, curvature = _mean(curves)
    matrix, pull = curvature + np.diag(ridge), curvature @ slopes - gradient
    if not rising:
        return np.linalg.solve(matrix, pull).astype(float)
    root = np.linalg.cholesky(matrix)
    return np.asarray(nnls(root.T, np.linalg.solve(root, pull))[0])
