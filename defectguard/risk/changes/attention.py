"""How much of a reviewer's attention a change deserves as a whole."""

_SMALL, _LARGE = 30, 150  # added lines of product logic
_RISKY_PERCENTILE = 85


def is_risky(added: int, percentile: float | None) -> bool:
    """A few lines are never risky, however calm the other commits. With too few of these, size decides."""
    if percentile is None:
        return added >= _LARGE
    return added >= _SMALL and percentile >= _RISKY_PERCENTILE


def is_large(added: int) -> bool:
    """Too long to read with the same care throughout, so that an order helps."""
    return added >= _LARGE
