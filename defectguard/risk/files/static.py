"""Static risk: labelled sources, aligned to a repository's own unlabelled metrics."""

from __future__ import annotations  # or naming np.random would import it

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from defectguard.datasets.features import FEATURES, feature_matrix
from defectguard.datasets.static_model import Component, Reference, Source, StaticModel
from defectguard.datasets.tables import Table
from defectguard.errors import DefectGuardError
from defectguard.metrics.records import FileMetrics
from defectguard.transfer.base import (
    Array,
    Labels,
    Method,
    class_gap,
    covariance,
    log_scale,
    safe_scale,
    standardise,
)
from defectguard.transfer.coral import Coral
from defectguard.transfer.neighbours import Indices
from defectguard.transfer.sampling import draw_gaussian

METHODS = ("coral", "ccpdp", "dsl")
REFERENCE_FILES = 30  # every repository is scored as if it also held this many typical files
DRAWS_PER_CLASS = 1000
SEED = 0


class StaticScores(Struct, frozen=True, eq=False):
    scores: Array  # in standard deviations from the repository's mean; higher is riskier
    contributions: dict[str, Array]  # they add up to `scores`
    sources: list[str]


class _Moments(NamedTuple):
    mean: Array
    covariance: Array


def static_scores(
    files: Sequence[FileMetrics], model: StaticModel, method: str = "coral", source: str | Table = "all"
) -> StaticScores:
    """Scores each file against all of `files`. Their order changes nothing, and identical files tie."""
    if method not in METHODS:
        raise DefectGuardError(f"unknown method {method!r}: choose from {', '.join(METHODS)}")
    sources = choose_sources(model, source)
    names = [each.name for each in sources]
    if not files:
        return StaticScores(np.zeros(0), {}, names)

    # Sorted rows make every sum and every sample independent of the files' order.
    matrix = feature_matrix(files)
    keys = matrix.view(f"V{matrix.itemsize * len(FEATURES)}").ravel()
    _, first, kinds, copies = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    distinct = log_scale(matrix[first])
    target = distinct.repeat(copies, axis=0)

    reference = _reference_moments(model.reference)
    parts = _coral_contributions(distinct, _shrunk_moments(target, reference), sources)
    if method != "coral":
        order = _method_scores(method, target, reference, sources)[copies.cumsum() - 1]
        parts = {method: _match_ranks(order, _total(parts), copies)}
    contributions = {name: part[kinds] for name, part in parts.items()}
    return StaticScores(_total(contributions), contributions, names)


def choose_sources(model: StaticModel, source: str | Table) -> Sequence[Source | Table]:
    if isinstance(source, Table):
        return [source]
    chosen = [each for each in model.sources if source.casefold() in ("all", each.name.casefold())]
    if not chosen:
        known = ", ".join(each.name for each in model.sources)
        raise DefectGuardError(f"unknown source {source!r}: choose from {known}, all or a labelled table")
    return chosen


def _total(parts: dict[str, Array]) -> Array:
    return sum(parts.values(), start=np.zeros(1))


def _positions(source: Source | Table) -> list[int]:
    return [FEATURES.index(name) for name in source.columns]


def _reference_moments(reference: Reference) -> _Moments:
    order = [reference.features.index(name) for name in FEATURES]
    return _Moments(np.array(reference.mean)[order], np.array(reference.covariance)[np.ix_(order, order)])


def _shrunk_moments(target: Array, reference: _Moments) -> _Moments:
    """The moments of the target's files pooled with REFERENCE_FILES typical ones."""
    own = len(target) / (len(target) + REFERENCE_FILES)
    offset = target.mean(axis=0) - reference.mean
    within = own * covariance(target) + (1 - own) * reference.covariance
    return _Moments(reference.mean + own * offset, within + own * (1 - own) * np.outer(offset, offset))


def _coral_contributions(
    rows: Array, target: _Moments, sources: Sequence[Source | Table]
) -> dict[str, Array]:
    """The sources' discriminants, summed and scaled to unit variance over the target."""
    scale = safe_scale(np.sqrt(np.abs(np.diag(target.covariance))))
    correlation = target.covariance / np.outer(scale, scale)
    weights = np.zeros(len(FEATURES))
    for source in sources:
        used = _positions(source)
        weights[used] += Coral().weights(*_source_moments(source), correlation[np.ix_(used, used)])
    slopes = weights / scale / safe_scale(np.sqrt(np.abs(weights @ correlation @ weights)))
    in_use = sorted({position for source in sources for position in _positions(source)})
    return {FEATURES[i]: (rows[:, i] - target.mean[i]) * slopes[i] for i in in_use}


def _source_moments(source: Source | Table) -> tuple[Array, Array]:
    if isinstance(source, Source):
        return np.array(source.covariance), np.array(source.class_gap)
    rows = standardise(log_scale(source.values))
    return covariance(rows), class_gap(rows, source.defective)


def _method_scores(name: str, target: Array, reference: _Moments, sources: Sequence[Source | Table]) -> Array:
    """Each source has one vote. Typical files join the target, as they do in `_shrunk_moments`."""
    from defectguard.transfer.ccpdp import Ccpdp
    from defectguard.transfer.classifiers import Forest, vote
    from defectguard.transfer.dsl import Dsl

    typical = draw_gaussian(*reference, REFERENCE_FILES, np.random.default_rng(SEED))
    padded = np.vstack([target, typical])
    votes = []
    for source in sources:
        method: Method = Dsl(seed=SEED) if name == "dsl" else Ccpdp(Forest(seed=SEED))
        votes.append(method.fit(*_source_rows(source), padded[:, _positions(source)]).scores_)
    return vote(*votes)[: len(target)]


def _source_rows(source: Source | Table) -> tuple[Array, Labels]:
    if isinstance(source, Table):
        return log_scale(source.values), source.defective
    rng = np.random.default_rng(SEED)
    rows = np.vstack([_draw(source.clean, rng), _draw(source.defective, rng)])
    return rows, np.repeat([False, True], DRAWS_PER_CLASS)


def _draw(mixture: list[Component], rng: np.random.Generator) -> Array:
    weights = np.array([component.weight for component in mixture])
    counts = rng.multinomial(DRAWS_PER_CLASS, weights / weights.sum())
    return np.vstack(
        [
            draw_gaussian(np.array(component.mean), np.array(component.covariance), count, rng)
            for component, count in zip(mixture, counts, strict=True)
        ]
    )


def _match_ranks(order: Array, scale: Array, copies: Indices) -> Array:
    """Hands out the values of `scale` by rank in `order`. Ties share the mean of theirs."""
    _, rank, sizes = np.unique(order.repeat(copies), return_inverse=True, return_counts=True)
    shared = np.add.reduceat(np.sort(scale.repeat(copies)), sizes.cumsum() - sizes) / sizes
    result: Array = shared[rank[copies.cumsum() - 1]]
    return result
