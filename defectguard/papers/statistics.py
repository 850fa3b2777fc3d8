"""Win counts, the Friedman test and Nemenyi's critical difference (Demšar, JMLR 2006)."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import permutations

import numpy as np
from scipy.stats import chi2, rankdata, studentized_range

from defectguard.papers.results import Comparison, Record
from defectguard.transfer.base import Array

SIGNIFICANCE = 0.05
TIE_DECIMALS = 9  # equal fractions can differ in their last bits


def compare(dataset: str | None, measure: str, methods: Sequence[str], values: Array) -> Comparison:
    """`values` has a row for each pair and a column for each of two or more methods."""
    values = values.round(TIE_DECIMALS)
    ranks = rankdata(-values, axis=1)
    mean_ranks = dict(zip(methods, ranks.mean(axis=0).tolist(), strict=True))
    statistic = friedman(ranks)
    p_value = float(chi2.sf(statistic, len(methods) - 1))
    critical = critical_difference(len(methods), len(values))
    leads = np.sign(values[:, :1] - values[:, 1:]).T
    return Comparison(
        dataset=dataset,
        measure=measure,
        pairs=len(values),
        records={
            method: Record(*(int((lead == sign).sum()) for sign in (1, 0, -1)))
            for method, lead in zip(methods[1:], leads, strict=True)
        },
        ranks=mean_ranks,
        friedman=statistic,
        p_value=p_value,
        critical_difference=critical,
        differences=[
            (better, worse)
            for better, worse in permutations(methods, 2)
            if p_value < SIGNIFICANCE and mean_ranks[worse] - mean_ranks[better] > critical
        ],
    )


def friedman(ranks: Array) -> float:
    """Corrected for ties. Unlike scipy's, it takes two methods, and methods that always tie."""
    centred = ranks - ranks.mean()
    spread = (centred**2).sum()
    return float((ranks.shape[1] - 1) * (centred.sum(axis=0) ** 2).sum() / spread) if spread else 0.0


@cache
def critical_difference(methods: int, pairs: int) -> float:
    q = float(studentized_range.ppf(1 - SIGNIFICANCE, methods, np.inf)) / math.sqrt(2)
    return q * math.sqrt(methods * (methods + 1) / (6 * pairs))
