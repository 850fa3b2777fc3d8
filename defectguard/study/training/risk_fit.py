"""Fits risk.json to past snapshots and the fixes that followed them."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from defectguard.datasets.risk_model import Heads, RiskModel, Weights
from defectguard.datasets.static_model import StaticModel
from defectguard.risk.activity import Array
from defectguard.risk.files.anchor import PastRate, anchor_signals, repository_size
from defectguard.risk.files.scores import FileEvidence
from defectguard.risk.regions.scores import RegionScores, function_risks
from defectguard.risk.weighing import Signals
from defectguard.study.training.examples import Example
from defectguard.study.training.regression import LogisticSample, PoissonSample, best_intercept, fit_slopes
from defectguard.transfer.logistic import sigmoid

UNFIXED_REGIONS = 2000  # drawn from each snapshot, to stand for all of them
EXPONENTS = np.arange(0.5, 1.001, 0.05)
SEED = 0
_SHIFT_RIDGE = 0.5
_ANCHOR_PRIOR = np.array([0.0, 0.5, 0.5])  # no bias; last year and the usual year count alike


class _Fit(NamedTuple):
    heads: Heads
    log_odds: list[Array]


def fit_risk(examples: Sequence[Example], static: StaticModel, *, repositories: int) -> RiskModel:
    plain, full = ([each.evidence(static, history=history) for each in examples] for history in (False, True))
    without_history, with_history = _fit_heads(examples, plain), _fit_heads(examples, full)
    anchor = _fit_anchor(examples, [evidence.rate for evidence in full], with_history.log_odds)
    return RiskModel(repositories, len(examples), without_history.heads, with_history.heads, anchor)


def _fit_heads(examples: Sequence[Example], evidence: Sequence[FileEvidence]) -> _Fit:
    pairs = list(zip(examples, evidence, strict=True))
    samples = [LogisticSample(each.group, _matrix(known.signals), each.fixed) for each, known in pairs]
    slopes = fit_slopes(samples, rising=True)
    scores = [sample.signals @ slopes for sample in samples]
    own_biases = [best_intercept(score, each.fixed) for score, each in zip(scores, examples, strict=True)]
    votes = _votes(examples)
    bias = best_intercept(
        np.concatenate(scores),
        np.concatenate([each.fixed for each in examples]),
        np.concatenate(
            [np.full(len(score), vote / len(score)) for score, vote in zip(scores, votes, strict=True)]
        ),
    )
    sizes = np.array([[repository_size(len(score))] for score in scores])

    region_signals = [each.region_signals(known) for each, known in pairs]
    region_slopes = fit_slopes(list(map(_region_sample, examples, region_signals)))
    losses = [
        _function_losses(each, sigmoid(score + own_bias), _matrix(signals) @ region_slopes)
        for each, score, own_bias, signals in zip(examples, scores, own_biases, region_signals, strict=True)
    ]
    heads = Heads(
        files=_named(bias, evidence[0].signals, slopes),
        size_slope=float(_ridge_fit(sizes, np.array(own_biases) - bias)[0]),
        regions=_named(0.0, region_signals[0], region_slopes),
        function_exponent=min(float(EXPONENTS[np.argmin(votes @ np.array(losses))]), 1.0),
    )
    return _Fit(heads, [score + bias for score in scores])


def _region_sample(example: Example, signals: Signals) -> PoissonSample:
    fixes = example.region_fixes
    chance = np.where(fixes > 0, 1.0, min(1.0, UNFIXED_REGIONS / len(fixes)))
    drawn = np.random.default_rng(SEED).random(len(fixes)) < chance
    rows = _matrix({name: values[drawn] for name, values in signals.items()})
    return PoissonSample(example.group, rows, fixes[drawn], (example.layout.region_cost / chance)[drawn])


def _function_losses(example: Example, file_risks: Array, log_density: Array) -> list[float]:
    """The log loss of the functions' risks, for each of EXPONENTS."""
    shares = RegionScores(example.layout, None, np.exp(log_density)).function_shares()
    own = shares > 0
    of_file, fixed = file_risks[example.layout.function_file][own], example.function_fixed[own]
    risks = (function_risks(of_file, shares[own], exponent).clip(1e-9, 1 - 1e-9) for exponent in EXPONENTS)
    return [-float(np.log(np.where(fixed, risk, 1 - risk)).sum()) / max(fixed.sum(), 1) for risk in risks]


def _fit_anchor(
    examples: Sequence[Example], rates: Sequence[PastRate | None], log_odds: Sequence[Array]
) -> Weights:
    """Least squares on the shift that each snapshot turned out to need, near "the past repeats itself"."""
    rows, needed = [], []
    for example, rate, scores in zip(examples, rates, log_odds, strict=True):
        if rate:
            rows.append([1.0, *_matrix(anchor_signals(scores, rate))[0]])
            needed.append(best_intercept(scores, example.fixed))
    design = np.array(rows).reshape(-1, len(_ANCHOR_PRIOR))
    bias, *slopes = (_ANCHOR_PRIOR + _ridge_fit(design, np.array(needed) - design @ _ANCHOR_PRIOR)).tolist()
    return Weights(bias, dict(zip(PastRate._fields, slopes, strict=True)))


def _ridge_fit(design: Array, shifts: Array) -> Array:
    ridge = _SHIFT_RIDGE * np.eye(design.shape[1])
    return np.linalg.solve(design.T @ design + ridge, design.T @ shifts).astype(float)


def _votes(examples: Sequence[Example]) -> Array:
    sizes = Counter(each.group for each in examples)
    return np.array([1 / sizes[each.group] for each in examples])


def _matrix(signals: Signals) -> Array:
    return np.column_stack(list(signals.values()))


def _named(bias: float, signals: Signals, slopes: Array) -> Weights:
    return Weights(bias, dict(zip(signals, slopes.tolist(), strict=True)))
