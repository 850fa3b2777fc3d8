"""The papers' four measures of a prediction."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from defectguard.papers.results import MEASURES, Measures
from defectguard.study.measures import auc
from defectguard.transfer.base import Array, Labels


def measure(scores: Array, defective: Labels) -> Measures:
    """A score above zero predicts a defect. Both classes must be present."""
    flagged = scores > 0
    found, false_alarms = float(flagged[defective].mean()), float(flagged[~defective].mean())
    spared = 1 - false_alarms
    return Measures(
        auc=auc(scores, defective),
        f1=float(2 * (flagged & defective).sum() / (flagged.sum() + defective.sum())),
        balance=1 - math.hypot(1 - found, false_alarms) / math.sqrt(2),
        g_measure=2 * found * spared / (found + spared) if found else 0.0,
    )


def sum_up(rows: Sequence[Measures], statistic: Callable[[list[float]], float] = np.mean) -> dict[str, float]:
    return {name: float(statistic([row.of(name) for row in rows])) for name in MEASURES}
