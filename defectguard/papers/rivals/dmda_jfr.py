"""DMDA_JFR (Zou et al., 2021): stacked denoising autoencoders, global and by class, that match means."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from defectguard.transfer.base import Array, Labels, standardise, unit_rows
from defectguard.transfer.classifiers import Classifier, Logistic
from defectguard.transfer.logistic import with_bias
from defectguard.transfer.subspace import contrasts, mmd_scatter, relabel


@dataclass
class DmdaJfr:
    layers: int = 8
    noise: float = 0.6  # the chance that a feature is zeroed
    ridge: float = 0.01
    beta: float = 0.1  # weight of the MMD term
    classifier: Classifier = field(default_factory=Logistic)
    scores_: Array = field(init=False, repr=False)

    def fit(self, X_source: Array, y_source: Labels, X_target: Array) -> Self:
        source, target = standardise(X_source), standardise(X_target)
        pseudo = self.classifier(source, y_source, target) > 0
        overall = np.vstack([source, target])
        local = overall.copy()
        for _ in range(self.layers):
            overall = self._layer(overall, contrasts(y_source, pseudo, marginal=1, conditional=1))
            within_class = contrasts(y_source, pseudo, marginal=0, conditional=1)
            for c, contrast in zip((False, True), within_class.T[1:], strict=True):
                members = np.concatenate([y_source, pseudo]) == c
                local[members] = self._layer(local[members], contrast[members, None])
            source, target = np.split(np.hstack([overall, local]), [len(X_source)])
            self.scores_ = self.classifier(source, y_source, target)
            pseudo = relabel(self.scores_, pseudo)
        return self

    def _layer(self, X: Array, contrast: Array) -> Array:
        design = with_bias(unit_rows(X))
        return unit_rows(np.tanh(design @ self.denoiser(design, contrast)))

    def denoiser(self, design: Array, contrast: Array) -> Array:
        """The map that best restores the rows from noisy copies, over all possible noise."""
        columns = design.shape[1] - 1
        survival = np.append(np.full(columns, 1 - self.noise), 1)
        together = np.outer(survival, survival)
        np.fill_diagonal(together, survival)
        scatter = design.T @ design
        system = together * (scatter + self.beta * mmd_scatter(design, contrast))
        system[:-1, :-1] += self.ridge * np.eye(columns)
        return np.asarray(np.linalg.solve(system, survival[:, None] * scatter[:, :-1]), dtype=np.float64)
