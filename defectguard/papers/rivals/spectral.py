"""Spectral clustering of the target alone (Zhang, Zheng, Zou and Hassan, ICSE 2016)."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np
from scipy.sparse.linalg import LinearOperator, eigsh

from defectguard.transfer.base import Array, Labels, safe_scale, standardise
from defectguard.transfer.neighbours import row_blocks


@dataclass
class Spectral:
    """The side of the cut with the larger metrics is called defective."""

    scores_: Array = field(init=False, repr=False)

    def fit(self, X_source: Array, y_source: Labels, X_target: Array) -> Self:
        rows = standardise(X_target)
        size = rows.sum(axis=1)
        degree = _affinity_times(rows, np.ones(len(rows)))
        if not degree.any():
            self.scores_ = np.zeros(len(rows))
            return self
        scale, trivial = 1 / safe_scale(np.sqrt(degree)), np.sqrt(degree / degree.sum())

        def flipped_laplacian(vector: Array) -> Array:
            """2I - L without L's first eigenvector, so that L's second one leads."""
            result: Array = vector + scale * _affinity_times(rows, scale * vector)
            result -= 2 * trivial * (trivial @ vector)
            return result

        operator = LinearOperator((len(rows),) * 2, flipped_laplacian, dtype=np.float64)
        cut = scale * eigsh(operator, k=1, which="LA", v0=size + 1, tol=1e-10)[1][:, 0]
        self.scores_ = cut if size[cut > 0].sum() >= 0 else -cut
        return self


def _affinity_times(rows: Array, vector: Array) -> Array:
    """W·vector, for W = max(ZZᵀ, 0) with a zero diagonal."""
    product = np.empty(len(rows))
    for block in row_blocks(len(rows), len(rows)):
        affinity = np.maximum(rows[block] @ rows.T, 0)
        np.fill_diagonal(affinity[:, block], 0)
        product[block] = affinity @ vector
    return product
