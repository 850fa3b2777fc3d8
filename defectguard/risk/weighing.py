"""Named columns of evidence, and weighing them."""

from defectguard.datasets.risk_model import Weights
from defectguard.errors import DefectGuardError
from defectguard.risk.activity import Array

Signals = dict[str, Array]


def mixed(first: Weights, second: Weights, share: float) -> Weights:
    """`share` of the way from the first to the second."""
    names = first.slopes | second.slopes
    slopes = {name: between(first.slopes.get(name, 0), second.slopes.get(name, 0), share) for name in names}
    return Weights(between(first.bias, second.bias, share), slopes)


def between(first: float, second: float, share: float) -> float:
    return first * (1 - share) + second * share


def weigh(signals: Signals, weights: Weights) -> Signals:
    """What each signal adds to the bias."""
    if unknown := weights.slopes.keys() - signals.keys():
        raise DefectGuardError(
            f"the model weighs a signal that this defectguard does not know, {min(unknown)!r}: "
            "upgrade defectguard or train the model again"
        )
    return {name: signals[name] * slope for name, slope in weights.slopes.items()}
