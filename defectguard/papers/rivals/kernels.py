"""Distances between rows, and Gaussian kernels as thin factors in place of n-by-n matrices."""

import numpy as np
from scipy.spatial.distance import pdist

from defectguard.transfer.base import CONSTANT_BELOW, Array
from defectguard.transfer.sampling import shuffled_order

MOST_ROWS = 4000  # their distances take 64 MB
TOLERANCE = 1e-6


def pair_distances(X: Array) -> Array:
    """Between all rows, or those of a fixed sample of a large table."""
    sample = X[shuffled_order(X, np.random.default_rng(0))[:MOST_ROWS]]
    return np.asarray(pdist(sample)) if len(X) > 1 else np.zeros(1)


def mean_distance(X: Array) -> float:
    return max(float(pair_distances(X).mean()), CONSTANT_BELOW)


def kernel_factor(X: Array, width: float, rank: int) -> Array:
    """G with GGᵀ near the Gaussian kernel of standardised rows, by pivoted incomplete Cholesky.

    Any row could be the first pivot. The most typical one gives two projects' factors a like meaning.
    Of equal later pivots the first is taken, so the rows must come in `shuffled_order`.
    """
    factor = np.zeros((len(X), rank))
    residual = np.ones(len(X))
    for step in range(rank):
        if residual.sum() < TOLERANCE:
            return factor[:, :step]
        pivot = residual.argmax() if step else (X**2).sum(axis=1).argmin()
        column = np.exp(-((X - X[pivot]) ** 2).sum(axis=1) / (2 * width**2))
        factor[:, step] = (column - factor[:, :step] @ factor[pivot, :step]) / np.sqrt(residual[pivot])
        residual -= factor[:, step] ** 2
    return factor
