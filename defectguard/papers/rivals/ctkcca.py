"""Cost-sensitive transfer kernel canonical correlation analysis (Li, Jing, Wu, Zhu, Xu and Ying, 2018)."""

import math
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from scipy.spatial.distance import cdist

from defectguard.papers.rivals.kernels import kernel_factor, mean_distance
from defectguard.transfer.base import Array, Labels, standardise, symmetric_power, unit_columns
from defectguard.transfer.classifiers import Classifier, Logistic
from defectguard.transfer.neighbours import row_blocks
from defectguard.transfer.sampling import shuffled_order

RIDGE = 1e-5


@dataclass
class Ctkcca:
    """The authors' narrow kernel picks pivots by row order, so a table sorted by label would leak it."""

    wide_kernel: bool = True  # the width is the mean distance; the authors take its inverse
    rank: int = 70
    share: float = 0.15  # dimensions kept, for each column
    classifier: Classifier = field(default_factory=lambda: Logistic(intercept=False))
    seed: int = 0
    scores_: Array = field(init=False, repr=False)

    def fit(self, X_source: Array, y_source: Labels, X_target: Array) -> Self:
        rng = np.random.default_rng(self.seed)
        source_order, target_order = shuffled_order(X_source, rng), shuffled_order(X_target, rng)
        source, target = self._factor(X_source[source_order]), self._factor(X_target[target_order])
        rank = min(source.shape[1], target.shape[1])
        source, labels, target = source[:, :rank], y_source[source_order], target[:, :rank]
        kept = math.ceil(self.share * X_source.shape[1])
        source_axes, target_axes = canonical_axes(*weighted_scatters(source, labels, target), kept)
        margin = self.classifier(source @ source_axes, labels, target @ target_axes)
        self.scores_ = margin[target_order.argsort()]
        return self

    def _factor(self, X: Array) -> Array:
        rows = standardise(X)
        distance = mean_distance(rows)
        factor = kernel_factor(rows, distance if self.wide_kernel else 1 / distance, self.rank)
        centred: Array = factor - factor.mean(axis=0)
        return centred


def weighted_scatters(source: Array, labels: Labels, target: Array) -> tuple[Array, Array, Array]:
    """Within the source, between the projects and within the target. Near rows count as pairs."""
    ridge = RIDGE * np.eye(source.shape[1])
    # As in the authors' code, it is the clean class that weighs more.
    weighted = source * np.where(labels, 1, (~labels).sum() / labels.sum())[:, None]
    between = np.zeros_like(ridge)
    for rows in row_blocks(len(source), len(target)):
        between += weighted[rows].T @ (np.exp(-cdist(source[rows], target)) @ target)
    return weighted.T @ source + 2 * ridge, between, target.T @ target + ridge


def canonical_axes(source: Array, between: Array, target: Array, count: int) -> tuple[Array, Array]:
    """Each project's unit-length directions, in pairs of falling correlation."""
    whiten_source, whiten_target = symmetric_power(source, -0.5), symmetric_power(target, -0.5)
    left, _, right = np.linalg.svd(whiten_source @ between @ whiten_target)
    return unit_columns(whiten_source @ left[:, :count]), unit_columns(whiten_target @ right[:count].T)
