"""TCA+ (Nam, Pan and Kim, ICSE 2013): rules on how alike two projects are choose TCA's normalisation."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from defectguard.papers.rivals.kernels import pair_distances
from defectguard.papers.rivals.tca import Tca
from defectguard.transfer.base import Array, safe_scale, standardise

Normalisation = Literal["NoN", "N1", "N2", "N3", "N4"]

LESS = (0.4, 0.7, 0.9)
MORE = (1.1, 1.3, 1.6)
MUCH = 3


class Similarity(NamedTuple):
    """The target against the source, from -3 (much less) to 3: in rows, and in the distances between them."""

    n: int
    mean: int
    median: int
    min: int
    max: int
    std: int


@dataclass
class TcaPlus(Tca):
    def normalise(self, source: Array, target: Array) -> tuple[Array, Array]:
        match choose_normalisation(similarity(source, target)):
            case "NoN":
                return source, target
            case "N1":
                return _min_max(source), _min_max(target)
            case "N2":
                return standardise(source), standardise(target)
            case "N3":
                return standardise(source), _z_scores(target, by=source)
            case "N4":
                return _z_scores(source, by=target), standardise(target)


def similarity(source: Array, target: Array) -> Similarity:
    """Compared by multiplication, so that zero against zero is the same."""
    return Similarity(
        *(
            sum(theirs > ratio * ours for ratio in MORE) - sum(theirs < ratio * ours for ratio in LESS)
            for ours, theirs in zip(_characteristics(source), _characteristics(target), strict=True)
        )
    )


def choose_normalisation(grades: Similarity) -> Normalisation:
    if grades.mean == grades.std == 0:
        return "NoN"
    if abs(grades.n) == abs(grades.min) == abs(grades.max) == MUCH:
        return "N1"
    if abs(grades.std) == MUCH and grades.std * grades.n < 0:
        return "N3"
    if abs(grades.std) == MUCH and grades.std == grades.n:
        return "N4"
    return "N2"


def _characteristics(X: Array) -> list[float]:
    distances = pair_distances(X)
    return [len(X), *(float(sum_up(distances)) for sum_up in (np.mean, np.median, np.min, np.max, np.std))]


def _min_max(X: Array) -> Array:
    scaled: Array = (X - X.min(axis=0)) / safe_scale(np.ptp(X, axis=0))
    return scaled


def _z_scores(X: Array, by: Array) -> Array:
    scaled: Array = (X - by.mean(axis=0)) / safe_scale(by.std(axis=0))
    return scaled
