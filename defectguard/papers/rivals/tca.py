"""Transfer component analysis (Pan, Tsang, Kwok and Yang, 2011) with a linear kernel."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from defectguard.transfer.base import Array, Labels, safe_scale, standardise, unit_columns
from defectguard.transfer.classifiers import Classifier, Logistic


@dataclass
class Tca:
    dimensions: int = 10
    mu: float = 1.0  # weight of the projection's norm
    classifier: Classifier = field(default_factory=Logistic)
    scores_: Array = field(init=False, repr=False)
    projection_: Array = field(init=False, repr=False)

    def fit(self, X_source: Array, y_source: Labels, X_target: Array) -> Self:
        source, target = self.normalise(X_source, X_target)
        self.projection_ = transfer_components(source, target, self.dimensions, self.mu)
        self.scores_ = self.classifier(source @ self.projection_, y_source, target @ self.projection_)
        return self

    def normalise(self, source: Array, target: Array) -> tuple[Array, Array]:
        """One scale for both projects. A scale for each would leave no gap between the means to close."""
        scaled = standardise(np.vstack([source, target]))
        return scaled[: len(source)], scaled[len(source) :]


def transfer_components(source: Array, target: Array, count: int, mu: float) -> Array:
    """Directions that embed the rows as the leading eigenvectors W of (KMK + μI)⁻¹KHK do, up to scale.

    With X = USVᵀ and W = UA, the embedding KW is US²A, and KMK + μI becomes ddᵀ + μI. Its root is written
    out, since raw metrics give it a condition number that no eigensolver can handle.
    """
    both = np.vstack([source, target])
    _, singular, axes = np.linalg.svd(both, full_matrices=False)
    basis = axes.T * singular
    gap = (source.mean(axis=0) - target.mean(axis=0)) @ basis
    length = np.linalg.norm(gap)
    along = gap / safe_scale(np.asarray(length))
    basis -= (1 - np.sqrt(mu / (mu + length**2))) * np.outer(basis @ along, along)
    _, strength, leading = np.linalg.svd((both - both.mean(axis=0)) @ basis, full_matrices=False)
    rank = (strength > strength[0] * len(both) * np.finfo(float).eps).sum()
    return unit_columns(basis @ leading[: np.clip(rank, 1, count)].T)
