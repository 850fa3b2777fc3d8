"""Seeded resampling."""

from __future__ import annotations  # or naming np.random would import it

import numpy as np

from defectguard.transfer.base import Array, Labels, symmetric_power
from defectguard.transfer.neighbours import Indices, nearest_others


def shuffled_order(X: Array, rng: np.random.Generator) -> Indices:
    """A random order that depends on what the rows hold, and not on where they stand in their table."""
    return rng.permutation(np.lexsort(X.T))


def smote(X: Array, y: Labels, rng: np.random.Generator, neighbours: int = 5) -> tuple[Array, Labels]:
    """Balances the classes with points between minority rows and their neighbours (Chawla et al., 2002)."""
    rare = bool(y.mean() < 0.5)
    minority = X[y == rare]
    missing = len(y) - 2 * len(minority)
    if not missing:
        return X, y
    starts = ends = rng.integers(len(minority), size=missing)
    if len(minority) > 1:
        near = nearest_others(minority, neighbours)
        ends = near[starts, rng.integers(near.shape[1], size=missing)]
    made = minority[starts] + rng.random((missing, 1)) * (minority[ends] - minority[starts])
    return np.vstack([X, made]), np.concatenate([y, np.full(missing, rare)])


def draw_gaussian(mean: Array, covariance: Array, count: int, rng: np.random.Generator) -> Array:
    """The symmetric root is unique, so the draw does not depend on the signs that LAPACK picks."""
    return mean + rng.standard_normal((count, len(mean))) @ symmetric_power(covariance, 0.5)
