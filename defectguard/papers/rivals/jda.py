"""Joint and balanced distribution adaptation (Long et al., ICCV 2013; Wang et al., ICDM 2017)."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from defectguard.transfer.base import CONSTANT_BELOW, Array, Labels, covariance, standardise, unit_rows
from defectguard.transfer.classifiers import Classifier, Logistic, nearest_neighbour
from defectguard.transfer.subspace import cheapest_directions, contrasts, mmd_scatter

CLASSES = 2


@dataclass
class Jda:
    dimensions: int = 10
    ridge: float = 1.0
    iterations: int = 10
    classifier: Classifier = field(default_factory=Logistic)
    scores_: Array = field(init=False, repr=False)
    projection_: Array = field(init=False, repr=False)

    def fit(self, X_source: Array, y_source: Labels, X_target: Array) -> Self:
        both = unit_rows(np.vstack([standardise(X_source), standardise(X_target)]))
        spread = covariance(both)
        contrast = contrasts(y_source, np.zeros(len(X_target), dtype=bool), marginal=1, conditional=0)
        for _ in range(self.iterations):
            cost = mmd_scatter(both, contrast) + self.ridge * np.eye(len(spread))
            self.projection_ = cheapest_directions(cost, spread, self.dimensions)
            embedded = unit_rows(both @ self.projection_)
            source, target = np.split(embedded, [len(X_source)])
            pseudo = nearest_neighbour(source, y_source, target) > 0
            mu = self.balance(embedded, y_source, pseudo)
            contrast = contrasts(y_source, pseudo, marginal=CLASSES * (1 - mu), conditional=mu)
        self.scores_ = self.classifier(source, y_source, target)
        return self

    def balance(self, embedded: Array, labels: Labels, pseudo: Labels) -> float:
        """The weight of the classes' means against the projects' means."""
        return 0.5


@dataclass
class Bda(Jda):
    """M is scaled to unit norm, so the authors' default of 0.5 for `mu` would only repeat JDA."""

    mu: float | None = None  # by default, the classes' share of the gaps that remain

    def balance(self, embedded: Array, labels: Labels, pseudo: Labels) -> float:
        if self.mu is not None:
            return self.mu
        gaps = np.linalg.norm(embedded.T @ contrasts(labels, pseudo, marginal=1, conditional=1), axis=0)
        return float(gaps[1:].sum() / max(gaps.sum(), CONSTANT_BELOW))
