"""Discriminative subspace learning (Sun et al., Computers, Materials & Continua, 2021).

docs/evidence/methods.md says which steps are the paper's and which are our reading of it.
"""

from __future__ import annotations  # or naming np.random would import it

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from defectguard.transfer.base import CONSTANT_BELOW, Array, Labels, covariance, safe_scale, standardise
from defectguard.transfer.classifiers import Classifier, Logistic, discriminant
from defectguard.transfer.logistic import sigmoid
from defectguard.transfer.neighbours import Indices, farthest, nearest, nearest_others
from defectguard.transfer.sampling import shuffled_order, smote
from defectguard.transfer.subspace import cheapest_directions, contrasts, mmd_scatter, relabel

LABEL_RIDGE = 0.01


@dataclass
class Dsl:
    """The paper's DSL2 is `graph=False`, and its DSL1 also has `alpha=0`."""

    alpha: float = 1.0  # weight of the triplet term
    beta: float = 0.1  # weight of the projection's norm
    graph: bool = True  # whether labels are smoothed over the target's neighbour graph
    dimensions: int = 2
    iterations: int = 10
    neighbours: int = 5
    classifier: Classifier = field(default_factory=lambda: Logistic(penalty=100.0))
    most_rows: int = 3000  # neighbour searches are quadratic, so a larger project is fitted on a sample
    seed: int = 0
    scores_: Array = field(init=False, repr=False)
    projection_: Array = field(init=False, repr=False)

    def fit(self, X_source: Array, y_source: Labels, X_target: Array) -> Self:
        rng = np.random.default_rng(self.seed)
        source, labels = self._balance(standardise(X_source), y_source, rng)
        whole_target = standardise(X_target)
        sampled = self._sample(whole_target, rng)
        target = whole_target[sampled]
        both = np.vstack([source, target])
        spread = covariance(both)

        pseudo = self.classifier(source, labels, target) > 0
        self.projection_ = np.eye(len(spread))
        for _ in range(self.iterations):
            cost = _scaled(mmd_scatter(both, contrasts(labels, pseudo, marginal=0, conditional=1)))
            if self.alpha:
                triplets = triplet_scatter(source, labels, self.projection_)
                cost += self.alpha * _scaled(triplets + triplet_scatter(target, pseudo, self.projection_))
            cost += self.beta * np.eye(len(spread))
            self.projection_ = cheapest_directions(cost, spread, self.dimensions)
            embedded = source @ self.projection_, labels, target @ self.projection_
            self.scores_ = self._predict(*embedded, whole_target @ self.projection_)
            pseudo = relabel(self.scores_[sampled], pseudo)
        return self

    def _balance(self, X: Array, y: Labels, rng: np.random.Generator) -> tuple[Array, Labels]:
        """Standardised again, which puts the boundary between the classes at zero."""
        clean, defective = (rows[self._sample(rows, rng)] for rows in (X[~y], X[y]))
        labels = np.repeat([False, True], [len(clean), len(defective)])
        balanced, labels = smote(np.vstack([clean, defective]), labels, rng, self.neighbours)
        return standardise(balanced), labels

    def _sample(self, X: Array, rng: np.random.Generator) -> Indices:
        return shuffled_order(X, rng)[: self.most_rows]

    def _predict(self, source: Array, labels: Labels, target: Array, queries: Array) -> Array:
        """With the graph, a linear score that follows the source's classifier and is smooth on the target."""
        if not self.graph:
            return self.classifier(source, labels, queries)
        soft = np.tanh(self.classifier(source, labels, target) / 2)
        trust = np.zeros(len(target))
        for c in (False, True):
            members = (soft > 0) == c
            if members.any():
                distance = np.linalg.norm(target[members] - source[labels == c].mean(axis=0), axis=1)
                trust[members] = sigmoid(-distance / safe_scale(distance.mean())) / members.mean()
        trusted = target.T * trust
        system = trusted @ target + graph_scatter(target, self.neighbours)
        return queries @ discriminant(system, trusted @ soft, LABEL_RIDGE)


def triplet_scatter(X: Array, y: Labels, projection: Array) -> Array:
    """Pulls in each row's farthest classmate and pushes off its nearest row of the other class."""
    scatter = np.zeros((X.shape[1],) * 2)
    if y.all() or not y.any():
        return scatter
    for own, other in ((X[y], X[~y]), (X[~y], X[y])):
        embedded = own @ projection
        pull = own - own[farthest(embedded, embedded)]
        push = own - other[nearest(embedded, other @ projection)]
        scatter += pull.T @ pull - push.T @ push
    return scatter


def graph_scatter(X: Array, neighbours: int) -> Array:
    """XᵀLX for the Laplacian of the binary nearest-neighbour graph, summed over edges without forming L."""
    near = nearest_others(X, neighbours)
    starts, ends = np.repeat(np.arange(len(X)), near.shape[1]), near.ravel()
    edges = np.unique(np.minimum(starts, ends) * len(X) + np.maximum(starts, ends))
    steps: Array = X[edges // len(X)] - X[edges % len(X)]
    return steps.T @ steps


def _scaled(term: Array) -> Array:
    """To the norm 1/√m. In many columns, a larger term buys directions that hold little but noise."""
    return term / max(float(np.linalg.norm(term) * np.sqrt(len(term))), CONSTANT_BELOW)
