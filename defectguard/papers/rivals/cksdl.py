"""Cost-sensitive, kernelised, semi-supervised dictionary learning, in the style of Wu et al. (2018).

Their equations were not available: the objective and every setting here are our own.
"""

from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from defectguard.papers.rivals.kernels import kernel_factor, mean_distance
from defectguard.transfer.base import CONSTANT_BELOW, Array, Labels, covariance, standardise, unit_rows
from defectguard.transfer.neighbours import Indices
from defectguard.transfer.sampling import shuffled_order

CODING_STEPS = 30
DICTIONARY_STEPS = 10


class _Group(NamedTuple):
    rows: Array
    weight: float
    atoms: Indices  # those that may code these rows
    rivals: Indices  # those that should not resemble them


@dataclass
class Cksdl:
    components: int = 100
    class_atoms: int = 20
    shared_atoms: int = 10
    eta: float = 0.1  # weight of one class's atoms resembling the other's rows
    gamma: float = 1.0  # weight of the target
    sparsity: float = 0.01
    iterations: int = 15
    seed: int = 0
    scores_: Array = field(init=False, repr=False)
    losses_: list[float] = field(init=False, repr=False)

    def fit(self, X_source: Array, y_source: Labels, X_target: Array) -> Self:
        rng = np.random.default_rng(self.seed)
        source_order, target_order = shuffled_order(X_source, rng), shuffled_order(X_target, rng)
        both = np.vstack([standardise(X_source[source_order]), standardise(X_target[target_order])])
        source, target = np.split(self._kernel_coordinates(both), [len(X_source)])
        labels = y_source[source_order]

        sizes = [self.class_atoms, self.class_atoms, self.shared_atoms]
        every = np.arange(sum(sizes))
        clean, defective, shared = np.split(every, np.cumsum(sizes[:2]))
        groups = [
            _Group(source[~labels], 1.0, np.append(clean, shared), defective),
            _Group(source[labels], (~labels).sum() / labels.sum(), np.append(defective, shared), clean),
            _Group(target, self.gamma, every, every[:0]),
        ]
        starts = [rng.choice(group.rows, size) for group, size in zip(groups, sizes, strict=True)]
        dictionary = self._learn(unit_rows(np.vstack(starts)), groups)

        as_clean, as_defective = (self._residual(target, dictionary[group.atoms]) for group in groups[:2])
        margin = (as_clean - as_defective) / (2 * np.maximum(as_clean + as_defective, CONSTANT_BELOW))
        self.scores_ = margin[target_order.argsort()]
        return self

    def _kernel_coordinates(self, X: Array) -> Array:
        """Kernel PCA, through a factor of twice the rank."""
        factor = kernel_factor(X, mean_distance(X), 2 * self.components)
        axes = np.linalg.eigh(covariance(factor))[1][:, -self.components :]
        coordinates: Array = (factor - factor.mean(axis=0)) @ axes
        return coordinates

    def _learn(self, dictionary: Array, groups: list[_Group]) -> Array:
        codes = [np.zeros((len(group.rows), len(group.atoms))) for group in groups]
        self.losses_ = []
        for _ in range(self.iterations):
            codes = [
                sparse_codes(group.rows, dictionary[group.atoms], self.sparsity / group.weight, start)
                for group, start in zip(groups, codes, strict=True)
            ]
            dictionary = self._update(dictionary, groups, codes)
            self.losses_.append(self._loss(dictionary, groups, codes))
        return dictionary

    def _update(self, dictionary: Array, groups: list[_Group], codes: list[Array]) -> Array:
        """Gradient steps, each followed by a projection of the atoms to unit length."""
        usage, pull = np.zeros((len(dictionary),) * 2), np.zeros_like(dictionary)
        for group, code in zip(groups, codes, strict=True):
            usage[np.ix_(group.atoms, group.atoms)] += group.weight * code.T @ code
            pull[group.atoms] += group.weight * code.T @ group.rows
        pushes = [(group.rivals, self.eta * group.weight * group.rows.T @ group.rows) for group in groups[:2]]
        steepest = _largest_eigenvalue(usage) + max(_largest_eigenvalue(push) for _, push in pushes)
        for _ in range(DICTIONARY_STEPS):
            slope = usage @ dictionary - pull
            for rivals, push in pushes:
                slope[rivals] += dictionary[rivals] @ push
            dictionary = unit_rows(dictionary - slope / steepest)
        return dictionary

    def _loss(self, dictionary: Array, groups: list[_Group], codes: list[Array]) -> float:
        total = 0.0
        for group, code in zip(groups, codes, strict=True):
            misfit = ((group.rows - code @ dictionary[group.atoms]) ** 2).sum()
            likeness = ((group.rows @ dictionary[group.rivals].T) ** 2).sum()
            total += group.weight * (misfit + self.eta * likeness) + self.sparsity * np.abs(code).sum()
        return total

    def _residual(self, rows: Array, atoms: Array) -> Array:
        codes = sparse_codes(rows, atoms, self.sparsity, np.zeros((len(rows), len(atoms))), 5 * CODING_STEPS)
        residual: Array = np.linalg.norm(rows - codes @ atoms, axis=1)
        return residual


def sparse_codes(
    rows: Array, atoms: Array, sparsity: float, start: Array, steps: int = CODING_STEPS
) -> Array:
    """Minimises ‖rows - codes·atoms‖² + sparsity·‖codes‖₁ for all rows at once (FISTA)."""
    gram = atoms @ atoms.T
    rate = 1 / _largest_eigenvalue(gram)
    keep, pull, cut = np.eye(len(gram)) - rate * gram, rate * rows @ atoms.T, rate * sparsity / 2
    codes = ahead = start
    for step in range(steps):
        moved = ahead @ keep + pull
        codes, previous = moved - moved.clip(-cut, cut), codes
        ahead = codes + step / (step + 3) * (codes - previous)
    return codes


def _largest_eigenvalue(matrix: Array) -> float:
    return max(float(np.linalg.eigvalsh(matrix)[-1]), CONSTANT_BELOW)
